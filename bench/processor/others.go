package main

import (
	"fmt"
	"math/rand/v2"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

func otherSpans() {
	ours, others := newProcessor(nil), batch(512, otherSpan)
	alone := batch(512, func(n int, span ptrace.Span, random *rand.Rand) {
		otherSpan(n, span, random)
		span.SetTraceID(stampedTrace(n))
	})
	// A root span links nothing, so nothing of it is remembered.
	roots := batch(512, func(n int, span ptrace.Span, random *rand.Rand) {
		otherSpan(n, span, random)
		span.SetParentSpanID(pcommon.SpanID{})
	})
	ns := race(onSpans(others, scanOnly), onSpans(others, ours), onSpans(alone, ours), onSpans(roots, ours), afterCalls(others, ours))
	slower("Other spans in traces with no call, beside one scan", ns[1], ns[0], 2)
	slower("  each in a trace of its own", ns[2], ns[0], 0)
	slower("  with no parent to remember", ns[3], ns[0], 0)
	slower("Other spans in traces with a call, beside one scan", ns[4], ns[0], 4)
	objects, _ := allocated(onSpans(others, ours))
	show("Allocations for 512 other spans, processorhelper's among them", fmt.Sprintf("%.0f", objects*512), "")
}

// afterCalls returns the side whose traces each have a call below one of their spans. The calls come just
// before, and are not timed.
func afterCalls(others []byte, process func(ptrace.Traces)) side {
	calls := batch(512, callWithAttributes)
	return func() (func(), int) {
		before, traces := decodeTraces(calls), decodeTraces(others)
		for i, span := range spansOf(before).All() {
			span.SetTraceID(spansOf(traces).At(i).TraceID())
			span.SetParentSpanID(spansOf(traces).At(i).SpanID())
			span.SetSpanID(spanID(uint64(i + 2)))
		}
		n := 0
		spansOf(before).RemoveIf(func(ptrace.Span) bool { n++; return n%8 != 0 })
		process(before)
		return func() { process(traces) }, traces.SpanCount()
	}
}
