package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/bench/internal/prose"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

var at = time.Date(2026, 12, 28, 12, 0, 0, 0, time.UTC)

// stamp stands in every trace id and response id of an encoded batch, and fresh replaces it.
const stamp = "@@stamp@"

var stamps atomic.Uint64

// fresh returns an encoded batch with ids that no earlier one had.
func fresh(encoded []byte) []byte {
	return bytes.ReplaceAll(encoded, []byte(stamp), fmt.Appendf(nil, "%08x", stamps.Add(1)))
}

func stampedTrace(n int) pcommon.TraceID {
	return pcommon.TraceID(binary.BigEndian.AppendUint64([]byte(stamp), uint64(n)))
}

// models returns thirty models with flat rates by TTL, which the OTTL recipes can price too.
func models() (rows []pricing.Model) {
	for _, row := range pricing.Embedded().File().Models {
		if n := len(rows); n > 0 && rows[n-1].ID == row.ID && rows[n-1].Provider == row.Provider {
			rows = rows[:n-1]
		}
		if row.Provider == "anthropic" && row.Long == nil && row.Rates["cache_write_1h"] != nil {
			rows = append(rows, row)
		}
	}
	for i := 0; len(rows) < 30; i++ {
		dated := rows[i]
		dated.ID = strings.TrimSuffix(dated.ID, "-latest") + "-20260101"
		rows = append(rows, dated)
	}
	return rows[:30]
}

// spanMaker fills in the nth span of a batch.
type spanMaker func(n int, span ptrace.Span, random *rand.Rand)

// batch returns an encoded batch in which eight spans share a trace and a parent.
func batch(size int, fill spanMaker) []byte {
	return batchIn("com.anthropic.sdk.typescript", size, fill)
}

func batchIn(scopeName string, size int, fill spanMaker) []byte {
	traces, random := ptrace.NewTraces(), rand.New(rand.NewPCG(*seed, uint64(size)))
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", "app")
	scope := resource.ScopeSpans().AppendEmpty()
	scope.Scope().SetName(scopeName)
	for n := range size {
		span := scope.Spans().AppendEmpty()
		span.SetTraceID(stampedTrace(n / 8))
		span.SetSpanID(spanID(random.Uint64()))
		span.SetParentSpanID(pcommon.SpanID{1})
		span.SetStartTimestamp(pcommon.NewTimestampFromTime(at))
		span.SetEndTimestamp(pcommon.NewTimestampFromTime(at.Add(time.Second)))
		fill(n, span, random)
	}
	return must((&ptrace.ProtoMarshaler{}).MarshalTraces(traces))
}

func putStrings(m pcommon.Map, pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		m.PutStr(pair[0], pair[1])
	}
}

func httpSpan(_ int, span ptrace.Span, _ *rand.Rand) {
	span.SetName("POST /v1/messages")
	putStrings(span.Attributes(), "server.address", "api.anthropic.com", "http.route", "/v1/messages", "http.request.method", "POST",
		"url.scheme", "https", "url.path", "/v1/messages", "url.full", "https://api.anthropic.com/v1/messages")
	span.Attributes().PutInt("server.port", 443)
	span.Attributes().PutInt("http.response.status_code", 200)
}

func otherSpan(n int, span ptrace.Span, random *rand.Rand) {
	httpSpan(n, span, random)
	putStrings(span.Attributes(), "network.protocol.version", "1.1", "user_agent.original", "curl/8", "client.address", "192.0.2.1", "thread.name", "main")
}

var thirtyModels = models()

type counts struct{ uncached, read, short, long, output int64 }

// request writes the 16 attributes of a call to Anthropic's SDK that are not counts.
func request(n int, span ptrace.Span, random *rand.Rand) counts {
	httpSpan(n, span, random)
	model := thirtyModels[random.IntN(len(thirtyModels))].ID
	putStrings(span.Attributes(), "gen_ai.provider.name", "anthropic", "gen_ai.operation.name", "chat", "gen_ai.request.model", model,
		"gen_ai.response.model", model, "gen_ai.response.id", fmt.Sprintf("msg_%s%016d", stamp, n),
		"anthropic.response.service_tier", "standard", "anthropic.message.stop_reason", "end_turn")
	span.Attributes().PutInt("gen_ai.request.max_tokens", 4096)
	return counts{1 + random.Int64N(500), 1 + random.Int64N(90000), 1 + random.Int64N(3000), 1 + random.Int64N(9000), 1 + random.Int64N(2000)}
}

