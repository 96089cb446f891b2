package bills

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// series is the costs or the usage of one provider in one slot of time.
type series struct {
	provider string
	costs    bool
	slot
}

// version is one account of a series. Several exports may give one each, and only one counts.
type version struct {
	lines map[entryKey]*Line
	files map[string]bool
}

func newVersion() *version { return &version{map[entryKey]*Line{}, map[string]bool{}} }

func (l *Line) size() float64 {
	if l.HasMoney {
		return l.Dollars
	}
	return l.Count
}

// measure returns how much the version says of each line, from 0 to 3, its total, and how far that may be off.
func (v *version) measure() (detail int, total, rounding float64) {
	for _, line := range v.lines {
		n := 0
		if line.Model != "" {
			n += 2
		}
		if line.Kind == Tokens {
			n++
		}
		detail, total, rounding = max(detail, n), total+line.size(), rounding+line.Rounding
	}
	return detail, total, rounding + 1e-9*math.Abs(total)
}

// overlaps chooses among versions, and remembers the files that did not agree.
type overlaps struct{ disagree map[string]bool }

// choose returns the version with the most detail. Among equals it is the largest, since a bill that was
// exported early only grows, and then the one that is not rounded.
func (o *overlaps) choose(versions map[string]*version) (best *version) {
	var bestDetail int
	var bestTotal, bestRounding float64
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		v := versions[name]
		detail, total, rounding := v.measure()
		order := cmp.Compare(bestRounding, rounding)
		if best != nil && math.Abs(total-bestTotal) > rounding+bestRounding {
			order = cmp.Compare(total, bestTotal)
			maps.Copy(o.disagree, v.files)
			maps.Copy(o.disagree, best.files)
		}
		if best == nil || cmp.Or(cmp.Compare(detail, bestDetail), order) > 0 {
			best, bestDetail, bestTotal, bestRounding = v, detail, total, rounding
		}
	}
	return best
}

// versions holds the versions of each series, by a name for how they differ.
type versions map[series]map[string]*version

func (all versions) at(s series, name string) *version {
	if all[s] == nil {
		all[s] = map[string]*version{}
	}
	if all[s][name] == nil {
		all[s][name] = newVersion()
	}
	return all[s][name]
}

// partNumber matches how the clouds number the files of one export, as in cur-00002.csv.gz and part_1_0001.csv.
// It does not match a date, as in cur-20261215.csv or cur-0115.csv, which names a whole export.
var partNumber = regexp.MustCompile(`(?:part_\d+_\d{4}|(^|\D)(?:00\d{2,}|0\d{4}))(\.[a-z.]+)$`)

// joinParts makes one export of the numbered files of a cloud's, so that rows that look alike in two of them both count.
func joinParts(exports []*export) (joined []*export) {
	wholes := map[[2]string]*export{}
	for _, part := range exports {
		if part.format == nil || !part.format.inParts || !partNumber.MatchString(part.Name) {
			joined = append(joined, part)
			continue
		}
		name := [2]string{partNumber.ReplaceAllString(part.Name, "$1*$2"), part.grouping}
		if wholes[name] == nil {
			wholes[name] = newExport(name[0])
			wholes[name].grouping, joined = part.grouping, append(joined, wholes[name])
		}
		for key, line := range part.entries {
			wholes[name].addEntry(key, *line)
		}
		wholes[name].hasNet = wholes[name].hasNet || part.hasNet
	}
	for _, whole := range wholes {
		whole.dropDiscountsInNetCosts()
	}
	return joined
}

// countOnce returns the lines of the exports without those that repeat others, and the files that disagree.
//
// Exports that are grouped alike are matched row by row, so that pages and files of different
// workspaces add up. Of exports that are grouped differently, one is chosen for each slot; and of
// minutes, hours and whole days, one is chosen for each day.
func countOnce(exports []*export) (lines []Line, disagree []string) {
	o, bySlot := overlaps{map[string]bool{}}, versions{}
	for _, e := range joinParts(exports) {
		for key, line := range e.entries {
			v := bySlot.at(series{line.Provider, line.HasMoney, key.slot}, e.grouping)
			v.files[e.Name] = true
			other := v.lines[key]
			if other != nil && math.Abs(other.size()-line.size()) > 1e-9 {
				maps.Copy(o.disagree, v.files)
			}
			if other == nil || math.Abs(line.size()) > math.Abs(other.size()) {
				v.lines[key] = line
			}
		}
	}
	byDay := versions{}
	for s, all := range bySlot {
		chosen := o.choose(all)
		day := byDay.at(series{s.provider, s.costs, slot{s.start.Truncate(Day), Day}}, s.width.String())
		maps.Copy(day.lines, chosen.lines)
		maps.Copy(day.files, chosen.files)
	}
	for _, all := range byDay {
		for _, line := range o.choose(all).lines {
			lines = append(lines, *line)
		}
	}
	// A fixed order gives the same sums on every run, to the last digit.
	slices.SortFunc(lines, func(a, b Line) int {
		if order := a.Start.Compare(b.Start); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Dollars, b.Dollars), cmp.Compare(a.Count, b.Count), strings.Compare(a.Model, b.Model))
	})
	return lines, slices.Sorted(maps.Keys(o.disagree))
}
