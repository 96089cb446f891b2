package history

import (
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/transcript"
	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/packed"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// record is an entry as a worker has read it, with what the history keeps beside it.
type record struct {
	entry
	fact             once.Record
	before           summary
	profile, numbers extent // the halves of its packed result
	labelText        extent
	correction       *pricing.Result
}

type labeledSpan struct {
	span
	labelText extent
}

type labeledGap struct {
	gap
	labelText extent
}

// observe keeps what a history needs of each span and log record that the engine reads.
func (b *blockReader) observe(s *engine.Source, reading *dialect.Reading, item int) {
	b.keys.add(s, b.options.Attributes)
	if s.WantsSubtree(reading.Kind) && !b.options.Report {
		b.subtreeRoots = append(b.subtreeRoots, subtreeRoot{key: s.Key, line: uint32(b.line), stored: attrs.ReadSubtree(s.Attributes)})
	}
	switch {
	case item >= 0:
		b.addRecord(s, reading, &b.batch.Items[item])
	case b.signal == archive.Transcript && s.Name == transcript.Compaction:
		b.addGap(Compaction, s.Key, s)
	case b.signal != archive.Transcript && s.Key != 0:
		b.addSpan(s, reading)
	}
}

func (b *blockReader) addLabels(s *engine.Source, conversation string, unknownKeys []string) extent {
	return b.extend(b.appendLabels(b.bytes, s, conversation, unknownKeys))
}

func (b *blockReader) addGap(kind Gap, key once.Key, s *engine.Source) {
	b.gaps = append(b.gaps, labeledGap{gap{Gap: kind, key: key, parent: s.Parent, start: s.Start}, b.addLabels(s, s.Conversation(), nil)})
}

// addSpan keeps the place of a span without usage, and its labels if the calls below it can use them.
func (b *blockReader) addSpan(s *engine.Source, reading *dialect.Reading) {
	other := labeledSpan{span: span{Span: s.Span(reading.Kind), kind: reading.Kind}}
	if b.options.Report {
		if conversation := s.Conversation(); b.passesOnLabels(s, conversation) {
			other.labelText = b.addLabels(s, conversation, nil)
		}
		if reading.RanModel {
			b.addGap(NoUsage, s.Key, s)
		}
	}
	b.spans = append(b.spans, other)
}

// addRecord takes what settling and reports need from a record that has just been read.
func (b *blockReader) addRecord(s *engine.Source, reading *dialect.Reading, item *once.Item) {
	b.records = append(b.records, record{entry: entry{start: s.Start, signal: b.signal, kind: reading.Kind, codingAgent: reading.CodingAgent}})
	rec := &b.records[len(b.records)-1]
	rec.millis = uint32(min(max(s.End-s.Start, 0)/1e6, 1<<32-1))
	rec.line = uint32(b.line)
	if stored := reading.Stored; stored != nil && !b.options.Report {
		rec.before = summarize(&stored.Outcome, &stored.Cost, b.engine.Config().Breakdown)
		if needsOtherConfig(&stored.Result, &item.Result, b.options.DropOverrides) {
			item.Result, item.Traits = stored.Result, item.Traits|once.Kept
			item.DescribeCall()
		}
	}
	rec.fact, rec.status, rec.kept = item.Record, once.StatusOf(&item.Cost), item.Is(once.Kept) && item.Is(once.WasPriced)
	rec.splitAssumed = isSplitAssumed(&item.Result)
	if rec.isCorrection = item.Correction != nil; rec.isCorrection {
		rec.correction = &pricing.Result{Cost: item.Correction.Difference}
	}
	profile, numbers := packed.Append(b.bytes, make([]byte, 0, 128), &item.Result)
	rec.profile = b.extend(profile)
	rec.numbers = b.extend(append(b.bytes, numbers...))
	if b.options.Report {
		b.label(rec, s, reading)
	}
	switch {
	case b.signal == archive.Logs && b.options.Report:
		rec.fact.Parent = s.Within // a log record may repeat the span that it was written in
	case b.signal == archive.Logs:
		for i, id := range rec.fact.IDs {
			rec.fact.IDs[i] = id.Apart() // traces and logs are counted apart
		}
	}
	rec.settledIfAlone = b.signal == archive.Transcript && rec.fact.CountsAlone() && !rec.fact.Is(once.Agent)
}
