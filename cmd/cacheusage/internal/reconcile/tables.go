package reconcile

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/bills"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

func (r *Result) money() func(float64) string {
	return table.MoneyFor(max(math.Abs(r.Billed), math.Abs(r.Traced))).Format
}

// GapText returns the gap in dollars, and as a share of the bill if there is one.
func (r *Result) GapText() string {
	if r.Billed == 0 {
		return r.money()(r.Gap)
	}
	return fmt.Sprintf("%s (%s of the bill)", r.money()(r.Gap), table.Percent(r.GapShare()))
}

// summary returns the headline, what was compared, and each doubt about it.
func (r *Result) summary() []string {
	money := r.money()
	lines := []string{fmt.Sprintf("Billed %s, traced %s: a gap of %s", money(r.Billed), money(r.Traced), r.GapText())}
	for _, provider := range slices.Sorted(maps.Keys(r.Periods)) {
		lines = append(lines, fmt.Sprintf("The bill of %s covers %s (UTC).", provider, periodText(r.Periods[provider])))
	}
	if r.MovedCalls > 0 {
		lines = append(lines, fmt.Sprintf("Counted on the other side of midnight, where the bill has them: %s.", table.Plural(r.MovedCalls, "call")))
	}
	return append(lines, r.Doubts()...)
}

func periodText(period bills.Period) string {
	var parts []string
	for _, in := range period {
		from, last := pricing.DateOf(in.From).String(), in.Until.Add(-bills.Day)
		switch {
		case !in.Until.Equal(in.Until.Truncate(bills.Day)):
			parts = append(parts, from+" until "+pricing.DateOf(in.Until).String())
		case last.Equal(in.From):
			parts = append(parts, from)
		default:
			parts = append(parts, from+" through "+pricing.DateOf(last).String())
		}
	}
	return some(parts)
}

// Doubts returns a sentence for each thing that the totals leave out or only estimate.
func (r *Result) Doubts() []string {
	money, lines := r.money(), slices.Clone(r.Warnings)
	if r.Estimated != 0 {
		lines = append(lines, fmt.Sprintf("%s of the bill is an estimate: its tokens at our rates. Add the cost export with another --bill.", money(r.Estimated)))
	}
	for _, out := range r.LeftOut {
		lines = append(lines, fmt.Sprintf("Left out: %s to %s (%s), as %s.",
			table.Plural(out.Calls, "call"), cmp.Or(out.Provider, "no provider"), money(out.Traced), out.Reason))
	}
	if r.Damaged > 0 {
		lines = append(lines, fmt.Sprintf("Left out: %s of telemetry.", table.Plural(r.Damaged, "damaged line")))
	}
	return lines
}

// rows returns the table by day, provider and model, with a column for each cause that has a fix.
func (r *Result) rows() *table.Table {
	money := r.money()
	t := &table.Table{Labels: 3, Header: []string{"day", "provider", "model", "calls", "billed", "traced", "gap"}}
	for _, fix := range r.Fixes {
		t.Header = append(t.Header, fix.Cause)
	}
	for _, row := range r.Rows {
		cells := []string{row.Day, row.Provider, row.Model, table.Count(row.Calls), money(row.Billed), money(row.Traced), money(row.Gap)}
		for _, fix := range r.Fixes {
			text := money(*row.Causes.amounts()[slices.Index(causeNames[:], fix.Cause)])
			if text == money(0) {
				text = ""
			}
			cells = append(cells, text)
		}
		t.Add(cells...)
	}
	return t
}

func (r *Result) files() *table.Table {
	t := &table.Table{Labels: 2, Header: []string{"file", "read as", "rows", "tokens", "money"}}
	for _, s := range r.Bills {
		t.Add(s.Name, s.Format, table.Count(s.Rows), table.Count(s.Tokens), r.money()(s.Dollars))
	}
	return t
}

const (
	rowsTitle   = "By day, provider and model"
	filesTitle  = "Bills"
	causesTitle = "Causes and fixes"
	configTitle = "Add this to the cache_usage section, before any rule with multiplier: 0, and run cacheusage reprice"
)

// WriteText writes the result for a terminal. The causes come last, so that a long table does not push them away.
func (r *Result) WriteText(w io.Writer) error {
	var out strings.Builder
	for _, line := range r.summary() {
		fmt.Fprintln(&out, table.Safe(line))
	}
	fmt.Fprintf(&out, "\n%s\n%s\n%s\n%s", filesTitle, r.files(), rowsTitle, r.rows())
	for i, fix := range r.Fixes {
		if i == 0 {
			fmt.Fprintf(&out, "\n%s\n", causesTitle)
		}
		fmt.Fprintf(&out, "%s: %s\n  %s\n", fix.Cause, r.money()(fix.Dollars), strings.ReplaceAll(table.Safe(fix.Advice), ". ", ".\n  "))
	}
	if r.Config != "" {
		fmt.Fprintf(&out, "\n%s\n%s", configTitle, r.Config)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteCSV writes one row for each day, provider and model, with every cause.
func (r *Result) WriteCSV(w io.Writer) error {
	t := table.Table{Labels: 3, Header: slices.Concat(
		[]string{"day", "provider", "model", "calls", "billed", "traced", "gap"}, causeNames[:], []string{"estimated"},
	)}
	for _, row := range r.Rows {
		cells := []string{row.Day, row.Provider, row.Model, strconv.Itoa(row.Calls), table.Plain(row.Billed), table.Plain(row.Traced), table.Plain(row.Gap)}
		for _, amount := range row.Causes.amounts() {
			cells = append(cells, table.Plain(*amount))
		}
		t.Add(append(cells, table.Plain(row.Estimated))...)
	}
	return t.WriteCSV(w)
}
