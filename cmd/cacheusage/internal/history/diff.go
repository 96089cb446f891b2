package history

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// summary is enough of a result to tell whether and why another differs. The name of the price
// that was used is not in it, so a newer catalog with the same rates moves nothing.
type summary struct {
	total          float64
	all            uint64 // hashes
	counts, writes uint32
	status         usage.Status
	isCorrection   bool
}

var summarySeed = maphash.MakeSeed()

func summarize(o *once.Outcome, own *pricing.Cost, breakdown bool) summary {
	if o.Correction != nil {
		return summary{status: o.Status, total: o.Correction.Difference.Total, isCorrection: true}
	} else if o.Status == usage.NoStatus || o.Status == usage.Duplicate {
		return summary{status: o.Status}
	}
	cost := *own
	cost.Label, cost.Unknown, cost.Notes = "", "", cost.Notes&(usage.UnknownModel|usage.NoModel|usage.MissingRate|usage.InvalidUsage)
	if !breakdown {
		cost.Items, cost.Savings = [pricing.NumItems]float64{}, 0
	}
	merged := cost.Tokens
	merged.MoveWrites(usage.CacheWrite)
	return summary{
		total: cost.Total, status: o.Status, all: maphash.Comparable(summarySeed, cost),
		counts: uint32(maphash.Comparable(summarySeed, merged)), writes: uint32(maphash.Comparable(summarySeed, cost.Tokens)),
	}
}

// The directions in which a cost can move.
const (
	Unchanged   = "unchanged"
	Up          = "up"
	Down        = "down"
	NewlyPriced = "newly priced"
	Marked      = "marked" // its attributes change, and its cost does not
)

var directions = []string{Down, Up, NewlyPriced, Marked, Unchanged}

// Group is the records of one model whose cost moves one way for one cause.
type Group struct {
	Change  string  `json:"change"`
	Cause   string  `json:"cause,omitempty"` // rate, split, token counts, duplicate or correction
	Model   string  `json:"model"`
	Records int     `json:"records"`
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
}

// Diff is what a reprice changes. A record that is stored twice is in it once.
type Diff struct {
	Calls    int     `json:"calls"`   // counted after the reprice, priced or not
	Changed  int     `json:"changed"` // records that are rewritten
	Before   float64 `json:"before"`
	After    float64 `json:"after"`
	Unpriced int     `json:"unpriced"`
	// Kept counts the calls that keep their stored cost because it came from a price or a rule that this run lacks.
	Kept        int      `json:"kept"`
	Apportioned int      `json:"traces_apportioned"`
	Fitted      int      `json:"traces_fitted_exactly"`
	Damaged     int      `json:"damaged"`
	Groups      []Group  `json:"groups"`
	Files       []string `json:"files"` // those that change
}

// shouldHold returns the entry that says what a record should hold, and what that is.
func (h *History) shouldHold(i int, item *once.Item) (*entry, summary) {
	e := h.entries.at(int(h.entries.at(i).speaker))
	h.load(int(e.speaker), &item.Result)
	item.Outcome = once.Outcome{Status: e.status, DuplicateNotes: e.notes, Counterpart: *h.counterparts.at(int(e.speaker))}
	// A duplicate stays one, even if another delivery of it is priced.
	if before := *h.asStored.at(i); e.kept && !e.counts() || int(e.speaker) != i && before.status == usage.Duplicate && !before.isCorrection && e.counts() {
		return e, before
	}
	return e, summarize(&item.Outcome, &item.Cost, h.engine.Config().Breakdown)
}

// markChange notes whether a record does not hold what it should, and leaves that in the item.
func (h *History) markChange(i int, item *once.Item) {
	e := h.entries.at(i)
	speaker, after := h.shouldHold(i, item)
	if e.changed = after != *h.asStored.at(i) && (!speaker.kept || speaker != e); e.changed {
		h.changedLines[e.place] = true
	}
}

// markCopies does the same for the records that others speak for.
func (h *History) markCopies() {
	var item once.Item
	for i := range h.entries.len {
		if !h.speaks(int32(i)) {
			h.markChange(i, &item)
		}
	}
}

// changedFiles returns the numbers of the files that change, in order.
func (h *History) changedFiles() []uint32 {
	files := map[uint32]bool{}
	for at := range h.changedLines {
		files[at.file] = true
	}
	return slices.Sorted(maps.Keys(files))
}