func callWithAttributes(n int, span ptrace.Span, random *rand.Rand) {
	c, m := request(n, span, random), span.Attributes()
	m.PutInt("gen_ai.usage.input_tokens", c.uncached+c.read+c.short+c.long)
	m.PutInt("gen_ai.usage.output_tokens", c.output)
	m.PutInt("gen_ai.usage.cache_read.input_tokens", c.read)
	m.PutInt("gen_ai.usage.cache_write.input_tokens", c.short+c.long)
	m.PutInt("anthropic.usage.cache_creation.ephemeral_5m_input_tokens", c.short)
	m.PutInt("anthropic.usage.cache_creation.ephemeral_1h_input_tokens", c.long)
}

// callWithMessages has its conversation flattened into attributes, as OpenInference writes it.
func callWithMessages(n int, span ptrace.Span, random *rand.Rand) {
	for i := range 20 {
		prefix := fmt.Sprintf("llm.input_messages.%d.message.", i)
		putStrings(span.Attributes(), prefix+"role", "user", prefix+"content", prose.JSON(20+random.IntN(200), random))
	}
	callWithAttributes(n, span, random)
}

// callInOwnWords has the counts of callWithAttributes, under names that only their words explain.
func callInOwnWords(n int, span ptrace.Span, random *rand.Rand) {
	c, m := request(n, span, random), span.Attributes()
	m.PutInt("example.usage.promptTokenCount", c.uncached+c.read+c.short+c.long)
	m.PutInt("example.usage.completionTokenCount", c.output)
	m.PutInt("example.usage.cachedPromptTokens", c.read)
	m.PutInt("example.usage.cacheCreationTokens", c.short+c.long)
	m.PutInt("example.usage.cacheCreation5mTokens", c.short)
	m.PutInt("example.usage.cacheCreation1hTokens", c.long)
}

func (c counts) usage(output int64) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,`+
		`"cache_creation":{"ephemeral_5m_input_tokens":%d,"ephemeral_1h_input_tokens":%d},"output_tokens":%d,"service_tier":"standard"}`,
		c.uncached, c.short+c.long, c.read, c.short, c.long, output)
}

// callWithFrames makes a call with two usage frames and this many of content between them.
func callWithFrames(between int) spanMaker {
	return func(n int, span ptrace.Span, random *rand.Rand) {
		c := request(n, span, random)
		add := func(frame string) { span.Events().AppendEmpty().Attributes().PutStr("cache_usage.chunk", frame) }
		add(`{"type":"message_start","message":{"usage":` + c.usage(1) + `}}`)
		for range between {
			add(`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"` + prose.JSON(10+random.IntN(60), random) + `"}}`)
		}
		add(fmt.Sprintf(`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":%d,"cache_creation_input_tokens":%d,`+
			`"cache_read_input_tokens":%d,"output_tokens":%d}}`, c.uncached, c.short+c.long, c.read, c.output))
	}
}

func callWithResponse(n int, span ptrace.Span, random *rand.Rand) {
	c, m := request(n, span, random), span.Attributes()
	putStrings(m, "openinference.span.kind", "LLM", "output.mime_type", "application/json",
		"output.value", `{"type":"message","content":[{"type":"text","text":"`+prose.JSON(100_000, random)+`"}],"usage":`+c.usage(c.output)+`}`)
	m.PutInt("llm.token_count.completion", c.output)
}

// contentBytes is the size of the frames and responses of a span, on average.
func contentBytes(encoded []byte) float64 {
	total, spans := 0, spansOf(decodeTraces(encoded))
	for _, span := range spans.All() {
		if v, ok := span.Attributes().Get("output.value"); ok {
			total += len(v.Str())
		}
		for _, event := range span.Events().All() {
			v, _ := event.Attributes().Get("cache_usage.chunk")
			total += len(v.Str())
		}
	}
	return float64(total) / float64(spans.Len())
}

// decodeTraces gives each batch ids and a time of its own, as real ones have.
func decodeTraces(encoded []byte) ptrace.Traces {
	traces := must((&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(fresh(encoded)))
	shift := time.Duration(stamps.Load()) * 5 * time.Minute % (30 * 24 * time.Hour)
	for _, scope := range traces.ResourceSpans().At(0).ScopeSpans().All() {
		for _, span := range scope.Spans().All() {
			delay(span, shift)
		}
	}
	return traces
}

func delay(span ptrace.Span, by time.Duration) {
	span.SetStartTimestamp(span.StartTimestamp() + pcommon.Timestamp(by))
	span.SetEndTimestamp(span.EndTimestamp() + pcommon.Timestamp(by))
}

func spanID(n uint64) pcommon.SpanID { return pcommon.SpanID(binary.BigEndian.AppendUint64(nil, n)) }

func spansOf(traces ptrace.Traces) ptrace.SpanSlice {
	return traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans()
}
