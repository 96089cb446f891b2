package memory

import (
	"iter"
	"math/bits"

	"github.com/cacheusage/cacheusage/internal/once"
)

// Twins are posted by their counts and by the period in which they end, which is 69 seconds long.
const periodBits = 36

// periodsNear returns the first and the last period in which a record's twins may end.
func periodsNear(r *once.Record) (first, last int64) {
	return max(r.End-once.TwinWindow, 0) >> periodBits, (r.End + once.TwinWindow) >> periodBits
}

// scopeBits are the marks of a twins' bucket that show the scopes of its postings. Most buckets have
// one scope, and a record of that scope need not look at their chains.
const scopeBits = 1<<8 - 1

// scopeMarks gives each scope four of those bits, so that any two scopes differ in one that each has.
type scopeMarks struct {
	given map[uint32]uint32
	// newest is the mark that was given last, and lastScope and lastMark are the last answer.
	newest, lastScope, lastMark uint32
	// first is the scope of the first record that could have a twin, and several is set once another has come.
	first   uint32
	several bool
}

// of returns a scope's mark. When all 70 are given, it returns scopeBits.
func (s *scopeMarks) of(scope uint32) uint32 {
	if scope == s.lastScope && s.lastMark != 0 {
		return s.lastMark
	}
	mark, known := s.given[scope]
	for !known && s.newest < scopeBits {
		if s.newest++; bits.OnesCount32(s.newest) == 4 {
			s.given[scope], mark, known = s.newest, s.newest, true
		}
	}
	if !known {
		mark = scopeBits
	}
	s.lastScope, s.lastMark = scope, mark
	return mark
}

// twinBucket gives periods that follow each other buckets that do.
func (x *index) twinBucket(hash uint64, period int64) *bucket {
	at, _ := bits.Mul64(hash+uint64(period)*x.twinStep, uint64(len(x.twinBuckets)))
	return &x.twinBuckets[at]
}

// twinMarks are those of a key, moved out of the scopeBits.
func twinMarks(hash uint64) uint32 {
	marks := marksOfHash(hash)
	return marks&^scopeBits | (marks&scopeBits)<<8
}

// meetScope is called for each record before its twins are sought or it is posted, with the position that it gets.
// Twins are in two scopes, so no record is posted as one until a second scope comes. That spares a pipeline
// with one instrumentation a sixth of the work under the lock.
func (m *Memory) meetScope(r *once.Record, next position) {
	s := &m.scopes
	if s.several || r.Scope == s.first || r.TwinKey(0) == 0 {
		return
	}
	if s.first == 0 {
		s.first = r.Scope
		return
	}
	s.several = true
	for at := m.records.first; at < next; at++ {
		m.postAsTwin(at, m.records.at(at), new(m.record(at)))
	}
}

func (m *Memory) postAsTwin(at position, e *entry, r *once.Record) {
	for i := range once.NumTwinKeys {
		if key := r.TwinKey(i); key != 0 {
			hash := m.records.hash(key)
			a := address{m.records.twinBucket(hash, r.End>>periodBits), twinMarks(hash)}
			e.noteIfOldest(a, byTwinKey+slot(i))
			a.marks |= m.scopes.of(r.Scope)
			m.records.add(a, at, byTwinKey+slot(i))
		}
	}
}

// maxTwinsVisited bounds the search for a record's twins among calls with the same counts at the same time.
const maxTwinsVisited = 4096

// alikeElsewhere yields the records of other scopes that may have a record's counts, and that end near it.
func (m *Memory) alikeElsewhere(r *once.Record) iter.Seq[position] {
	return func(yield func(position) bool) {
		if !m.scopes.several {
			return
		}
		otherScopes := scopeBits &^ m.scopes.of(r.Scope)
		if otherScopes == 0 {
			otherScopes = scopeBits
		}
		first, last := periodsNear(r)
		for i := range once.NumTwinKeys {
			key := r.TwinKey(i)
			hash := m.records.hash(key)
			for period := first; key != 0 && period <= last; period++ {
				b, visited := m.records.twinBucket(hash, period), 0
				if b.marks&otherScopes == 0 {
					continue
				}
				for at := range m.records.candidates(address{b, twinMarks(hash)}, byTwinKey+slot(i)) {
					if visited++; visited > maxTwinsVisited {
						break
					}
					e := m.records.at(at)
					if !e.is(replaced|gathered) && r.SameTime(e.end, e.length) && m.scopeOf(at) != r.Scope && !yield(at) {
						return
					}
					// Its key has to be unpacked, which pays only where it is likely to be the same.
					if e.isOldest(byTwinKey+slot(i)) && e.trace == r.Trace && new(m.record(at)).TwinKey(i) == key {
						break
					}
				}
			}
		}
	}
}
