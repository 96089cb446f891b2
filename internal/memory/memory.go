// Package memory remembers recent records, so that each batch can be counted once with them and no
// record has to wait. It hands package once the records that bear on a new one, and gives the new
// one the difference between that decision and what has already left.
package memory

import (
	"maps"
	"sync"
	"time"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// Memory holds the latest records of one pipeline. Goroutines may share it.
type Memory struct {
	mu      sync.Mutex
	limit   int
	records log[entry]
	spans   log[span] // those without usage, in traces that have a record
	aside   log[span] // those of all other traces, which may yet get one
	crowds  map[position]*crowd
	scopes  scopeMarks
	// forgotten counts the entries that went before MinStay was over.
	forgotten Forgotten

	// The work in hand.
	batch   *Batch
	now     time.Time
	arrived position // of the batch's first new entry
	items   []int32  // for each entry from there on, its index in the batch, or once.None once it is settled
	seeds   []seed
	// spansAgain holds the indexes in Batch.Others of the spans that have come before.
	spansAgain []int
	related    related
	last       climb // the last climb from a parent, which its next child would repeat
	toVisit    []*bucket
	touched    uint32
}

// MinStay is how long a record should be remembered. Few agents run for longer.
const MinStay = time.Hour

// Forgotten counts what a full memory let go before MinStay was over.
type Forgotten struct{ Records, Spans int64 }

// New returns an empty memory that grows to at most this many bytes.
func New(limit int) *Memory {
	m := &Memory{limit: limit, crowds: map[position]*crowd{}, scopes: scopeMarks{given: map[uint32]uint32{}}}
	// Each log has a share of its own, so that other spans can never push out the calls.
	m.records.init(limit/100*85, numSlots, 4, usualNumbers, m.postAgain)
	m.spans.init(limit/100*12, 2, 1, 0, m.postSpan)
	m.aside.init(limit/100*3, 1, 1, 0, m.postAside)
	return m
}

// Usage returns the bytes in use, and what has been forgotten early.
func (m *Memory) Usage() (bytes int, early Forgotten) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.records.bytes() + m.spans.bytes() + m.aside.bytes(), m.forgotten
}

// Batch is the records and other spans that arrive together.
type Batch struct {
	// Items come with the outcome of any earlier pass, and Settle gives them their own.
	Items []once.Item
	// Marks has one entry for each item.
	Marks []Marks
	// Others are the spans without usage.
	Others []Other
	// Gains is set by Settle. It holds the outcomes of the few other spans that get one.
	Gains  []Gain
	Pricer *pricing.Pricer

	packs []byte // each item's profile and numbers, one after the other
}

// Marks are what a batch says of an item besides its record.
type Marks struct {
	// WantsSubtree is set for an agent's span or a root.
	WantsSubtree bool
	// Untouched is set by Settle if the outcome of the earlier pass stands as it is.
	Untouched bool
	// Merged is set by Settle if the item's call has facts from other copies.
	Merged bool

	again            bool // it was delivered before
	at               position
	replaces         position // an earlier delivery of it, with other facts
	start, half, end int      // in packs
}

// Other is a span without usage.
type Other struct {
	once.Span
	WantsSubtree bool
}

// Gain is the outcome of a span without usage: a subtree's totals, or a correction if it linked two
// records that had both been priced.
type Gain struct {
	Other int // its index in Batch.Others
	once.Item
}

// Settle counts a batch once with all that is remembered.
func (m *Memory) Settle(b *Batch) {
	if len(b.Items)+len(b.Others) == 0 {
		return
	}
	b.pack()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.begin(b)
	m.admit()
	m.decideSeeds()
	m.settleTheRest()
	m.addSubtrees()
	m.finish()
}

// pack needs no lock, so goroutines do it side by side.
func (b *Batch) pack() {
	b.packs = b.packs[:0]
	numbers := make([]byte, 0, 256)
	for i := range b.Items {
		marks := &b.Marks[i]
		marks.start = len(b.packs)
		b.packs, numbers = pack(b.packs, numbers[:0], &b.Items[i])
		marks.half, b.packs = len(b.packs), append(b.packs, numbers...)
		marks.end = len(b.packs)
	}
}

func (m *Memory) begin(b *Batch) {
	if m.records.prepare(len(b.Items)) {
		m.forgetCrowds()
	}
	m.batch, m.now, m.arrived, m.last = b, time.Now(), m.records.end, climb{}
	m.items, m.seeds, m.spansAgain, b.Gains = m.items[:0], m.seeds[:0], nil, b.Gains[:0]
}

func (m *Memory) finish() {
	recent, first := m.now.Add(-MinStay), m.records.first
	m.forgotten.Records += int64(m.records.forget(recent))
	m.forgotten.Spans += int64(m.spans.forget(recent))
	m.aside.forget(recent)
	if first != m.records.first {
		maps.DeleteFunc(m.crowds, func(at position, _ *crowd) bool { return at < m.records.first })
	}
	// What one very large batch or trace needed is not kept.
	const usual = 1 << 14
	if cap(m.items) > usual || cap(m.seeds) > usual || cap(m.related.members) > usual {
		m.items, m.seeds, m.related = nil, nil, related{}
	}
	m.batch = nil
}

// arriving returns the item of an entry that came with this batch and is not settled yet, or nil.
func (m *Memory) arriving(at position) *once.Item {
	if m.batch == nil || at < m.arrived || int(at-m.arrived) >= len(m.items) || m.items[at-m.arrived] == once.None {
		return nil
	}
	return &m.batch.Items[m.items[at-m.arrived]]
}

// marksOf returns the marks of an entry that is arriving.
func (m *Memory) marksOf(at position) *Marks { return &m.batch.Marks[m.items[at-m.arrived]] }
