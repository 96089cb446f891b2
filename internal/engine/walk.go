package engine

import (
	"cmp"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
)

func (b *Batch) enterScope(resource pcommon.Resource, scope pcommon.InstrumentationScope) *Source {
	b.source = Source{Resource: resource.Attributes(), Scope: scope.Name()}
	return &b.source
}

// nanos reads a timestamp. One that is out of range is as good as none.
func nanos(t pcommon.Timestamp) int64 { return max(int64(t), 0) }

// ReadTraces adds the spans to the batch.
func (b *Batch) ReadTraces(traces ptrace.Traces) {
	var traceID pcommon.TraceID
	var trace once.Key
	table := b.engine.table
	for _, rs := range traces.ResourceSpans().All() {
		for _, ss := range rs.ScopeSpans().All() {
			s := b.enterScope(rs.Resource(), ss.Scope())
			item := -1
			for _, span := range ss.Spans().All() {
				if id := span.TraceID(); id != traceID {
					traceID, trace = id, once.TraceKey(id)
				}
				key, parent := trace.Span(span.SpanID()), trace.Span(span.ParentSpanID())
				// In one scope a call mostly follows a call, and then the sieve would only cost time.
				if item >= 0 || table.MayHoldUsage(span.Attributes()) || span.Events().Len() > 0 || b.Observe != nil {
					s.Attributes, s.Name, s.Trace, s.Key, s.Parent = span.Attributes(), span.Name(), trace, key, parent
					s.Events, s.NumEvents, s.Dropped = span.Events(), span.Events().Len(), span.DroppedEventsCount() > 0
					s.End = nanos(span.EndTimestamp())
					s.Start = cmp.Or(nanos(span.StartTimestamp()), s.End)
					item = b.add(s)
				}
				if item < 0 && key != 0 && parent != 0 {
					b.Edges = append(b.Edges, once.Edge{Trace: trace, Span: once.Span{Key: key, Parent: parent}})
				}
			}
		}
	}
}

// ReadLogs adds the log records to the batch.
func (b *Batch) ReadLogs(logs plog.Logs) {
	for _, rl := range logs.ResourceLogs().All() {
		for _, sl := range rl.ScopeLogs().All() {
			s := b.enterScope(rl.Resource(), sl.Scope())
			for _, record := range sl.LogRecords().All() {
				if b.engine.table.MayHoldUsage(record.Attributes()) {
					s.Attributes, s.Name = record.Attributes(), record.EventName()
					s.Start = cmp.Or(nanos(record.Timestamp()), nanos(record.ObservedTimestamp()))
					s.End, s.Trace = s.Start, once.TraceKey(record.TraceID())
					s.Within = s.Trace.Span(record.SpanID())
					b.add(s)
				}
			}
		}
	}
}

// add reads a record, and returns its index in Items, or -1 if it has no usage.
func (b *Batch) add(s *Source) int {
	promising := b.reader.Scan(s.Attributes) || s.NumEvents > 0
	if !promising && b.Observe == nil {
		return -1
	}
	if s.Emitter == nil {
		s.Emitter = dialect.ForScope(s.Scope, s.Resource)
	}
	item := -1
	if !promising {
		b.reader.ReadFacts(&s.Record)
	} else if b.read(s) {
		item = len(b.Items) - 1
	}
	if b.Observe != nil {
		b.Observe(s, item)
	}
	return item
}

// Reader returns the reader, which during Observe holds what it found in the record.
func (b *Batch) Reader() *dialect.Reader { return b.reader }
