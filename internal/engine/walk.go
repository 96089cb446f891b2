package engine

import (
	"cmp"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/memory"
	"github.com/cacheusage/cacheusage/internal/once"
)

func (b *Batch) enterScope(resource pcommon.Resource, scope pcommon.InstrumentationScope) *Source {
	b.source = Source{Resource: resource.Attributes(), Scope: scope.Name()}
	return &b.source
}

// nanos reads a timestamp. One that is out of range is as good as none.
func nanos(t pcommon.Timestamp) int64 {
	const latest = 1 << 62 // in the year 2116
	if t > latest {
		return 0
	}
	return int64(t)
}

// ReadTraces adds the spans to the batch.
func (b *Batch) ReadTraces(traces ptrace.Traces) {
	var traceID pcommon.TraceID
	var trace once.Key
	b.alike = nil
	for _, rs := range traces.ResourceSpans().All() {
		for _, ss := range rs.ScopeSpans().All() {
			s, hasUsage := b.enterScope(rs.Resource(), ss.Scope()), false
			for _, span := range ss.Spans().All() {
				if id := span.TraceID(); id != traceID {
					traceID, trace = id, once.TraceKey(id)
				}
				s.Trace, s.Key, s.Parent = trace, trace.Span(span.SpanID()), trace.Span(span.ParentSpanID())
				kind := dialect.Unsaid
				// In one scope a call mostly follows a call, and then the sieve would only cost time.
				if hasUsage || b.engine.table.MayMatter(span.Attributes()) || span.Events().Len() > 0 || b.Observe != nil {
					s.Attributes, s.Name = span.Attributes(), span.Name()
					s.Events, s.NumEvents, s.Dropped = span.Events(), span.Events().Len(), span.DroppedEventsCount() > 0
					s.End = nanos(span.EndTimestamp())
					s.Start = cmp.Or(nanos(span.StartTimestamp()), s.End)
					kind, hasUsage = b.add(s)
				}
				if !hasUsage && s.Key != 0 {
					b.Others, b.others = append(b.Others, memory.Other{Span: s.Span(kind), WantsSubtree: s.WantsSubtree(kind)}), append(b.others, span.Attributes())
				}
			}
		}
	}
	b.priceRun()
}

// ReadLogs adds the log records to the batch.
func (b *Batch) ReadLogs(logs plog.Logs) {
	b.alike = nil
	for _, rl := range logs.ResourceLogs().All() {
		for _, sl := range rl.ScopeLogs().All() {
			s := b.enterScope(rl.Resource(), sl.Scope())
			for _, record := range sl.LogRecords().All() {
				s.Body, s.HasBody = record.Body(), b.engine.table.BodyMayMatter(record.Body())
				if s.HasBody || b.engine.table.MayMatter(record.Attributes()) {
					s.Attributes, s.Name, s.IsLog = record.Attributes(), record.EventName(), true
					s.Start = cmp.Or(nanos(record.Timestamp()), nanos(record.ObservedTimestamp()))
					s.End, s.Trace = s.Start, once.TraceKey(record.TraceID())
					s.Within = s.Trace.Span(record.SpanID())
					b.add(s)
				}
			}
		}
	}
	b.priceRun()
}

// Read adds a record that is in no message. It needs a key, and may be changed for the next once Read returns.
func (b *Batch) Read(s *Source) {
	b.add(s)
	b.priceRun()
}

// add reads a record, and adds an item if it has usage.
func (b *Batch) add(s *Source) (kind dialect.Kind, hasUsage bool) {
	if s.Emitter == nil {
		s.Emitter = dialect.ForScope(s.Scope, s.Resource)
	}
	if b.OnCosted != nil {
		return dialect.Unsaid, b.passCosted(s)
	}
	reading, item := b.reader.Read(&s.Record), -1
	if hasUsage = b.addItem(s, reading); hasUsage {
		item = len(b.Items) - 1
	}
	if reading.RanModel && s.Key != 0 && b.Observe == nil && (reading.Kind == dialect.Call || s.WantsSubtree(reading.Kind)) {
		b.bare = append(b.bare, bareSpan{s.Scope, len(b.Others)})
	}
	if len(b.run) == runLen || b.Observe != nil {
		b.priceRun()
	}
	if b.Observe != nil {
		b.Observe(s, reading, item)
	}
	return reading.Kind, hasUsage
}