// Diff compares the records as they are stored with what they should hold.
func (h *History) Diff() *Diff {
	d := &Diff{Apportioned: h.Apportioned, Fitted: h.Fitted, Damaged: h.Damaged, Groups: []Group{}, Files: []string{}}
	for _, file := range h.changedFiles() {
		if h.Files != nil { // a stream has none
			d.Files = append(d.Files, h.Files[file].Name)
		}
	}
	var item once.Item
	changedCopy := map[uint32]bool{}
	for i := range h.entries.len {
		if e := h.entries.at(i); e.changed && int(e.speaker) != i {
			changedCopy[e.speaker] = true
		}
	}
	groups := map[Group]*Group{}
	for i := range h.entries.len {
		e := h.entries.at(i)
		changed := e.changed || changedCopy[uint32(i)]
		if int(e.speaker) != i || !changed && *h.asStored.at(i) == (summary{status: usage.Duplicate}) {
			continue
		}
		_, after := h.shouldHold(i, &item)
		key := Group{Change: Unchanged, Model: item.Cost.Model}
		if changed {
			key.Change, key.Cause = classify(*h.asStored.at(i), after)
			d.Changed++
		}
		if groups[key] == nil {
			groups[key] = new(key)
		}
		g := groups[key]
		g.Records, g.Before, g.After = g.Records+1, g.Before+h.asStored.at(i).total, g.After+after.total
		d.count(e)
	}
	for _, g := range slices.SortedFunc(maps.Values(groups), compareGroups) {
		d.Before, d.After = d.Before+g.Before, d.After+g.After
		d.Groups = append(d.Groups, *g)
	}
	d.Round()
	return d
}

func compareGroups(a, b *Group) int {
	return cmp.Or(slices.Index(directions, a.Change)-slices.Index(directions, b.Change), cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Model, b.Model))
}

// Add adds the diff of another part of a stream.
func (d *Diff) Add(part *Diff) {
	d.Calls, d.Changed, d.Unpriced, d.Kept = d.Calls+part.Calls, d.Changed+part.Changed, d.Unpriced+part.Unpriced, d.Kept+part.Kept
	d.Apportioned, d.Fitted = d.Apportioned+part.Apportioned, d.Fitted+part.Fitted
	d.Before, d.After = d.Before+part.Before, d.After+part.After
	for _, g := range part.Groups {
		at, found := slices.BinarySearchFunc(d.Groups, &g, func(a Group, b *Group) int { return compareGroups(&a, b) })
		if !found {
			d.Groups = slices.Insert(d.Groups, at, g)
			continue
		}
		sum := &d.Groups[at]
		sum.Records, sum.Before, sum.After = sum.Records+g.Records, sum.Before+g.Before, sum.After+g.After
	}
}

// Round removes the noise of adding, once every part is in.
func (d *Diff) Round() {
	d.Before, d.After = pricing.RoundSum(d.Before), pricing.RoundSum(d.After)
	for i := range d.Groups {
		g := &d.Groups[i]
		g.Before, g.After = pricing.RoundSum(g.Before), pricing.RoundSum(g.After)
	}
}

func (d *Diff) count(e *entry) {
	if e.counts() {
		d.Calls++
	}
	if e.status == usage.Unpriced {
		d.Unpriced++
	} else if e.status == usage.Priced && e.kept {
		d.Kept++
	}
}

func classify(before, after summary) (change, cause string) {
	switch {
	case before.isCorrection && after.total >= before.total:
		return Up, "correction"
	case before.isCorrection:
		return Down, "correction"
	case before.status == usage.Duplicate && after.status == usage.Priced:
		return Up, "duplicate"
	case before.status != usage.Priced && after.status == usage.Priced:
		return NewlyPriced, ""
	case after.total > before.total:
		change = Up
	case after.total < before.total:
		change = Down
	case after.status == usage.Duplicate:
		return Marked, "duplicate"
	default:
		return Marked, ""
	}
	switch {
	case after.status == usage.Duplicate:
		return change, "duplicate"
	case after.counts != before.counts:
		return change, "token counts"
	case after.writes != before.writes:
		return change, "split"
	}
	return change, "rate"
}
