package bills

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// format is one kind of export.
type format struct {
	name     string
	provider string   // empty if each row names its own
	columns  []string // by which it is known
	costs    bool     // it has money
	// sparse is set if an idle day has no row, so that the file covers all from its first day to its last.
	sparse bool
	// inParts is set if an export comes in several files, whose rows may fill different columns.
	inParts bool
	read    func(*export, *row)
}

var formats = []*format{
	&anthropicCosts, &anthropicAnalytics, &anthropicUsage, &consoleCosts, &consoleTokens,
	&openAICosts, &openAIUsage, &awsReport, &focus,
}

func formatOf(h *header) *format {
	for _, f := range formats {
		if h.has(f.columns...) {
			return f
		}
	}
	return nil
}

// export is one table or one page of JSON, read.
type export struct {
	Source
	format    *format // nil for a page with no results, which could be of costs or of usage
	providers map[string]bool
	covered   []Interval
	entries   map[entryKey]*Line
	filled    map[string]bool // the dimensions that any row has
	grouping  string          // the same for two exports whose rows can be matched one by one
	items     map[[2]string]Item
	hasMore   bool
	hasNet    bool // of an AWS report: its usage is net of discounts

	identity uint64 // of the row that is being read
}

// slot is the minute, hour or day that a row is about.
type slot struct {
	start time.Time
	width time.Duration
}

// entryKey is the same for rows that look alike, in one export or in two.
type entryKey struct {
	slot
	Item
	identity uint64
}

func newExport(name string) *export {
	return &export{
		Source: Source{Name: name}, providers: map[string]bool{}, entries: map[entryKey]*Line{}, filled: map[string]bool{},
		items: map[[2]string]Item{},
	}
}

func (e *export) setFormat(f *format) {
	if e.format, e.Format = f, f.name; f.provider != "" {
		e.providers[f.provider] = true
	}
}

func (e *export) readRow(r *row) error {
	e.Rows++
	e.identity = 0
	e.format.read(e, r)
	return r.err
}

// cover records that the export tells of all usage in an interval.
func (e *export) cover(in Interval) {
	switch last := len(e.covered) - 1; {
	case e.format != nil && e.format.sparse:
		from, until := in.From.Truncate(Day), in.From.Truncate(Day).Add(Day)
		if last < 0 {
			e.covered = []Interval{{from, until}}
		}
		if all := &e.covered[0]; from.Before(all.From) {
			all.From = from
		} else if until.After(all.Until) {
			all.Until = until
		}
	case in.Until.After(in.From) && (last < 0 || e.covered[last] != in):
		e.covered = append(e.covered, in)
	}
}

// add records a line of a row. Rows that look alike all count.
func (e *export) add(r *row, in Interval, line Line) {
	if line.Provider == "" {
		line.Provider = e.format.provider
	}
	width := Day
	switch length := in.Until.Sub(in.From); {
	case length > Day && line.Kind != NotUsage:
		r.fail("the row spans more than a day: export the bill by day or by hour")
	case e.format.inParts:
	case length <= time.Minute:
		width = time.Minute
	case length <= time.Hour:
		width = time.Hour
	}
	if line.HasMoney = e.format.costs; !line.HasMoney && line.Count == 0 {
		return
	}
	if e.identity == 0 {
		e.identity = r.identity(e.filled)
	}
	key := entryKey{slot{in.From.Truncate(width), width}, line.Item, e.identity}
	if e.format.inParts {
		key.identity += uint64(in.From.Unix()) // parts may share out the hours of a day
	}
	e.providers[line.Provider] = true
	line.Start = in.From
	e.addEntry(key, line)
}

func (e *export) addEntry(key entryKey, line Line) {
	if sum := e.entries[key]; sum != nil {
		sum.Dollars, sum.Rounding, sum.Count = sum.Dollars+line.Dollars, sum.Rounding+line.Rounding, sum.Count+line.Count
	} else {
		e.entries[key] = &line
	}
}

func (e *export) dropDiscountsInNetCosts() {
	maps.DeleteFunc(e.entries, func(_ entryKey, line *Line) bool { return e.hasNet && line.isGrossDiscount })
}

// finish is called after the last row. Only a table has one header for all its rows.
func (e *export) finish(h *header) {
	e.dropDiscountsInNetCosts()
	for _, line := range e.entries {
		if e.Dollars += line.Dollars; line.Kind == Tokens {
			e.Tokens += int64(math.Round(line.Count))
		}
	}
	names := slices.Collect(maps.Keys(e.filled))
	if h != nil && e.format.inParts {
		names = slices.Clone(h.names)
	}
	slices.Sort(names)
	e.grouping = e.Format + ": " + strings.Join(names, " ")
}
