package once

// judge gives the fresh records their verdicts, and the others those that they had.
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
		case below.is(part) && !above.is(judged) && above.stands():
			return true
		case l.root(above).is(paid) && !n.apart(above) && (below.is(part) || above.verdict != Duplicate):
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
