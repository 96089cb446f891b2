package memory

import (
	"bytes"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// seed is something in the batch that may change a decision: a record that has a relative, or a span
// without usage that may link two records.
type seed struct {
	record position
	other  int // the index in Batch.Others, if there is no record
}

// admit remembers the batch, and finds its seeds.
func (m *Memory) admit() {
	var trace uint32
	for start := 0; start < len(m.batch.Items); start += prefetchLen {
		end := min(start+prefetchLen, len(m.batch.Items))
		m.prefetch(m.batch.Items[start:end])
		for i := start; i < end; i++ {
			own := m.batch.Items[i].Trace
			first := own != trace && own != 0 && m.firstOf(own) == 0
			if trace = own; first {
				m.takeBack(trace)
			}
			m.admitItem(i, first)
		}
	}
	m.admitOthers()
}

func (m *Memory) admitItem(i int, firstInTrace bool) {
	item, marks := &m.batch.Items[i], &m.batch.Marks[i]
	earlier := m.find(item.Key)
	if earlier != 0 && (m.arriving(earlier) != nil || m.isDeliveredAgain(earlier, item, marks)) {
		marks.at, marks.again = earlier, true
		return
	}
	if earlier != 0 {
		m.records.edit(earlier).set(replaced, true)
		marks.replaces = earlier
	}
	if m.last.from == item.Key || m.last.from != item.Parent {
		m.last = climb{}
	}
	m.meetScope(&item.Record, m.records.end)
	related := earlier != 0 || !item.CountsAlone() || m.hasRelative(&item.Record)
	packs := m.batch.packs
	marks.at = m.store(&item.Record, packs[marks.start:marks.half], packs[marks.half:marks.end], firstInTrace)
	m.items = append(m.items, int32(i))
	if related {
		m.seeds = append(m.seeds, seed{record: marks.at})
	}
}

func (m *Memory) store(r *once.Record, profile, numbers []byte, firstInTrace bool) position {
	at, page := m.records.extend(m.now)
	e := m.records.at(at)
	e.key, e.parent, e.id, e.end, e.length, e.trace, e.process = r.Key, r.Parent, r.IDs[0], r.End, r.Length, r.Trace, r.Process
	e.set(firstOfTrace, firstInTrace)
	m.records.grew(page, page.details.add(e, profile, numbers))
	m.post(at, r, firstInTrace)
	return at
}

// isDeliveredAgain reports whether an item is one that has been here, as it came then or as it left.
// Otherwise its facts or its price have changed, and it takes the place of the earlier one.
func (m *Memory) isDeliveredAgain(at position, item *once.Item, marks *Marks) bool {
	e, d, packs := m.records.at(at), &m.records.page(at).details, m.batch.packs
	if d.profiles[e.profile] == string(packs[marks.start:marks.half]) && bytes.HasPrefix(d.numbers[e.numbers:], packs[marks.half:marks.end]) {
		return true
	}
	if !item.Is(once.WasPriced | once.WasDuplicate) {
		return false
	}
	if item.Is(once.WasDuplicate) || e.status == usage.Duplicate {
		return true
	}
	var left pricing.Result
	m.read(at, m.extra(at).call, &left)
	return left.Cost.SameAmounts(&item.Cost)
}

// hasRelative reports whether anything that is remembered may bear on a record. Most calls have nothing,
// and for them this is all the work.
func (m *Memory) hasRelative(r *once.Record) (found bool) {
	if r.Parent != 0 && m.above(r.Parent).record != 0 {
		return true
	}
	m.below(r.Key, func(position, *once.Record) bool {
		found = true
		return false
	})
	for range m.naming(r.Key) {
		return true
	}
	for _, id := range &r.IDs {
		if !id.Links() {
			continue
		}
		for range m.withID(id) {
			return true
		}
	}
	for at := range m.alikeElsewhere(r) {
		if other := m.record(at); found || once.CanBeTwins(r, &other) {
			return true
		}
	}
	return found
}

func (m *Memory) admitOthers() {
	others := m.batch.Others
	m.aside.prepare(len(others))
	for start := 0; start < len(others); start += 4 * prefetchLen {
		chunk := others[start:min(start+4*prefetchLen, len(others))]
		m.prefetchTraces(chunk)
		var room [4 * prefetchLen]int
		kept, trace, hasRecord := room[:0], uint32(0), false
		for i := range chunk {
			s := &chunk[i]
			if s.Trace != trace {
				trace, hasRecord = s.Trace, m.firstOf(s.Trace) != 0
			}
			if hasRecord {
				kept = append(kept, start+i)
			} else if s.WantsSubtree = false; s.Parent != 0 { // it has no call below it yet
				m.setAside(&s.Span)
			}
		}
		m.prefetchSpans(kept)
		for _, i := range kept {
			m.admitOther(i)
		}
	}
	m.last = climb{}
}

// admitOther remembers a span without usage in a trace that has a record. A root links nothing.
func (m *Memory) admitOther(i int) {
	s := &m.batch.Others[i].Span
	switch {
	case s.Parent == 0:
	case m.keep(s):
		if m.mayHaveChildren(s.Key) {
			m.seeds = append(m.seeds, seed{other: i})
		}
	default:
		m.spansAgain = append(m.spansAgain, i)
	}
}

// settleTheRest counts the records that have no relative, and answers those that came again.
func (m *Memory) settleTheRest() {
	for i := range m.batch.Items {
		item, marks := &m.batch.Items[i], &m.batch.Marks[i]
		if e := m.records.at(marks.at); !marks.again && m.arriving(marks.at) != nil {
			item.Status, marks.Untouched = once.StatusOf(&item.Cost), item.Is(once.Kept)
			e.status, e.state = item.Status, e.state|holder
		}
	}
	m.items = m.items[:0]
	for i := range m.batch.Items {
		item, marks := &m.batch.Items[i], &m.batch.Marks[i]
		if !marks.again {
			continue
		}
		// What an earlier pass wrote stands, unless this one made the record a duplicate or a correction.
		if left := m.records.at(marks.at).status; left != usage.Duplicate && item.Is(once.Kept|once.WasDuplicate) ||
			item.Is(once.WasDuplicate) && item.Correction == nil && m.extra(marks.at).difference == "" {
			marks.Untouched = true
			continue
		}
		marks.Merged = m.records.at(marks.at).is(merged)
		m.replay(marks.at, item)
	}
	for _, i := range m.spansAgain {
		if at := m.find(m.batch.Others[i].Key); at != 0 && m.extra(at).difference != "" {
			gain := Gain{Other: i}
			m.replay(at, &gain.Item)
			m.batch.Gains = append(m.batch.Gains, gain)
		}
	}
}

// replay gives an item the outcome that an entry left with.
func (m *Memory) replay(at position, item *once.Item) {
	e, x := m.records.at(at), m.extra(at)
	item.Outcome = once.Outcome{Status: e.status, DuplicateNotes: unpackNotes(e.notes)}
	if e.counterpart == 0 {
		item.Counterpart = m.record(at).DuplicateOf
	} else if other := at + position(e.counterpart); m.records.holds(other) {
		item.Counterpart = m.records.at(other).key
	}
	if x.call != "" {
		x.call.Read(&item.Result)
	}
	if x.difference != "" {
		var difference pricing.Result
		x.difference.Read(&difference)
		item.Correction = &once.Correction{Difference: difference.Cost, HasCall: x.call != "", ForBackends: x.forBackends}
	}
}
