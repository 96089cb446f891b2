package once

func (k link) agrees() bool {
	return agree(&k.child.counts, &k.parent.counts, k.child.is(Loose) || k.parent.is(Loose))
}

// isPart reports whether the child's usage is in the parent's, which makes that a roll-up.
func (k link) isPart() bool {
	child, parent := k.child, k.parent
	switch {
	case parent.children > 1 && agree(&parent.counts, &parent.below, parent.is(Loose)):
		return true
	case !parent.is(Agent):
		return false
	case k.agrees():
		return true
	case parent.is(WrapsHarness):
		return child.is(Harness)
	case child.counts.Output == 0 && parent.counts.Output != 0 && parent.model != child.model: // an embedding
		return false
	}
	// Some of its calls may be late or lost, so the sum need not fit. But a call to another model,
	// made by a tool, does not show that the agent's own calls are reported.
	return parent.model == child.model || parent.model == 0 || child.model == 0 ||
		parent.children > 1 && parent.counts.Output == parent.below.Output
}

func (l *Ledger) findRollups() {
	for _, k := range l.links {
		l.name(k)
	}
	for _, k := range l.links {
		if k.parent.counts.empty() {
			k.parent.traits |= Witness
		} else if k.isPart() {
			k.child.traits, k.parent.traits = k.child.traits|part, k.parent.traits|rollup
		}
	}
	for _, k := range l.links {
		// A copy of a roll-up is one too, and the spans above a gateway's cache hit saw that hit.
		l.spread(k, rollup, rollup)
		l.spread(k, Free, Free|Witness)
	}
}

// name gives a call's model to the copies above it that know it only by an alias.
func (l *Ledger) name(k link) {
	for k.parent != nil && k.child.is(Priced|named) && !k.parent.is(Priced|named|Agent) && k.agrees() {
		k.parent.traits, k.parent.model = k.parent.traits|named, k.child.model
		k = link{k.parent, l.nodes.at(k.parent.up)}
	}
}

// spread gives traits to the ancestors of a child that has one, for as long as their counts agree.
func (l *Ledger) spread(k link, has, give Traits) {
	for k.parent != nil && k.child.is(has) && k.parent.traits&give != give && k.agrees() {
		k.child.traits, k.parent.traits = k.child.traits|part, k.parent.traits|give
		k = link{k.parent, l.nodes.at(k.parent.up)}
	}
}

// notCopies are the nodes that are no plain copy of a call. A roll-up may carry the id of its last one.
const notCopies = Agent | rollup | Free

func (l *Ledger) findCopies(records []Record) {
	for _, i := range l.fresh {
		n := l.nodes.at(l.refs[i])
		for _, id := range records[i].IDs {
			if id == 0 || n == nil || n.is(Free) {
				continue
			}
			if at := l.ids.at(l.ids.find(id)); at != nil {
				if other := l.nodes.at(*at); other != nil && l.sameByID(n, other) {
					l.join(n, other)
				} else if other != nil && n.is(Agent|rollup) {
					continue
				}
			}
			*l.ids.put(id) = n.self
		}
	}
	// Siblings are never copies for being alike, so a parent pairs with one child at most: the one
	// with its id, else one already marked a duplicate, else any whose counts agree.
	l.pair(func(k link) bool { return l.root(k.child) == l.root(k.parent) })
	l.pair(func(k link) bool { return k.child.is(Witness) && k.agrees() })
	l.pair(link.agrees)
}

// sameByID reports whether two nodes with one id are copies. An agent, or a call that is the sum of
// several model requests, may have the id of its last one, and then stands above it or has other counts.
func (l *Ledger) sameByID(a, b *node) bool {
	if a.is(Agent | rollup) {
		a, b = b, a
	}
	switch {
	case a.is(notCopies) || b.is(Free) || b.is(Agent) && b.is(rollup):
		return false
	case b.is(Agent|rollup) && !(link{a, b}).agrees():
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

func (l *Ledger) judge(records []Record) {
	each := func(visit func(index int, n, root *node)) {
		for _, i := range l.fresh {
			if n := l.nodes.at(l.refs[i]); n != nil {
				visit(i, n, l.root(n))
			}
		}
	}
	// The best of each group. Of two that are as well informed, the inner one is nearer the provider.
	each(func(i int, n, root *node) {
		if n.is(Witness | rollup) {
			return
		}
		if best := root.best; best == 0 || records[i].Rank > records[best-1].Rank ||
			records[i].Rank == records[best-1].Rank && l.nodes.at(l.refs[best-1]).is(paired) {
			root.best = uint32(i + 1)
		}
	})
	for _, k := range l.links {
		l.cover(k.child, records)
	}
	each(func(_ int, n, _ *node) {
		if n.is(judged) {
			l.cover(n, records)
		}
	})
	each(func(_ int, n, root *node) {
		if n.up != 0 && l.sheltered(n) {
			root.traits |= paid
		}
	})
	each(func(i int, n, root *node) {
		switch {
		case root.is(paid | summed):
			n.verdict = Duplicate
		case n.stands():
			n.verdict = CountedRollup
		case int(root.best) == i+1 && (n.is(Priced) || !root.is(held)):
			n.verdict = Counted
		default:
			n.verdict = Duplicate
		}
		records[i].Verdict = n.verdict
	})
	each(func(_ int, n, root *node) {
		n.traits, root.best = n.traits|judged, 0
		if n.verdict != Duplicate && n.is(Priced) {
			root.traits |= paid
		} else if n.verdict != Duplicate {
			root.traits |= held
		}
	})
	for i := range records {
		if n := l.nodes.at(l.refs[i]); records[i].Traits&Witness != 0 {
			records[i].Verdict = Duplicate
		} else if n != nil {
			records[i].Verdict = n.verdict
		}
	}
}

// stands reports whether a roll-up is counted, which it is if nothing below it can be priced.
func (n *node) stands() bool { return n.traits&(rollup|Priced|Witness|covered) == rollup|Priced }

// cover tells the roll-ups above a node if its usage is priced, by itself, a copy or the calls below.
func (l *Ledger) cover(n *node, records []Record) {
	root := l.root(n)
	if !n.is(covered|Free) && !root.is(paid|summed) && (root.best == 0 || records[root.best-1].Traits&Priced == 0) {
		return
	}
	for above := l.nodes.at(n.up); n.is(part) && above != nil && above.is(rollup) && !above.is(covered); above = l.nodes.at(n.up) {
		above.traits |= covered
		l.root(above).traits |= summed
		n = above
	}
}

// sheltered reports whether a roll-up above a node is counted in its place.
func (l *Ledger) sheltered(n *node) bool {
	below, above := n, l.nodes.at(n.up)
	for depth := 0; above != nil && depth < MaxDepth; depth++ {
		switch {
		case !above.is(Agent|rollup) || above.counts.empty() || above.is(Free):
		case !above.is(judged) && above.stands() && below.is(part):
			return true
		case l.root(above).is(paid) && !n.apart(above):
			return true
		}
		below, above = above, l.nodes.at(above.up)
	}
	return false
}

// apart reports whether a call cannot be in an agent's usage: it is too large, and is not of the kind that the agent makes.
func (n *node) apart(agent *node) bool {
	return n.counts.exceeds(&agent.counts) && (n.model != agent.model || agent.is(WrapsHarness) && !n.is(Harness))
}
