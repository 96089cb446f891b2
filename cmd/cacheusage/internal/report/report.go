// Package report shows where the money in a history went, how sure that is, and what changed.
package report

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/caching"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/doubts"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/usage"
)

const currency = "USD"

// Report is the answer to a query.
type Report struct {
	Period
	Timezone string `json:"timezone"`
	Currency string `json:"currency"`
	Spend
	Doubts doubts.Tally        `json:"doubts"`
	By     []string            `json:"by"`
	Where  map[string][]string `json:"where,omitempty"`
	Rows   []*Row              `json:"rows"`
	// Rest sums the rows that are past the query's Top.
	Rest       *Spend           `json:"rest,omitempty"`
	Comparison *Comparison      `json:"comparison,omitempty"`
	Waste      caching.Waste    `json:"waste_estimate,omitzero"`
	Advice     []caching.Advice `json:"ttl_advice"`
	// NotEstimated says why there is no waste and no advice, if that is for want of the calls.
	NotEstimated string `json:"not_estimated,omitempty"`
	Damaged      int    `json:"damaged"`
	// Records counts those with usage that were read, in the period or not.
	Records int `json:"-"`

	labeler  *labeler
	compared *comparer
	groups   *grouping
	shown    Period // the query's, with an open end closed at the day of the first or last call
	page     *pageData
	charges  *grouping // the rows of FOCUS
}

// New answers a query from a history that was loaded with its Options. Now tells which of the last writes can still be read.
func New(parts history.Parts, q *Query, now time.Time) (*Report, error) {
	r := newReport(q)
	var cache *estimate
	for h, err := range parts {
		if err == nil && cache == nil {
			cache, err = &estimate{model: caching.NewModel(h), limit: q.MaxEstimated}, q.checkKeys(h.HasKey, h.Keys)
		}
		if err != nil {
			return nil, err
		}
		r.addPart(h, cache)
	}
	if r.finishAll(); cache.model != nil {
		r.Waste, r.Advice = cache.model.Analyze(now)
	} else {
		r.NotEstimated = fmt.Sprintf("No waste or TTL advice: over %s calls used the cache. A shorter period has both.", table.Count(q.MaxEstimated))
	}
	return r, nil
}

// FromSums answers a query from stored costs that a database has added up, with those of one trace together.
// It asks for the keys of its attributes only if no sum has a value for one of the query's.
func FromSums(sums iter.Seq2[*history.Call, error], findKeys func() ([]string, error), q *Query) (*Report, error) {
	r := newReport(q)
	unseen := slices.DeleteFunc(slices.Clone(r.labeler.attributes), func(key string) bool { return !q.Names(key) })
	const tracesPerPart = 10_000
	trace, traces := "", 0
	for sum, err := range sums {
		if err != nil {
			return nil, err
		}
		if sum.Trace != trace {
			if trace, traces = sum.Trace, traces+1; traces%tracesPerPart == 0 {
				r.beginPart()
			}
		}
		if r.add(sum); r.labeler.includes(sum) {
			r.Doubts.Add(nil, sum)
		}
		unseen = slices.DeleteFunc(unseen, func(key string) bool { return r.labeler.label(key, sum) != "" })
	}
	if len(unseen) > 0 {
		keys, err := findKeys()
		if err != nil {
			return nil, err
		}
		if err := q.checkKeys(func(key string) bool { return slices.Contains(keys, key) }, func() []string { return keys }); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("no call or resource has %s: without --stored, a call takes it from the spans above it", strings.Join(unseen, " or "))
	}
	r.finishAll()
	r.NotEstimated = "These are the stored costs as they stand. They give no waste or TTL advice."
	return r, nil
}

