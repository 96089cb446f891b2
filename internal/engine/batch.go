package engine

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/memory"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Batch holds the records of one batch, between reading and writing. It is for one goroutine.
type Batch struct {
	memory.Batch
	// Observe, if set, is called with every record that is read, and its index in Items or -1.
	// It may change the item.
	Observe func(source *Source, reading *dialect.Reading, item int)
	// OnCosted, if set, gets each record that an earlier pass costed, and nothing is priced or added to Items.
	// Its arguments are valid until it returns.
	OnCosted func(source *Source, item *once.Item)
	// Corrected is the number of token attributes that writing has set right.
	Corrected int
	// UnknownKeys are the keys with a count that was not understood, once for each record that has one.
	UnknownKeys []string

	engine  *Engine
	reader  *dialect.Reader
	writer  *attrs.Writer
	targets []target      // one for each item
	run     []toPrice     // one for each of the last items, which are not priced yet
	others  []pcommon.Map // the attributes of each of Others
	bare    []bareSpan
	stated  []attrs.Stated
	source  Source
	costed  once.Item             // what OnCosted is given
	alike   map[once.Key]once.Key // how often each record without a span id has stood in the message at hand
}

// target is the record that an item came from.
type target struct {
	attrs.Target
	hasSpanID bool
}

// What idle batches may hold on to. The Collector's usual batch has up to 8,192 records.
const (
	maxIdleBatches = 16
	maxIdleItems   = 1 << 14 // over all of them
)

// NewBatch returns an empty batch with the prices in force. Release it after use.
func (e *Engine) NewBatch() *Batch {
	var b *Batch
	select {
	case b = <-e.idle:
		e.idleItems.Add(-b.weight())
	default:
		b = &Batch{engine: e, reader: dialect.NewReader(e.table), writer: attrs.NewWriter(e.backends, e.config.Breakdown)}
	}
	if catalog := e.Catalog(); b.Pricer == nil || b.Pricer.Catalog() != catalog {
		b.Pricer = pricing.NewPricer(catalog)
	}
	return b
}

// weight is the batch's memory, in items.
func (b *Batch) weight() int64 { return int64(cap(b.Items) + cap(b.Gains) + cap(b.Others)/16) }

// Release gives the batch's memory back for reuse.
func (b *Batch) Release() {
	e := b.engine
	if e.idleItems.Add(b.weight()) > maxIdleItems {
		e.idleItems.Add(-b.weight())
		b.Batch, b.targets, b.others, b.stated = memory.Batch{Pricer: b.Pricer}, nil, nil, nil
	}
	clear(b.Items)
	clear(b.Marks)
	clear(b.targets)
	clear(b.others)
	clear(b.Gains)
	b.Items, b.Marks, b.Others, b.Gains = b.Items[:0], b.Marks[:0], b.Others[:0], b.Gains[:0]
	b.targets, b.others, b.stated = b.targets[:0], b.others[:0], b.stated[:0]
	b.reader.Release()
	b.OnCosted, b.costed = nil, once.Item{}
	b.Observe, b.Corrected, b.UnknownKeys, b.bare, b.source = nil, 0, nil, nil, Source{}
	select {
	case e.idle <- b:
	default:
		e.idleItems.Add(-b.weight())
	}
}

// Finish counts the batch's calls once with those that are remembered, and writes every outcome.
func (b *Batch) Finish(remembered *memory.Memory) {
	remembered.Settle(&b.Batch)
	for start := 0; start < len(b.Items); start += runLen {
		b.Write(start, min(start+runLen, len(b.Items)))
	}
	for i := range b.Items {
		if b.Marks[i].WantsSubtree {
			addSubtree(b.targets[i].Attributes, b.Items[i].Subtree)
		}
	}
	for i := range b.Gains {
		gain := &b.Gains[i]
		if gain.Status != usage.NoStatus {
			b.writer.Write(attrs.Change{Target: &attrs.Target{Attributes: b.others[gain.Other]}, Item: &gain.Item})
		}
		addSubtree(b.others[gain.Other], gain.Subtree)
	}
}

// addSubtree leaves the totals of an earlier pass if that saw more calls, which may never come here.
func addSubtree(attributes pcommon.Map, total once.Subtree) {
	if total.Calls > 0 && total.Calls >= attrs.ReadSubtree(attributes).Calls {
		attrs.WriteSubtree(attributes, total)
	}
}

// Write puts the outcomes of the items from start up to end on their records.
func (b *Batch) Write(start, end int) {
	changes := make([]attrs.Change, 0, runLen)
	for i := start; i < end; i++ {
		item, t := &b.Items[i], &b.targets[i]
		if b.Marks[i].Untouched {
			b.writer.Keep(t.Attributes, item)
			continue
		}
		if b.Marks[i].Merged && !t.hasSpanID {
			t.Record = item.Key
		}
		changes = append(changes, attrs.Change{Target: &t.Target, Item: item})
	}
	b.Corrected += b.writer.Write(changes...)
}
