package memory

import (
	"iter"

	"github.com/cacheusage/cacheusage/internal/once"
)

// The ways in which a record can be found. The first three are neighbours under a span's key.
const (
	byKey slot = iota
	byParent
	byCounterpart
	byTrace
	byID                 // and the next, for the request's id
	byTwinKey = byID + 2 // and the next
	numSlots  = int(byTwinKey) + 2
)

// post adds a record's keys to the index.
func (m *Memory) post(at position, r *once.Record, firstInTrace bool) {
	x, e := &m.records.index, m.records.at(at)
	add := func(key once.Key, nth, s slot) {
		if key != 0 {
			a := x.address(key, nth)
			e.noteIfOldest(a, s)
			x.add(a, at, s)
		}
	}
	add(r.Key, byKey, byKey)
	add(r.Parent, byParent, byParent)
	add(r.DuplicateOf, byCounterpart, byCounterpart)
	if firstInTrace {
		add(once.Key(r.Trace), 0, byTrace)
	}
	for i, id := range &r.IDs {
		if id.Links() {
			add(once.Key(id), 0, byID+slot(i))
		}
	}
	if m.scopes.several {
		m.postAsTwin(at, e, r)
	}
}

// noteIfOldest is called before an entry is posted at an address.
func (e *entry) noteIfOldest(a address, s slot) {
	if e.oldest &^= 1 << s; !a.mayHold() {
		e.oldest |= 1 << s
	}
}

// isOldest reports whether it is known that no older entry has this one's key in a slot. A search for that key can
// end here. The rest of the chain is mostly out of the CPU's cache, so a copy is counted in an eighth less time.
func (e *entry) isOldest(s slot) bool { return e.oldest>>s&1 != 0 }

func (m *Memory) postAgain(at position) {
	r := m.record(at)
	m.meetScope(&r, at)
	m.post(at, &r, m.records.at(at).is(firstOfTrace))
}

// find returns the record with a key, or 0.
func (m *Memory) find(key once.Key) position {
	for at := range m.records.candidates(m.records.address(key, byKey), byKey) {
		if m.records.at(at).key == key {
			return at
		}
	}
	return 0
}

// firstOf returns the first record that is remembered of a trace, or 0.
func (m *Memory) firstOf(trace uint32) position {
	for at := range m.records.candidates(m.records.address(once.Key(trace), 0), byTrace) {
		if m.records.at(at).trace == trace {
			return at
		}
	}
	return 0
}

// childRecords yields the records whose parent is this span.
func (m *Memory) childRecords(parent once.Key) iter.Seq[position] {
	return func(yield func(position) bool) {
		for at := range m.records.candidates(m.records.address(parent, byParent), byParent) {
			e := m.records.at(at)
			if e.parent != parent {
				continue
			}
			if !e.is(replaced) && !yield(at) || e.isOldest(byParent) {
				return
			}
		}
	}
}

// naming yields the duplicates that an earlier pass gave this counterpart.
func (m *Memory) naming(key once.Key) iter.Seq[position] {
	return func(yield func(position) bool) {
		for at := range m.records.candidates(m.records.address(key, byCounterpart), byCounterpart) {
			if !m.records.at(at).is(replaced) && m.record(at).DuplicateOf == key && !yield(at) {
				return
			}
		}
	}
}

// withID yields the records that have an id, newest first for each of the two kinds.
func (m *Memory) withID(id once.ID) iter.Seq[position] {
	return func(yield func(position) bool) {
		a := m.records.address(once.Key(id), 0)
		for at := range m.records.candidates(a, byID) {
			e := m.records.at(at)
			if e.id != id {
				continue
			}
			if !e.is(replaced) && !yield(at) {
				return
			}
			if e.isOldest(byID) {
				break
			}
		}
		for at := range m.records.candidates(a, byID+1) {
			if !m.records.at(at).is(replaced) && m.record(at).IDs[1] == id && !yield(at) {
				return
			}
		}
	}
}
