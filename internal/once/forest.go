package once

type link struct{ child, parent *node }

func (k link) agrees() bool {
	return agree(&k.child.counts, &k.parent.counts, k.child.is(Loose) || k.parent.is(Loose))
}

// connect links each node to its nearest ancestor with usage, as far as the spans seen so far allow.
func (l *Ledger) connect(records []Record, edges []Edge) {
	l.gather(records, edges)
	for _, s := range l.arrived {
		l.touched += l.edges.touch(s.Key) + l.edges.touch(s.Parent)
	}
	for _, s := range l.arrived {
		*l.edges.put(s.Key) = s.Parent
	}
	for _, s := range l.arrived {
		l.release(s.Key)
	}
	for _, i := range l.fresh {
		l.release(records[i].Key)
	}
	for _, i := range l.fresh {
		// A record without tokens is no copy of anything, and must not make its agent look like a roll-up.
		if n := l.nodes.at(l.refs[i]); n != nil && !n.is(judged) && n.up == 0 && !n.counts.empty() {
			l.climb(l.refs[i], records[i].Parent)
		}
	}
}

// gather finds the other spans that now stand in a trace with a record, and sets the rest aside.
// Most traces never get one, and spans that are kept by trace cost a cache miss a trace, not a span.
func (l *Ledger) gather(records []Record, edges []Edge) {
	l.arrived = l.arrived[:0]
	var trace Key
	for _, i := range l.fresh {
		if records[i].Trace != trace {
			trace = records[i].Trace
			l.traces.put(trace)
			l.arrived = l.aside.take(trace, l.arrived)
		}
	}
	trace, hasRecord := 0, false
	for _, e := range edges {
		if e.Trace != trace {
			trace, hasRecord = e.Trace, l.traces.find(e.Trace) != 0
		}
		if hasRecord {
			l.arrived = append(l.arrived, e.Span)
		} else {
			*l.aside.put(trace) = e.Span
		}
	}
}

// release lets the nodes that waited for a span climb on.
func (l *Ledger) release(span Key) {
	l.released = l.waiting.take(span, l.released[:0])
	for _, at := range l.released {
		l.climb(at, span)
	}
}

func (l *Ledger) climb(at ref, span Key) {
	n := l.nodes.at(at)
	for ; n != nil && span != 0 && n.climbed <= MaxDepth; n.climbed++ {
		if parent := l.nodes.find(span); parent != 0 {
			l.link(n, parent)
			return
		}
		next := l.edges.at(l.edges.find(span))
		if next == nil {
			*l.waiting.put(span) = at
			return
		}
		span = *next
	}
}

// link makes a node the child of another, unless that would close a cycle or pass MaxDepth.
func (l *Ledger) link(child *node, at ref) {
	parent, depth := l.nodes.at(at), 0
	for above := parent; above != nil; above = l.nodes.at(above.up) {
		if depth++; above == child || depth > MaxDepth || child.up != 0 {
			return
		}
	}
	child.up = at
	parent.below.add(&child.counts)
	parent.children = min(parent.children+1, 2)
	l.links = append(l.links, link{child, parent})
}
