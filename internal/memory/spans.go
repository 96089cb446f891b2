package memory

import (
	"cmp"
	"iter"

	"github.com/cacheusage/cacheusage/internal/once"
)

// span is what is remembered of a span without usage, which can still link two records that have it.
type span = once.Span

func (m *Memory) postSpan(at position) {
	s, x := m.spans.at(at), &m.spans.index
	x.add(x.address(s.Key, byKey), at, byKey)
	x.add(x.address(s.Parent, byParent), at, byParent)
}

func (m *Memory) postAside(at position) {
	x := &m.aside.index
	x.add(x.address(once.Key(m.aside.at(at).Trace), 0), at, 0)
}

// findSpan returns the span without usage that has a key, or nil.
func (m *Memory) findSpan(key once.Key) *span {
	for at := range m.spans.candidates(m.spans.address(key, byKey), byKey) {
		if s := m.spans.at(at); s.Key == key {
			return s
		}
	}
	return nil
}

// childSpans yields the spans without usage whose parent is this one.
func (m *Memory) childSpans(parent once.Key) iter.Seq[*span] {
	return func(yield func(*span) bool) {
		for at := range m.spans.candidates(m.spans.address(parent, byParent), byParent) {
			// A span that came again with usage is a record now.
			if s := m.spans.at(at); s.Parent == parent && m.find(s.Key) == 0 && !yield(s) {
				return
			}
		}
	}
}

// keep remembers a span of a trace that has a record, and reports whether it is new.
func (m *Memory) keep(s *span) bool {
	if m.findSpan(s.Key) != nil {
		return false
	}
	m.spans.prepare(1)
	at, _ := m.spans.extend(m.now)
	*m.spans.at(at) = *s
	m.postSpan(at)
	return true
}

// setAside remembers a span by its trace alone. Most traces never get a record, and this way they
// cost a cache miss a trace, not two a span.
func (m *Memory) setAside(s *span) {
	at, _ := m.aside.extend(m.now)
	*m.aside.at(at) = *s
	m.postAside(at)
}

// takeBack keeps the spans that were set aside before their trace had a record.
func (m *Memory) takeBack(trace uint32) {
	for at := range m.aside.candidates(m.aside.address(once.Key(trace), 0), 0) {
		if s := m.aside.at(at); s.Trace == trace {
			m.keep(s)
		}
	}
}

// climb is the way from a span's parent up to the nearest record with tokens.
type climb struct {
	from      once.Key
	record    position // 0 if none has arrived
	wrapper   position // the nearest record without tokens on the way, or 0
	underTool bool
}

// above returns the way up from a parent.
func (m *Memory) above(parent once.Key) climb {
	if m.last.from == parent {
		return m.last
	}
	c := climb{from: parent}
	for between := 0; between <= once.MaxDepth && parent != 0 && c.record == 0; between++ {
		var s *span
		if at := m.find(parent); at != 0 {
			r := m.record(at)
			if s = &r.Span; !r.Counts.Empty() {
				c.record = at
				break
			}
			c.wrapper = cmp.Or(c.wrapper, at)
		} else if s = m.findSpan(parent); s == nil {
			break
		}
		parent, c.underTool = s.Parent, c.underTool || s.Tool
	}
	m.last = c
	return c
}

// descent is a walk down from a span.
type descent struct {
	from  once.Key
	depth int // how many levels it may go down
	// visit is called with each record. It says whether to go on below it, and whether to go on at all.
	visit func(at position) (below, more bool)
	steps int
}

// walk goes down from a span, and reports whether it came to the end.
func (m *Memory) walk(d *descent, span once.Key, level int) bool {
	if level > d.depth || level > 0 && span == d.from { // a ring of parents leads back to the start
		return true
	}
	for at := range m.childRecords(span) {
		d.steps++
		below, more := d.visit(at)
		if !more || below && !m.walk(d, m.records.at(at).key, level+1) {
			return false
		}
	}
	for s := range m.childSpans(span) {
		if d.steps++; !m.walk(d, s.Key, level+1) {
			return false
		}
	}
	return true
}

// below calls visit with the nearest records with tokens below a span, until that returns false.
// It returns how many spans it came by.
func (m *Memory) below(span once.Key, visit func(at position, r *once.Record) bool) (steps int) {
	if !m.mayHaveChildren(span) {
		return 0
	}
	d := descent{from: span, depth: once.MaxDepth, visit: func(at position) (below, more bool) {
		r := m.record(at)
		return r.Counts.Empty(), r.Counts.Empty() || visit(at, &r)
	}}
	m.walk(&d, span, 0)
	return d.steps
}

func (m *Memory) mayHaveChildren(span once.Key) bool {
	return m.records.address(span, byParent).mayHold() || m.spans.address(span, byParent).mayHold()
}
