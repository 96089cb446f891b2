package main

import (
	"math/rand/v2"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// counting measures what relatives add to a call. Each side has a processor of its own.
func counting() {
	calls := batch(512, callWithAttributes)
	ns := race(onSpans(calls, newProcessor(nil)), pairs(calls, newProcessor(nil), asWrapper), pairs(calls, newProcessor(nil), asTwin), pairs(calls, newProcessor(nil), withoutSplit))
	for i, name := range []string{"a copy", "a twin", "a correction"} {
		slower("Each record of a call with "+name+", beside a lone call", ns[i+1], ns[0], 1.5)
	}

	const large = 196 * 512 // whole batches
	ns = race(runs(calls, newProcessor(nil), 8, false), runs(calls, newProcessor(nil), large, false), runs(calls, newProcessor(nil), large, true))
	slower("A call in one trace of 100,000, beside one in small traces", ns[1], ns[0], 2)
	slower("  with its agent first", ns[2], ns[0], 2)
}

// pairs returns the side that sends a copy of each call, and then the calls in the next batch.
func pairs(encoded []byte, process func(ptrace.Traces), change func(first, second ptrace.Span)) side {
	return func() (func(), int) {
		first, second := ptrace.NewTraces(), decodeTraces(encoded)
		second.CopyTo(first)
		first.ResourceSpans().At(0).ScopeSpans().At(0).Scope().SetName("gateway")
		for i, span := range spansOf(first).All() {
			span.SetSpanID(spanID(uint64(i + 2)))
			change(span, spansOf(second).At(i))
		}
		return func() {
			process(first)
			process(second)
		}, 2 * second.SpanCount()
	}
}

func asWrapper(first, second ptrace.Span) { first.SetParentSpanID(second.SpanID()) }

func asTwin(first, _ ptrace.Span) { first.Attributes().Remove("gen_ai.response.id") }

func withoutSplit(first, _ ptrace.Span) {
	first.Attributes().Remove("anthropic.usage.cache_creation.ephemeral_5m_input_tokens")
	first.Attributes().Remove("anthropic.usage.cache_creation.ephemeral_1h_input_tokens")
}

// runs returns the side that sends agents' runs of this many calls, in batches of 512. Each agent's
// span repeats its calls' usage, and comes after them or before.
func runs(encoded []byte, process func(ptrace.Traces), size int, agentFirst bool) side {
	random := rand.New(rand.NewPCG(2, uint64(size)))
	return func() (func(), int) {
		var batches []ptrace.Traces
		agents := decodeTraces(encoded)
		spansOf(agents).RemoveIf(func(ptrace.Span) bool { return true })
		var agent ptrace.Span
		n := 0
		for n < max(size, 8192) {
			traces := decodeTraces(encoded)
			for _, span := range spansOf(traces).All() {
				if n%size == 0 {
					agent = newAgent(spansOf(agents).AppendEmpty(), span)
				}
				span.SetTraceID(agent.TraceID())
				span.SetSpanID(spanID(random.Uint64()))
				span.SetParentSpanID(agent.SpanID())
				for _, key := range []string{"gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"} {
					total, _ := agent.Attributes().Get(key)
					part, _ := span.Attributes().Get(key)
					total.SetInt(total.Int() + part.Int())
				}
				n++
			}
			batches = append(batches, traces)
		}
		if batches = append(batches, agents); agentFirst {
			slices.Reverse(batches)
		}
		return func() {
			for _, traces := range batches {
				process(traces)
			}
		}, n
	}
}

func newAgent(agent, firstCall ptrace.Span) ptrace.Span {
	agent.SetTraceID(firstCall.TraceID())
	agent.SetSpanID(spanID(1))
	agent.SetStartTimestamp(firstCall.StartTimestamp())
	model, _ := firstCall.Attributes().Get("gen_ai.request.model")
	putStrings(agent.Attributes(), "gen_ai.operation.name", "invoke_agent", "gen_ai.request.model", model.Str())
	agent.Attributes().PutInt("gen_ai.usage.input_tokens", 0)
	agent.Attributes().PutInt("gen_ai.usage.output_tokens", 0)
	return agent
}
