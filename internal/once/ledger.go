package once

import "sync"

// MaxDepth is how many spans may stand between two that are linked, and how many
// records with usage may stand one above the other.
const MaxDepth = 256

// Ledger remembers the latest records, in memory of a fixed size. Goroutines may share it.
type Ledger struct {
	mu      sync.Mutex
	nodes   ring[node]     // records, by their key
	traces  ring[struct{}] // those with a record
	edges   ring[Key]      // their other spans, to the parent
	aside   ring[Span]     // the spans of all other traces, by their trace
	waiting ring[ref]      // spans not seen yet, to each node that has climbed as far as them
	ids     ring[ref]      // response and request ids, to the latest node with them
	batch   uint32
	touched uint32 // keeps the compiler from dropping a prefetch

	// The state of one batch, kept for its memory.
	refs     []ref  // of each record
	fresh    []int  // the records that need a verdict
	links    []link // the links that this batch made
	released []ref
	arrived  []Span
}

// node is what is remembered of a record. Nodes form two structures: a forest, in which up is
// the nearest ancestor with usage, and groups of copies, in which the newest is the root.
type node struct {
	counts   Counts
	below    Counts // the sum over its children
	model    uint32
	self     ref
	up       ref
	group    ref    // towards the root, or 0 at it
	batch    uint32 // the last one that had it
	best     uint32 // at a root, during a batch: 1 + the index of its best record
	climbed  uint16 // spans without usage between it and where it waits
	traits   Traits
	children uint8 // up to 2
	verdict  Verdict
}

// What the ledger finds out about a node.
const (
	rollup   Traits = firstStateTrait << iota // it repeats the usage below it
	part                                      // its usage is in that of the node above it
	named                                     // it has its model from a priced copy below it
	covered                                   // a roll-up with something priced below it
	paired                                    // it has a copy among its children
	paid                                      // at a root: a priced record stands for the group
	held                                      // at a root: an unpriced one does
	inRollup                                  // at a root: a member is a part
	summed                                    // at a root: the calls below a member stand for the group
	judged                                    // its verdict was given in an earlier batch
)

func (n *node) is(traits Traits) bool { return n.traits&traits != 0 }

// NewLedger returns a ledger that remembers at least this many records and other spans.
func NewLedger(records, spans int) *Ledger {
	byKey, byTrace := newIndex(max(2*records, spans), 4), newIndex(max(records, spans), 2)
	return &Ledger{
		nodes: newRing[node](records, byKey, 0), edges: newRing[Key](spans, byKey, 1),
		waiting: newRing[ref](records, byKey, 2), ids: newRing[ref](2*records, byKey, 3),
		traces: newRing[struct{}](records, byTrace, 0), aside: newRing[Span](spans, byTrace, 1),
	}
}

// Settle gives each record of a batch its verdict.
func (l *Ledger) Settle(records []Record, edges []Edge) {
	if len(records)+len(edges) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	// A batch that the ledger cannot hold is settled in equal parts.
	parts := max((len(records)-1)/len(l.nodes.entries), (len(edges)-1)/len(l.edges.entries)) + 1
	for i := range parts {
		l.settle(records[i*len(records)/parts:(i+1)*len(records)/parts], edges[i*len(edges)/parts:(i+1)*len(edges)/parts])
	}
}

func (l *Ledger) settle(records []Record, edges []Edge) {
	l.batch++
	l.refs, l.fresh, l.links = l.refs[:0], l.fresh[:0], l.links[:0]
	l.prefetch(records, edges)
	for i := range records {
		l.admit(&records[i], i)
	}
	l.connect(records, edges)
	l.findRollups()
	l.findCopies(records)
	l.judge(records)
}

// prefetch visits the buckets that a batch will need. The tables are larger than the CPU's cache,
// and in loops this tight the waits for memory overlap.
func (l *Ledger) prefetch(records []Record, edges []Edge) {
	var sum uint32
	for i := range records {
		r := &records[i]
		sum += l.nodes.touch(r.Key) + l.nodes.touch(r.Parent) + l.ids.touch(r.IDs[0]) + l.ids.touch(r.IDs[1]) + l.traces.touch(r.Trace)
	}
	for i := range edges {
		if trace := edges[i].Trace; i == 0 || trace != edges[i-1].Trace {
			sum += l.traces.touch(trace)
		}
	}
	l.touched = sum
}

// admit finds the node of a record that is delivered again, or makes a new one.
func (l *Ledger) admit(r *Record, index int) {
	key := r.Key
	at := l.nodes.find(key)
	// Two anonymous records that look alike in one batch are two records.
	if n := l.nodes.at(at); n != nil && r.Traits&Anonymous != 0 && n.batch == l.batch {
		key++
		at = l.nodes.find(key)
	}
	switch n := l.nodes.at(at); {
	case n == nil || r.Key == 0:
		n = l.nodes.put(key)
		at = l.nodes.last
		*n = node{counts: r.Counts, model: r.Model, self: at, traits: r.Traits, batch: l.batch}
		l.fresh = append(l.fresh, index)
	case r.Traits&(Priced|Witness) == Priced && !n.is(Priced|Witness) && (n.verdict != Duplicate || !n.is(judged)):
		// It has become priceable, and another copy may have been priced meanwhile.
		n.traits, n.batch = n.traits|Priced, l.batch
		l.fresh = append(l.fresh, index)
	default:
		r.Verdict, n.batch = n.verdict, l.batch
	}
	l.refs = append(l.refs, at)
}
