package once

import "github.com/cacheusage/cacheusage/internal/usage"

// findRollups marks the records that repeat the usage of calls below them.
func (d *Decision) findRollups() {
	for i := range int32(len(d.records)) {
		d.callsSeen(i)
	}
}

// callsSeen reports whether a record is a roll-up with one of its own calls accounted for.
// A record with a copy below it is no roll-up: it is that call.
func (d *Decision) callsSeen(record int32) bool {
	n, v := &d.nodes[record], &d.Verdicts[record]
	if n.seen == unasked {
		n.seen = no // in case copies in several traces lead back here
		if n.firstChild != None && !v.HasCopyBelow {
			d.examine(record)
		}
		if d.is(record, CallsSeen) && !v.HasCopyBelow {
			n.seen = yes
		}
	}
	return n.seen == yes
}

// examine compares a record with the calls below it.
func (d *Decision) examine(parent int32) {
	v, children := &d.Verdicts[parent], d.distinctChildren(parent)
	var own Counts
	for _, child := range children {
		if d.isOwnCall(parent, child) {
			own.add(d.fullestCounts(d.callOf(child)))
			if d.accountedFor(child) && !d.standsFor(parent, child) {
				v.Traits |= CallsSeen
			}
		}
	}
	if len(children) > 1 {
		found, seen := d.findSum(parent, children)
		if found {
			v.Traits |= SumOfCalls
		}
		if seen {
			v.Traits |= CallsSeen
		}
	}
	counts := &d.records[parent].Counts
	if !own.Empty() && !d.is(parent, SumOfCalls) && (counts.Prompt > own.Prompt || counts.Output > own.Output && !d.is(parent, InexactOutput)) {
		v.Notes |= usage.CallsMissing
	}
}

// isOwnCall reports whether a child is one that an agent's usage holds, whatever their counts show.
// A call to another model may be a guardrail's or a summarizer's, and proves nothing of the agent's own.
func (d *Decision) isOwnCall(parent, child int32) bool {
	p, c := &d.records[parent], &d.records[child]
	switch {
	case !p.Is(Agent):
		return false
	case p.Is(WrapsClaudeCode):
		return c.Is(ClaudeCode)
	case d.nodes[child].underTool || isEmbedding(p, c):
		return false
	}
	return !p.Is(Priced) || c.Model == 0 || c.Model == p.Model || d.records[d.callOf(child).Copies[0]].Model == p.Model
}

// accountedFor reports whether the cost of a record's call is known, here or somewhere else.
// A copy with no price suppresses nothing.
func (d *Decision) accountedFor(record int32) bool {
	copies := d.callOf(record).Copies
	for _, i := range copies[:min(len(copies), MaxCopies)] {
		if d.is(i, Uncounted) || d.is(i, Priced) && !d.is(i, Repeated) || d.callsSeen(i) {
			return true
		}
		// A name that the catalog lacks, or an agent that repeats its one call, may price the call all the same.
		if d.is(i, Priced) && len(copies) > 1 {
			return true
		}
	}
	return false
}

// leaveOutRollups marks the copies of a call that must not carry a cost, since other calls have it.
func (d *Decision) leaveOutRollups(call *Call) {
	var agents, all bool
	for _, i := range call.Copies {
		agents = agents || d.is(i, Uncounted) && !d.is(i, Agent)
		if !d.callsSeen(i) {
			continue
		}
		// An agent may have the counts and the id of its last call alone. Then a copy elsewhere is that call.
		agents, all = true, all || d.is(i, SumOfCalls)
		for above := i; above != None && d.callOf(above) == call; above = d.Verdicts[above].Above {
			d.nodes[above].leftOut = true
		}
	}
	for _, i := range call.Copies {
		n := &d.nodes[i]
		if n.leftOut = n.leftOut || all || agents && d.is(i, Agent); n.leftOut {
			d.Verdicts[i].Notes |= usage.Rollup
		}
	}
}

// countOneLevelOfUnpricedCalls chooses between a roll-up and its calls where none of those has a price.
// The roll-up counts in their place if it has one, and otherwise they count.
func (d *Decision) countOneLevelOfUnpricedCalls() {
	for child := range int32(len(d.records)) {
		parent := d.Verdicts[child].Above
		if parent == None || d.callOf(parent) == d.callOf(child) || d.nodes[parent].leftOut || d.Verdicts[parent].HasCopyBelow {
			continue
		}
		if d.accountedFor(child) || !d.isOwnCall(parent, child) && !d.is(parent, SumOfCalls) {
			continue
		}
		stays, goes := parent, child
		if !d.anyCopy(d.callOf(parent), Priced) || d.is(parent, Repeated) {
			stays, goes = child, parent
		}
		call := d.callOf(goes)
		for _, i := range call.Copies {
			d.Verdicts[i].HeldBy, d.Verdicts[i].CanCarry = stays, false
		}
		call.Counted = false
	}
}
