package once

// notCopies are the nodes that are no plain copy of a call. A roll-up may carry the id of its last one.
const notCopies = Agent | rollup | Free

// findCopies groups the nodes that are one call, by their ids and then by their counts.
func (l *Ledger) findCopies(records []Record) {
	l.matchIDs(records, false)
	// Siblings are never copies for being alike, so a parent pairs with one child at most: the one
	// with its id, else one already marked a duplicate, else any whose counts agree.
	l.pair(func(k link) bool { return l.root(k.child) == l.root(k.parent) })
	l.pair(func(k link) bool { return k.child.is(Witness) && k.agrees() })
	l.pair(link.agrees)
	l.matchIDs(records, true)
}

// matchIDs joins the agents and roll-ups, or else the plain calls, to the nodes that have their ids.
// A plain call then has the id from here on.
func (l *Ledger) matchIDs(records []Record, sums bool) {
	for _, i := range l.fresh {
		n := l.nodes.at(l.refs[i])
		if n == nil || n.is(Free) || n.is(Agent|rollup) != sums {
			continue
		}
		for _, id := range records[i].IDs {
			if id == 0 {
				continue
			}
			var other *node
			if at := l.ids.at(l.ids.find(id)); at != nil {
				other = l.nodes.at(*at)
			}
			if other != nil && l.sameByID(n, other) {
				l.join(n, other)
			}
			if other == nil || !sums {
				*l.ids.put(id) = n.self
			}
		}
	}
}

// sameByID reports whether two nodes with one id are copies. An agent, or a call that is the sum of
// several model requests, may have the id of its last one, which has a smaller prompt or stands below it.
func (l *Ledger) sameByID(a, b *node) bool {
	if a.is(Agent | rollup) {
		a, b = b, a
	}
	switch {
	case a.is(notCopies) || b.is(Free) || b.is(Agent) && b.is(rollup):
		return false
	case (b.is(Agent) || b.is(rollup) && l.root(a).is(inRollup)) && !agree(&a.counts, &b.counts, true):
		return false
	}
	for depth := 0; b.is(rollup) && a != nil && depth <= MaxDepth; a, depth = l.nodes.at(a.up), depth+1 {
		if a == b {
			return false
		}
	}
	return true
}

func (l *Ledger) pair(same func(link) bool) {
	for _, k := range l.links {
		if !k.parent.is(paired|notCopies) && !k.child.is(rollup|Free) && same(k) {
			k.parent.traits |= paired
			l.join(k.child, k.parent)
		}
	}
}

// root returns the root of a node's group of copies.
func (l *Ledger) root(n *node) *node {
	for n.group != 0 {
		// A root is newer than its members, so it is remembered at least as long.
		next := &l.nodes.entry(n.group).value
		if next.group != 0 {
			n.group = next.group
		}
		n = next
	}
	return n
}

// Group returns a number that the remembered copies of a record's call share, or 0.
func (l *Ledger) Group(record Key) uint32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if n := l.nodes.at(l.nodes.find(record)); n != nil {
		return uint32(l.root(n).self)
	}
	return 0
}

// join makes one group of two.
func (l *Ledger) join(a, b *node) {
	if a, b = l.root(a), l.root(b); a == b {
		return
	}
	if l.nodes.last-a.self < l.nodes.last-b.self {
		a, b = b, a
	}
	a.group = b.self
	b.traits |= a.traits & (paid | held | summed | inRollup)
}