func newReport(q *Query) *Report {
	l := &labeler{Query: q, attributes: q.Options().Attributes}
	r := &Report{
		Period: q.Period, Timezone: q.Zone.String(), Currency: currency, Doubts: doubts.Tally{}, By: q.By, Where: q.Where,
		Advice: []caching.Advice{}, labeler: l, groups: l.groupBy(q.By...),
	}
	if q.Compare {
		r.compared = newComparer(l)
	}
	if q.Page {
		r.page = newPageData(l)
	}
	if q.FOCUS {
		r.charges = l.groupBy(slices.Concat(chargeKeys, q.By)...)
	}
	return r
}

// estimate holds the calls for the waste and the advice. Its model is nil once they are too many.
type estimate struct {
	model        *caching.Model
	calls, limit int
}

func (e *estimate) add(call *history.Call, covered bool) {
	if e.limit > 0 && call.Cost.Tokens.Reads()+call.Cost.Tokens.Writes() > 0 {
		if e.calls++; e.calls > e.limit {
			e.model = nil
		}
	}
	if e.model != nil {
		e.model.Add(call, covered)
	}
}

func (r *Report) addPart(h *history.History, cache *estimate) {
	r.beginPart()
	r.Records, r.Damaged = r.Records+h.Len(), r.Damaged+h.Damaged
	for call := range h.Calls() {
		covered := r.labeler.includes(call)
		if cache.add(call, covered); covered {
			r.Doubts.Add(h, call)
		}
		for piece := range h.ByModel(call) {
			r.add(piece)
		}
	}
	for gap, call := range h.Gaps() {
		if r.labeler.includes(call) {
			r.Doubts.AddGap(gap, call)
		}
	}
}

// beginPart forgets what held only for the last part of the history.
func (r *Report) beginPart() {
	for _, g := range r.labeler.groupings {
		clear(g.kinds)
	}
	if r.page != nil {
		r.page.forgetTraces()
	}
}

// add takes a call of one model.
func (r *Report) add(call *history.Call) {
	l := r.labeler
	if !l.matches(call) {
		return
	}
	if r.compared != nil {
		r.compared.add(call)
	}
	if !l.covers(l.timeOf(call)) {
		return
	}
	if r.groups.add(call); r.page != nil {
		r.page.add(call)
	}
	if r.charges != nil && call.Status != usage.Unpriced {
		r.charges.add(call)
	}
}

func (r *Report) finishAll() {
	r.Doubts.Round()
	r.listRows(r.labeler.Query)
	if r.compared != nil {
		r.Comparison = r.compared.result()
	}
}

func (r *Report) listRows(q *Query) {
	r.Rows = append([]*Row{}, r.groups.dearestFirst()...)
	all := sum(r.Rows)
	r.Spend, r.shown = all.Spend, q.Period
	if r.finish(); all.first != 0 {
		r.shown.From = cmp.Or(q.From, startOf("day", time.Unix(0, all.first).In(q.Zone)))
		r.shown.Until = cmp.Or(q.Until, periodOf("day", time.Unix(0, all.last).In(q.Zone)).Until)
	}
	if q.Top > 0 && len(r.Rows) > q.Top {
		r.Rest, r.Rows = &sum(r.Rows[q.Top:]).Spend, r.Rows[:q.Top]
		r.Rest.finish()
	}
	for _, row := range r.Rows {
		row.finish()
		row.Key = map[string]string{}
		for i, name := range q.By {
			row.Key[name] = row.labels[i]
		}
	}
	if len(q.By) > 0 && slices.Contains(units, q.By[0]) {
		start := func(row *Row) time.Time { return startOf(q.By[0], time.Unix(0, row.first).In(q.Zone)) }
		slices.SortStableFunc(r.Rows, func(a, b *Row) int { return start(a).Compare(start(b)) })
	}
}

// rowsAndRest returns the rows, with the rest as one more so that they add up to the total.
func (r *Report) rowsAndRest() []*Row {
	if r.Rest == nil {
		return r.Rows
	}
	return append(slices.Clip(r.Rows), &Row{Spend: *r.Rest, labels: slices.Repeat([]string{restLabel}, len(r.By))})
}
