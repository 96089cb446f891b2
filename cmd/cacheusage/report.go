package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // for systems that have no zones of their own

	"github.com/spf13/cobra"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/clickhouse"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/report"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// bound is a --from or --to flag: a day in the report's time zone, or an instant.
type bound struct {
	pricing.Date
	isDay bool
}

func (b *bound) UnmarshalText(text []byte) error {
	b.isDay = len(bytes.TrimSpace(text)) == len(time.DateOnly)
	return b.Date.UnmarshalText(text)
}

// in returns the instant, or the start of the day so many days later.
func (b *bound) in(zone *time.Location, daysLater int) time.Time {
	if b.IsZero() {
		return time.Time{}
	} else if !b.isDay {
		return b.Time().In(zone)
	}
	year, month, day := b.Time().Date()
	return report.Midnight(year, month, day+daysLater, zone)
}

type reportFlags struct {
	from, to   bound
	by, where  []string
	zone, page string
	top        int
	compare    bool
	stored     bool
	format     *format
}

func reportCommand(config *configFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report PATH... | ADDRESS",
		Short: "Show where the money went and what was wasted, from stored telemetry or a coding agent's history",
		Args:  cobra.MinimumNArgs(1),
	}
	var f reportFlags
	flags := cmd.Flags()
	flags.TextVar(&f.from, "from", bound{}, "the first `day`, or an RFC 3339 instant")
	flags.TextVar(&f.to, "to", bound{}, "the last `day`, or the instant to stop before")
	flags.StringVar(&f.zone, "timezone", "UTC", "the `zone` of days and hours, such as Europe/Berlin or Local")
	flags.StringSliceVar(&f.by, "by", []string{"model"}, "hour, day, week, month, provider, model, service, scope, conversation, trace, lane, or any attribute")
	flags.StringArrayVar(&f.where, "where", nil, "only the calls with this `key=value`; the keys are those of --by")
	flags.IntVar(&f.top, "top", 0, "show the `N` dearest rows, and the rest as one")
	flags.BoolVar(&f.compare, "compare", false, "say what changed since the period before --from")
	flags.BoolVar(&f.stored, "stored", false, "have ClickHouse add up the stored costs as they stand, which is quicker")
	flags.StringVar(&f.page, "html", "", "also write a page with charts to this `file`")
	f.format = formatFlag(cmd, "table", "json", "csv", "focus")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		query, err := f.query()
		if err != nil {
			return err
		}
		var p progress
		var r *report.Report
		if f.stored {
			r, err = reportStored(cmd, paths, query, &p)
		} else {
			r, err = reportCalls(cmd, config, paths, query, &p)
		}
		if err != nil {
			return err
		}
		return f.write(cmd, r, &p)
	}
	return cmd
}

// maxEstimated is how many of a database's calls a report holds for its waste and advice, at about 200 bytes each.
const maxEstimated = 500_000

// reportCalls reads every call, and counts each once.
func reportCalls(cmd *cobra.Command, config *configFlags, paths []string, query *report.Query, p *progress) (*report.Report, error) {
	if slices.ContainsFunc(paths, clickhouse.IsAddress) {
		query.MaxEstimated = maxEstimated
	}
	reading := clickhouse.Reading{Period: clickhouse.Period(query.Span()), Margin: periodMargin, Options: query.Options()}
	r, err := report.New(read(cmd, config, paths, reading, p), query, time.Now())
	if err == nil && r.Records == 0 {
		p.say("No span or log record has LLM usage that is understood. See docs/troubleshooting.md.")
	}
	return r, err
}

// reportStored has the database add up the costs that a collector stored.
func reportStored(cmd *cobra.Command, paths []string, query *report.Query, p *progress) (r *report.Report, err error) {
	switch {
	case !slices.ContainsFunc(paths, clickhouse.IsAddress):
		return nil, errors.New("--stored is for a clickhouse:// address")
	case query.Names("lane"):
		return nil, errors.New("--stored cannot tell a call's lane, which follows from the spans above it")
	}
	options := query.Options()
	summing := clickhouse.Summing{
		Period: clickhouse.Period(query.Span()), Cut: query.From, ByTime: query.NeedsHours(),
		Attributes: options.Attributes, Traces: options.Traces, Conversations: query.Page || query.Names("conversation"),
	}
	err = withDatabase(cmd.Context(), paths, func(db *clickhouse.Database) error {
		sums, err := db.Sum(cmd.Context(), summing)
		if err != nil {
			return err
		}
		for _, name := range sums.LeftOut {
			p.say("The costs in %s are left out, since they may be of the same calls. Name that table in the address, or leave out --stored.", table.Safe(name))
		}
		r, err = report.FromSums(sums.Calls(cmd.Context()), func() ([]string, error) { return sums.Keys(cmd.Context()) }, query)
		return err
	})
	return r, err
}

func (f *reportFlags) query() (*report.Query, error) {
	zone, err := time.LoadLocation(f.zone)
	if err != nil {
		return nil, fmt.Errorf("--timezone: %w: use a name such as America/New_York", err)
	}
	q := &report.Query{
		Period: report.Period{From: f.from.in(zone, 0), Until: f.to.in(zone, 1)}, Zone: zone, Where: map[string][]string{},
		Top: f.top, Compare: f.compare, Page: f.page != "", FOCUS: f.format.value == "focus",
	}
	for _, name := range f.by {
		if name = strings.TrimSpace(name); name != "" && !slices.Contains(q.By, name) {
			q.By = append(q.By, name)
		}
	}
	for _, condition := range f.where {
		key, value, whole := strings.Cut(condition, "=")
		if key = strings.TrimSpace(key); !whole || key == "" {
			return nil, fmt.Errorf("--where takes key=value, and not %s", condition)
		}
		q.Where[key] = append(q.Where[key], strings.TrimSpace(value))
	}
	if q.Compare {
		q.Until = cmp.Or(q.Until, time.Now().In(zone).Truncate(time.Second))
	}
	switch {
	case !q.Until.IsZero() && !q.Until.After(q.From):
		return nil, errors.New("--to is before --from")
	case q.Compare && q.From.IsZero():
		return nil, errors.New("--compare needs --from, to know the period before")
	case q.Compare && (q.FOCUS || f.format.value == "csv") && !q.Page:
		return nil, errors.New("--compare is shown in a table, JSON or --html")
	case q.Top < 0:
		return nil, errors.New("--top takes a number of rows")
	case q.Top > 0 && q.FOCUS:
		return nil, errors.New("--top does not go with FOCUS, which has every row")
	}
	return q, checkPageName(f.page)
}

func (f *reportFlags) write(cmd *cobra.Command, r *report.Report, p *progress) error {
	if err := savePage(f.page, r.WriteHTML); err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	switch f.format.value {
	case "json":
		return writeJSON(out, r)
	case "table":
		return r.WriteText(out)
	}
	// A spreadsheet has no place for the doubts.
	if len(r.Doubts) > 0 {
		p.say("Doubts\n%s", r.Doubts.Text("", table.MoneyFor(r.Total).Format))
	}
	if f.format.value == "focus" {
		return r.WriteFOCUS(out)
	}
	return r.WriteCSV(out)
}
