//go:build linux

package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// archive writes batches of agent traces as the file exporter does. With no content, it holds
// about as many calls as a gigabyte can.
func archive(n int, w *bufio.Writer, random *rand.Rand) error {
	for range 20 {
		traces := ptrace.NewTraces()
		resource := traces.ResourceSpans().AppendEmpty()
		resource.Resource().Attributes().PutStr("service.name", fmt.Sprint("service-", n%5))
		spans := resource.ScopeSpans().AppendEmpty().Spans()
		for range 20 {
			agentTrace(spans, random)
		}
		text, err := (&ptrace.JSONMarshaler{}).MarshalTraces(traces)
		if err != nil {
			return err
		}
		if _, err := w.Write(append(text, '\n')); err != nil {
			return err
		}
	}
	return nil
}

// agentTrace adds five calls with merged write totals, two tool spans, and a roll-up that knows the split.
func agentTrace(spans ptrace.SpanSlice, random *rand.Rand) {
	trace := pcommon.TraceID(binary.BigEndian.AppendUint64(make([]byte, 8), random.Uint64()))
	at, model := someTime(random), models[random.IntN(len(models))]
	add := func(id, parent byte, operation string, read, write, calls int64) pcommon.Map {
		span := spans.AppendEmpty()
		span.SetTraceID(trace)
		span.SetSpanID(pcommon.SpanID{id})
		span.SetParentSpanID(pcommon.SpanID{parent})
		span.SetName(operation)
		span.SetStartTimestamp(pcommon.NewTimestampFromTime(at.Add(time.Duration(id) * time.Second)))
		span.SetEndTimestamp(span.StartTimestamp() + 1e9)
		m := span.Attributes()
		if m.PutStr("gen_ai.operation.name", operation); calls > 0 {
			m.PutStr("gen_ai.provider.name", "anthropic")
			m.PutStr("gen_ai.request.model", model)
			m.PutInt("gen_ai.usage.input_tokens", 10*calls+read+write)
			m.PutInt("gen_ai.usage.output_tokens", 300*calls)
			m.PutInt("gen_ai.usage.cache_read.input_tokens", read)
			m.PutInt("gen_ai.usage.cache_write.input_tokens", write)
		}
		return m
	}
	var reads, writes int64
	for id := range byte(5) {
		write := 100 + random.Int64N(5000)
		add(id+2, 1, "chat", writes, write, 1).PutStr("gen_ai.response.id", fmt.Sprintf("msg_%024x", random.Uint64()))
		reads, writes = reads+writes, writes+write
	}
	add(7, 1, "execute_tool", 0, 0, 0)
	add(8, 1, "execute_tool", 0, 0, 0)
	add(1, 0, "invoke_agent", reads, writes, 5).PutInt("anthropic.usage.cache_creation.ephemeral_1h_input_tokens", writes)
}

// bill returns a cost report of Anthropic's for the days of the history. Its amounts differ from the calls',
// so that there is a gap to explain.
func bill(random *rand.Rand) []byte {
	var buckets []string
	for day := range days {
		var results []string
		for _, model := range models {
			for _, tokens := range []string{"uncached_input_tokens", "cache_read_input_tokens", "cache_creation.ephemeral_1h_input_tokens", "output_tokens"} {
				results = append(results, fmt.Sprintf(`{"model":%q,"service_tier":"standard","currency":"USD","cost_type":"tokens","token_type":%q,"amount":"%d"}`,
					model, tokens, 1+random.IntN(10_000)))
			}
		}
		buckets = append(buckets, fmt.Sprintf(`{"starting_at":%q,"ending_at":%q,"results":[%s]}`,
			start.AddDate(0, 0, day).Format(time.RFC3339), start.AddDate(0, 0, day+1).Format(time.RFC3339), strings.Join(results, ",")))
	}
	return fmt.Appendf(nil, `{"data":[%s],"has_more":false}`, strings.Join(buckets, ","))
}
