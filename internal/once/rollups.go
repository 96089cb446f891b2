package once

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
	return !parent.is(Priced) || parent.model == child.model || child.model == 0 ||
		parent.children > 1 && parent.counts.Output == parent.below.Output
}

// findRollups marks the nodes that repeat the usage below them.
func (l *Ledger) findRollups() {
	for _, k := range l.links {
		l.name(k)
	}
	for _, k := range l.links {
		if k.parent.counts.empty() {
			k.parent.traits |= Witness
		} else if k.isPart() {
			k.child.traits, k.parent.traits = k.child.traits|part, k.parent.traits|rollup
			l.root(k.child).traits |= inRollup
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
	for k.parent != nil && k.child.is(Priced|named) && !k.parent.is(Priced|named|Agent) && k.parent.model != 0 && k.agrees() {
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
