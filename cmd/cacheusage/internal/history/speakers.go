package history

import (
	"slices"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// pickSpeakers chooses, where one record is stored several times, the one that speaks for all.
func (h *History) pickSpeakers(table *firsts) {
	table.reset(h.entries.len)
	type delivery struct{ entry, first int32 }
	var repeated []delivery
	// The first delivery of a record holds the best so far.
	for i := range int32(h.entries.len) {
		key := *h.facts.keys.at(int(i))
		first := table.find(key, i, func(earlier int32) bool { return *h.facts.keys.at(int(earlier)) == key })
		if first == i {
			continue
		}
		repeated = append(repeated, delivery{i, first})
		if e := h.entries.at(int(first)); h.speaksBetter(int(i), int(e.speaker)) {
			e.speaker = uint32(i)
		}
	}
	for _, d := range repeated {
		h.entries.at(int(d.entry)).speaker = h.entries.at(int(d.first)).speaker
	}
}

func (h *History) speaks(entry int32) bool { return h.entries.at(int(entry)).speaker == uint32(entry) }

// speaksBetter compares a delivery of a record with one that was read before it.
func (h *History) speaksBetter(later, earlier int) bool {
	var a, b once.Record
	h.record(later, &a)
	h.record(earlier, &b)
	if x, y := h.entries.at(later), h.entries.at(earlier); x.signal == archive.Transcript && x.subagent != y.subagent {
		return y.subagent // a sidechain replays its parent's answers
	} else if x.signal == archive.Transcript && x.file == y.file {
		return true // the last counts win
	} else if x.signal == archive.Transcript && a.Counts.Output != b.Counts.Output {
		return a.Counts.Output > b.Counts.Output // another file holds a copy, which may have been taken before they came
	}
	var x, y pricing.Result
	h.load(later, &x)
	h.load(earlier, &y)
	merits := func(r *once.Record, cost *pricing.Cost) []float64 {
		is := func(traits once.Traits) float64 { return float64(min(r.Traits&traits, 1)) }
		return []float64{
			-is(once.WasDuplicate), is(once.WasCorrection), is(once.Priced), float64(min(cost.Split, usage.Derived)), float64(r.Counts.Read + r.Counts.Write),
			float64(r.Counts.Prompt), float64(r.Counts.Output), is(once.WasPriced), cost.Total,
		}
	}
	if order := slices.Compare(merits(&a, &x.Cost), merits(&b, &y.Cost)); order != 0 || h.options.Report {
		return order > 0
	}
	return h.asStored.at(later).total > h.asStored.at(earlier).total
}
