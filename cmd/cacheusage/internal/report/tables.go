package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/caching"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/page"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
)

const noLabel, restLabel = "(none)", "(the rest)"

// section is a titled table, as the terminal and the page both show it.
type section = page.Section

func (r *Report) money() func(float64) string { return table.MoneyFor(r.Total).Format }

// headline says what was spent, and on which calls.
func (r *Report) headline() string {
	text := r.money()(r.Total) + " in " + table.Plural(r.Calls, "call")
	if r.Period != (Period{}) {
		text += r.String() + " (" + r.Timezone + ")"
	}
	var conditions []string
	for _, key := range slices.Sorted(maps.Keys(r.Where)) {
		conditions = append(conditions, key+" is "+strings.Join(r.Where[key], " or "))
	}
	if len(conditions) > 0 {
		text += " where " + table.Safe(strings.Join(conditions, " and "))
	}
	return text
}

// summary returns the headline, and the lines that qualify it.
func (r *Report) summary() []string {
	money := r.money()
	lines := []string{
		r.headline(),
		fmt.Sprintf("Exact: %s in %s. In doubt: %s in %s", money(r.Exact), table.Plural(r.ExactCalls, "call"), money(r.Doubtful), table.Plural(r.DoubtfulCalls, "call")),
	}
	if r.AssumedCalls > 0 {
		lines = append(lines, fmt.Sprintf("Write TTL assumed or apportioned in %s (%s): the total could be up to %s",
			table.Plural(r.AssumedCalls, "call"), money(r.Assumed), money(r.MaxTotal)))
	}
	lines = append(lines, fmt.Sprintf("Cache hit rate %s; caching saved %s", table.Percent(r.HitRate), money(r.Savings)))
	if r.Waste.Total > 0 {
		lines = append(lines, fmt.Sprintf("Wasted on cache writes (estimate): %s", money(r.Waste.Total)))
	}
	if r.NotEstimated != "" {
		lines = append(lines, r.NotEstimated)
	}
	if r.UnpricedCalls > 0 {
		lines = append(lines, fmt.Sprintf("Not in the total: %s with %s tokens", table.Plural(r.UnpricedCalls, "unpriced call"), table.Count(r.UnpricedTokens)))
	}
	if r.Damaged > 0 {
		lines = append(lines, "Not in the total: "+table.Plural(r.Damaged, "damaged line"))
	}
	return lines
}

func (r *Report) sections() []section {
	sections := []section{r.rows()}
	if r.Comparison != nil {
		sections = append(sections, r.changes())
	}
	sections = append(sections, r.buckets())
	if r.Waste.Total > 0 || len(r.Advice) > 0 {
		sections = append(sections, r.waste())
	}
	if len(r.Advice) > 0 {
		sections = append(sections, r.advice())
	}
	return sections
}

func (r *Report) rows() section {
	money := r.money()
	s := section{Title: "By " + strings.Join(r.By, ", "), Table: &table.Table{
		Labels: len(r.By),
		Header: slices.Concat(r.By, []string{"total", "calls", "uncached", "reads", "writes", "output", "hit rate", "savings", "in doubt", "unpriced"}),
	}}
	for _, row := range r.rowsAndRest() {
		var cells []string
		for _, label := range row.labels {
			cells = append(cells, cmp.Or(label, noLabel))
		}
		cells = append(cells, money(row.Total), table.Count(row.Calls))
		for _, amount := range row.byClass()[:otherClass] {
			cells = append(cells, money(amount))
		}
		s.Table.Add(append(cells, table.Percent(row.HitRate), money(row.Savings), money(row.Doubtful), table.Count(row.UnpricedCalls))...)
		s.Bars = append(s.Bars, row.Total)
	}
	return s
}

func (r *Report) changes() section {
	c := r.Comparison
	money := table.MoneyFor(max(r.Total, c.Total)).Format
	s := section{
		Title: fmt.Sprintf("What changed, after %s in %s%s", money(c.Total), table.Plural(c.Calls, "call"), c.Period),
		Table: &table.Table{Labels: 1, Header: []string{"cause", "change"}},
	}
	for i, amount := range []float64{c.Volume, c.ModelMix, c.HitRate, c.Rate, c.Change} {
		text := money(amount)
		if amount > 0 {
			text = "+" + text
		}
		s.Table.Add([]string{"volume", "model mix", "cache hit rate", "rate", "all"}[i], text)
	}
	for _, f := range c.Falls {
		note := fmt.Sprintf("The hit rate of %s went from %s to %s.", cmp.Or(f.Service, noLabel), table.Percent(f.Before), table.Percent(f.After))
		if v := f.Release; v != nil {
			note += fmt.Sprintf(" It fell at version %s, first seen %s: %s, after %s at %s.",
				v.Version, v.FirstSeen.Format(time.DateOnly), table.Percent(v.After), table.Percent(v.Before), v.Previous)
		}
		s.Notes = append(s.Notes, note)
	}
	return s
}

func (r *Report) buckets() section {
	s := section{Title: "By bucket", Table: &table.Table{Labels: 1, Header: []string{"bucket", "tokens", "cost"}}}
	for _, name := range r.itemNames() {
		tokens := ""
		if n := r.Tokens[name]; n != 0 {
			tokens = table.Count(n)
		}
		s.Table.Add(name, tokens, r.money()(r.Cost[name]))
		s.Bars = append(s.Bars, r.Cost[name])
	}
	return s
}

func (r *Report) waste() section {
	s := section{
		Title: "Wasted spend (estimate): " + r.money()(r.Waste.Total), Notes: strings.SplitAfter(r.Waste.Method, ". "),
		Table: &table.Table{Labels: 1, Header: []string{"cache writes", "tokens", "wasted"}},
	}
	for _, row := range []struct {
		name string
		caching.Loss
	}{
		{"never read back", r.Waste.NeverRead},
		{"written again after expiry", r.Waste.Expired},
		{"written again after a changed prefix", r.Waste.ChangedPrefix},
		{"written again after a model switch", r.Waste.ModelSwitch},
	} {
		s.Table.Add(row.name, table.Count(row.Tokens), r.money()(row.Cost))
		s.Bars = append(s.Bars, row.Cost)
	}
	return s
}

func (r *Report) advice() section {
	money := r.money()
	s := section{Title: "Which TTL to choose (estimate)", Table: &table.Table{
		Labels: 2, Header: []string{"service", "lane", "calls", "actual", "all 5m", "all 1h", "choose"},
	}}
	for _, a := range r.Advice {
		s.Table.Add(cmp.Or(a.Service, noLabel), a.Lane, table.Count(a.Calls), money(a.Actual), money(a.With5m), money(a.With1h), cmp.Or(a.Choose, "cannot tell"))
		if a.Undecided != "" {
			s.Notes = append(s.Notes, fmt.Sprintf("%s, %s: %s", cmp.Or(a.Service, noLabel), a.Lane, a.Undecided))
		}
	}
	return s
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	lines := r.summary()
	for _, s := range r.sections() {
		if len(s.Table.Rows) > 0 {
			lines = append(lines, "", table.Safe(s.Title), strings.TrimSuffix(s.Table.String(), "\n"))
		}
		for _, note := range s.Notes {
			lines = append(lines, table.Safe(strings.TrimSpace(note)))
		}
	}
	if len(r.Doubts) > 0 {
		lines = append(lines, "", "Doubts", strings.TrimSuffix(r.Doubts.Text("", r.money()), "\n"))
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
