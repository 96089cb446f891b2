package history

import (
	"slices"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// settler holds the decision on one batch of a history.
type settler struct {
	*History
	once.Decision
	records []once.Record
	members []int32 // the entry of each record
	spans   []once.Span
	sources []*span        // of each span
	byTrace []traceIndex   // sorted, of all the history's spans without usage
	result  pricing.Result // to work in
}

// traceIndex has a span's trace in its high half, and its index among the others in its low half.
type traceIndex uint64

// settle decides each record together with all that bear on it, so the order of the files does not matter.
func (h *History) settle() {
	h.joinReplays()
	var table firsts
	h.pickSpeakers(&table)
	batches := h.batches(&table)
	s := settler{History: h, byTrace: make([]traceIndex, h.others.len)}
	for i := range s.byTrace {
		s.byTrace[i] = traceIndex(h.others.at(i).Trace)<<32 | traceIndex(i)
	}
	slices.Sort(s.byTrace)
	totals, gaps := h.newSubtrees(), h.takeGaps()
	for s.members = range batches {
		s.gather()
		s.Decide(s.records, s.spans)
		for c := range s.Decision.Calls {
			s.fold(&s.Decision.Calls[c])
		}
		if s.apportion(); h.options.Report {
			s.inheritLabels()
			s.assignLanes()
			s.findGaps(gaps)
		} else {
			s.addUpSubtrees(totals)
		}
	}
	if h.options.Report {
		h.preferLogs()
		h.keepOpenGaps(gaps)
	} else {
		h.markCopies()
		h.markSubtrees(totals)
	}
	h.facts, h.others = facts{}, list[span]{}
}

// gather collects the records of the members, and the other spans of their traces.
func (s *settler) gather() {
	s.records, s.spans, s.sources = s.records[:0], s.spans[:0], s.sources[:0]
	traces := map[uint32]bool{}
	for _, i := range s.members {
		s.records = append(s.records, once.Record{})
		record := &s.records[len(s.records)-1]
		if s.record(int(i), record); traces[record.Trace] {
			continue
		}
		traces[record.Trace] = true
		at, _ := slices.BinarySearch(s.byTrace, traceIndex(record.Trace)<<32)
		for ; at < len(s.byTrace) && uint32(s.byTrace[at]>>32) == record.Trace; at++ {
			other := s.others.at(int(uint32(s.byTrace[at])))
			s.spans, s.sources = append(s.spans, other.Span), append(s.sources, other)
		}
	}
}

func (s *settler) entryOf(record int32) *entry { return s.entries.at(int(s.members[record])) }

// kindAt returns the kind of a record, or of a span by the complement of its index.
func (s *settler) kindAt(place int32) dialect.Kind {
	if place < 0 {
		return s.sources[^place].kind
	}
	return s.entryOf(place).kind
}

// labelsAt is to labels what kindAt is to kinds.
func (s *settler) labelsAt(place int32) uint32 {
	if place < 0 {
		return s.sources[^place].labels
	}
	return s.entryOf(place).labels
}

// fold puts a call's whole cost on one copy, and makes the others plain duplicates.
// What an earlier pass said stands only where its reason is not among the files.
func (s *settler) fold(call *once.Call) {
	carrier := int32(once.None)
	if call.Counted {
		carrier = s.priceOnce(call)
	}
	for _, i := range call.Copies {
		e, v := s.entryOf(i), &s.Verdicts[i]
		if i == carrier {
			continue
		}
		if e.status = usage.Duplicate; v.Pending {
			e.kept = true
			continue
		}
		e.kept, e.isCorrection, e.notes = false, false, v.Notes
		if named := max(carrier, v.HeldBy); named != once.None && !s.options.Report {
			*s.counterparts.at(int(s.members[i])) = s.records[named].Key
		}
	}
}

// priceOnce gives a counted call its cost, and returns the copy that carries it.
func (s *settler) priceOnce(call *once.Call) (carrier int32) {
	carrier = call.Copies[0]
	if len(call.Copies) == 1 && !call.Rollup {
		s.entryOf(carrier).isCorrection = false
		return carrier
	}
	result := &s.result
	complete := s.Price(call, func(i int32, into *pricing.Result) { s.load(int(s.members[i]), into) }, s.pricer, result)
	if complete == once.None {
		s.keepOwnPrice(call, result)
	}
	merit := func(i int32) int {
		return once.Merit(s.Verdicts[i].CanCarry, s.records[i].Is(once.WasPriced), !s.records[i].Is(once.WasDuplicate), i == complete)
	}
	carrier = slices.MaxFunc(call.Copies, func(a, b int32) int { return merit(a) - merit(b) })
	e := s.entryOf(carrier)
	if e.isCorrection = false; carrier != complete {
		e.result, e.status, e.kept, e.merged = s.store.put(result), once.StatusOf(&result.Cost), false, true
	}
	return carrier
}

// assignLanes marks the calls below a tool or a second agent as a sub-agent's.
func (s *settler) assignLanes() {
	for r := range int32(len(s.records)) {
		e := s.entryOf(r)
		var nearest once.Key
		agents := 0
		if e.kind == dialect.Agent {
			nearest, agents = s.records[r].Key, 1
		}
		for place, above := range s.Ancestors(r) {
			kind := s.kindAt(place)
			if kind < dialect.Agent || e.subagent {
				continue
			}
			if agents++; nearest == 0 {
				nearest = above.Key
			}
			if kind == dialect.Tool || agents > 1 {
				e.subagent, e.thread = true, e.thread+nearest
			}
		}
	}
}
