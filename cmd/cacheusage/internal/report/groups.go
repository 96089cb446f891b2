package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// Row is the spend of one group.
type Row struct {
	Key map[string]string `json:"key"`
	Spend
	labels      []string
	first, last int64   // the starts of its earliest and latest calls that have a time
	rounded     float64 // its total, without the noise that the order of adding leaves
}

func (r *Row) see(start int64) {
	if start != 0 {
		r.first, r.last = min(cmp.Or(r.first, start), start), max(r.last, start)
	}
}

func (r *Row) merge(part *Row) {
	r.Spend.merge(&part.Spend)
	r.see(part.first)
	r.see(part.last)
}

// grouping sums calls by some keys.
type grouping struct {
	*labeler
	by   []string
	unit string // the shortest unit of time among the keys, or empty
	rows map[string]*Row
	// kinds finds a call's row without spelling out its labels.
	kinds map[kind]*Row
}

// kind is what calls with the same labels have in common, and is cheap to tell.
type kind struct {
	period          int64
	profile, labels uint32
	subagent        bool
}

const maxKinds = 1 << 15

func (l *labeler) groupBy(keys ...string) *grouping {
	g := &grouping{labeler: l, by: keys, rows: map[string]*Row{}, kinds: map[kind]*Row{}}
	if at := slices.IndexFunc(units, func(unit string) bool { return slices.Contains(keys, unit) }); at >= 0 {
		g.unit = units[at]
	}
	l.groupings = append(l.groupings, g)
	return g
}

func (g *grouping) add(call *history.Call) {
	k := kind{profile: call.Profile, labels: call.Labels, subagent: call.Subagent}
	if g.unit == "hour" {
		k.period = startOf("hour", g.timeOf(call)).Unix()
	} else if g.unit != "" { // a day is inside one week and one month
		year, month, day := g.timeOf(call).Date()
		k.period = int64(year<<9 | int(month)<<5 | day)
	}
	row, hasParts := g.kinds[k], len(call.Call.Parts) > 0 // the parts of a call have one profile, and their own models
	if row == nil || hasParts {
		if row = g.rowOf(call); len(g.kinds) == maxKinds {
			clear(g.kinds)
		}
		if !hasParts {
			g.kinds[k] = row
		}
	}
	row.add(call)
	row.see(call.Call.Start)
	row.see(call.Last)
}

func (g *grouping) rowOf(call *history.Call) *Row {
	labels := make([]string, len(g.by))
	for i, key := range g.by {
		labels[i] = g.label(key, call)
	}
	name := strings.Join(labels, "\x00")
	if g.rows[name] == nil {
		g.rows[name] = &Row{labels: labels}
	}
	return g.rows[name]
}

// dearestFirst returns the rows in an order that does not depend on the files'.
func (g *grouping) dearestFirst() []*Row {
	for _, row := range g.rows {
		row.rounded = pricing.RoundSum(row.Total)
	}
	return slices.SortedFunc(maps.Values(g.rows), func(a, b *Row) int {
		return cmp.Or(cmp.Compare(b.rounded, a.rounded), slices.Compare(a.labels, b.labels))
	})
}

// periodOf returns the hour, day, week or month that a row is for, and whether it has one.
func (g *grouping) periodOf(row *Row) (period Period, has bool) {
	for _, unit := range units {
		if slices.Contains(g.by, unit) && row.first != 0 {
			period, has = period.within(periodOf(unit, time.Unix(0, row.first).In(g.Zone))), true
		}
	}
	return period.within(g.Period), has
}

func sum(rows []*Row) *Row {
	all := &Row{}
	for _, row := range rows {
		all.merge(row)
	}
	return all
}
