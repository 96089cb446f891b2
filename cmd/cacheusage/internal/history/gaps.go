package history

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Gap is a sign of a call whose usage is not in the files.
type Gap string

// The gaps.
const (
	CallsMissing Gap = "calls_missing"      // a roll-up's counts exceed those of its calls
	Compaction   Gap = "compaction_missing" // a transcript shows that its conversation was summarized
	NoUsage      Gap = "no_usage"           // a span says that a model or an agent ran in it, and has no counts
)

type gap struct {
	Gap
	key, parent once.Key
	start       int64
	labels      uint32
}

// Gaps yields each gap, with a call that has only its time and labels.
func (h *History) Gaps() iter.Seq2[Gap, *Call] {
	return func(yield func(Gap, *Call) bool) {
		var call Call
		for _, g := range h.gaps {
			call.Call.Start, call.Transcript = g.start, g.Gap == Compaction
			if h.describe(&call, g.labels); !yield(g.Gap, &call) {
				return
			}
		}
	}
}

// openGaps holds the gaps that were found in reading, until it is known whether a record nearby fills them.
type openGaps struct {
	all []gap
	// near says, of the spans of the gaps and of their parents, what is known of their usage.
	near map[once.Key]nearby
	// instants holds the times of each emitter's records that have no length. Logfire reports a
	// stream's usage on one of those, apart from the span of its request.
	instants map[emitter][]int64
}

type emitter struct{ service, scope string }

func (h *History) emitterOf(labels uint32) emitter {
	return emitter{h.labelsOf(labels)[serviceLabel], h.labelsOf(labels)[scopeLabel]}
}

// longestStream is how long after a request its usage may be reported.
const longestStream = int64(10 * time.Minute)

// takeInstant reports whether the emitter has a record that can hold a gap's usage, and uses that up.
// The gaps must come in the order of time.
func (open *openGaps) takeInstant(from emitter, start int64) bool {
	at, _ := slices.BinarySearch(open.instants[from], start)
	later := open.instants[from][at:]
	if len(later) == 0 || later[0]-start > longestStream {
		return false
	}
	open.instants[from] = later[1:]
	return true
}

type nearby struct{ hasUsage, isAboveUsage, isListed bool }

func (h *History) takeGaps() *openGaps {
	open := &openGaps{h.gaps, map[once.Key]nearby{}, map[emitter][]int64{}}
	for _, g := range h.gaps {
		open.near[g.key], open.near[g.parent] = nearby{}, nearby{}
	}
	if h.gaps = nil; h.instants != nil {
		open.instants = h.instants
	}
	return open
}

// findGaps adds the gaps of roll-ups, and notes which open gaps have usage on the span above or on one below.
func (s *settler) findGaps(open *openGaps) {
	for r := range int32(len(s.records)) {
		if e := s.entryOf(r); !e.counts() && e.notes.Has(usage.CallsMissing) {
			s.gaps = append(s.gaps, gap{Gap: CallsMissing, start: e.start, labels: e.labels})
		}
		if len(open.all) == 0 && s.instants == nil {
			continue
		}
		if e := s.entryOf(r); s.records[r].Length == 0 && e.signal != archive.Transcript {
			from := s.emitterOf(e.labels)
			open.instants[from] = append(open.instants[from], e.start)
		}
		key := s.records[r].Key
		if _, wanted := open.near[key]; wanted {
			open.near[key] = nearby{hasUsage: true, isAboveUsage: true}
		}
		for _, span := range s.Ancestors(r) {
			if n, wanted := open.near[span.Key]; wanted {
				open.near[span.Key] = nearby{hasUsage: n.hasUsage, isAboveUsage: true}
			}
		}
	}
}

// keepOpenGaps keeps each gap that nothing filled, once however often it is stored.
func (h *History) keepOpenGaps(open *openGaps) {
	for _, times := range open.instants {
		slices.Sort(times)
	}
	slices.SortFunc(open.all, func(a, b gap) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.key, b.key)) })
	aboveAnother := map[once.Key]bool{}
	for _, g := range open.all {
		aboveAnother[g.parent] = true
	}
	for _, g := range open.all {
		if n := open.near[g.key]; n.isListed || aboveAnother[g.key] || n.isAboveUsage || open.near[g.parent].hasUsage {
			continue
		}
		if open.near[g.key] = (nearby{isListed: true}); g.Gap != NoUsage || h.instants != nil || !open.takeInstant(h.emitterOf(g.labels), g.start) {
			h.gaps = append(h.gaps, g)
		}
	}
}
