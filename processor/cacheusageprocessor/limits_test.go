package cacheusageprocessor_test

import (
	"flag"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.yaml.in/yaml/v3"
)

var full = flag.Bool("full", false, "try the limits at millions, and not at thousands")

// size is a million with -full.
func size() int {
	if *full {
		return 1_000_000
	}
	return 20_000
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// manySpans returns one batch of n spans in one trace, which fill completes.
func manySpans(n int, fill func(i int64, span ptrace.Span)) (ptrace.Traces, ptrace.SpanSlice) {
	traces := ptrace.NewTraces()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for i := range int64(n) {
		span := spans.AppendEmpty()
		span.SetTraceID(traceID(1))
		span.SetSpanID(spanID(i + 1))
		span.SetStartTimestamp((&record{}).timestamp())
		fill(i+1, span)
	}
	return traces, spans
}

func putCall(span ptrace.Span, input int64) {
	span.Attributes().PutStr("gen_ai.request.model", "claude-sonnet-5")
	span.Attributes().PutInt("gen_ai.usage.input_tokens", input)
}

func countPriced(spans ptrace.SpanSlice) (n int) {
	for _, span := range spans.All() {
		if _, priced := span.Attributes().Get(totalKey); priced {
			n++
		}
	}
	return n
}

func TestLimitOfOneFrame(t *testing.T) {
	const frameBytes, containers = 64 << 20, 1024
	padded := func(bytes int) string {
		const head, tail = `{"content":"`, `","usage":{"input_tokens":1000}}`
		return head + strings.Repeat("x", bytes-len(head)-len(tail)) + tail
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	send := newSender(t, nil, false)
	for name, c := range map[string]struct {
		frame string
		read  bool
	}{
		"the largest frame":             {padded(frameBytes), true},
		"one byte more":                 {padded(frameBytes + 1), false},
		"the deepest usage":             {`{"usage":{"input_tokens":1000,"x":` + nested(containers-1) + `}}`, true},
		"one level more":                {`{"usage":{"input_tokens":1000,"x":` + nested(containers) + `}}`, false},
		"far deeper":                    {`{"usage":{"input_tokens":1000,"x":` + nested(10*size()) + `}}`, false},
		"deep content":                  {`{"content":` + nested(10*size()) + `,"usage":{"input_tokens":1000}}`, true},
		"deep content with a needle":    {`{"content":[` + nested(10*size()) + `,"fallback"],"usage":{"input_tokens":1000}}`, true},
		"deep content that is searched": {`{"content":[` + nested(10*size()) + `,"fallback"],"usage":{"iterations":[{"input_tokens":500},{"input_tokens":500}]}}`, true},
		"too many iterations":           {`{"iterations":[` + strings.Repeat(`{"input_tokens":1},`, size()) + `{}]}`, false},
	} {
		got := send(record{Trace: -1, Attributes: sonnet, Frames: []string{c.frame}})[0]
		assert.Equal(t, c.read, got[totalKey] == 0.002, name)
		assert.Equal(t, !c.read, strings.Contains(fmt.Sprint(got["cache_usage.notes"]), "bad_chunk"), name)
	}
}

func TestLimitOfACount(t *testing.T) {
	send := newSender(t, nil, false)
	for input, status := range map[int64]string{1e11: "priced", 1e11 + 1: "unpriced", math.MaxInt64: "unpriced"} {
		assert.Equal(t, status, send(record{Trace: -1, Attributes: usageOf("chat", input, 1)})[0]["cache_usage.status"], input)
	}
}

func TestLimitOfPythonRepr(t *testing.T) {
	const head, tail = `{'x': '`, `', 'prompt_tokens': 1000}`
	send := newSender(t, nil, false)
	for bytes, read := range map[int]bool{1 << 20: true, 1<<20 + 1: false, 32 << 20: false} {
		repr := head + strings.Repeat("x", bytes-len(head)-len(tail)) + tail
		got := send(record{Trace: -1, Attributes: values{"gen_ai.request.model": "claude-sonnet-5", "metadata.usage_object": repr}})[0]
		assert.Equal(t, read, got[totalKey] == 0.002, bytes)
		assert.Equal(t, !read, strings.Contains(fmt.Sprint(got["cache_usage.notes"]), "bad_chunk"), bytes)
	}
}

func TestLimitOfEventsIsNone(t *testing.T) {
	frames := make([]string, size())
	for i := range frames {
		frames[i] = fmt.Sprintf(`{"usage":{"input_tokens":1,"output_tokens":%d}}`, i+1)
	}
	assert.EqualValues(t, size(), newSender(t, nil, false)(record{Attributes: sonnet, Frames: frames})[0]["cache_usage.tokens.output"])
}

func TestLimitOfModelNames(t *testing.T) {
	send, logs, _ := observed(t, values{"memory_mib": 8})
	before := liveHeap()
	for start := 0; start < size(); start += 1000 {
		batch := make([]record, 1000)
		for i := range batch {
			batch[i].Trace, batch[i].Attributes = -1, values{"gen_ai.request.model": fmt.Sprint("model-", start+i), "gen_ai.usage.input_tokens": 1}
		}
		require.Equal(t, "unpriced", send(batch...)[0]["cache_usage.status"])
	}
	assert.Equal(t, 1001, logs.FilterMessageSnippet("nknown model").Len())
	assert.Less(t, liveHeap()-before, 12<<20)

	long := send(record{Attributes: values{"gen_ai.request.model": strings.Repeat("é", size()), "gen_ai.usage.input_tokens": 1}})[0]
	assert.Equal(t, strings.Repeat("é", 128), long["cache_usage.model"])
}

func TestLimitOfOneTrace(t *testing.T) {
	n := int64(size())
	for name, c := range map[string]struct {
		fill   func(i int64, span ptrace.Span)
		priced int64
	}{
		"calls under an agent that comes last": {func(i int64, span ptrace.Span) {
			if putCall(span, 5); i < n {
				span.SetParentSpanID(spanID(n))
			} else {
				span.Attributes().PutStr("gen_ai.operation.name", "invoke_agent")
			}
		}, n - 1},
		"a ring of different calls": {func(i int64, span ptrace.Span) {
			putCall(span, i)
			span.SetParentSpanID(spanID(i%n + 1))
		}, n},
		"calls under a ring of other spans": {func(i int64, span ptrace.Span) {
			if span.SetParentSpanID(spanID(i%(n/2) + 1)); i > n/2 {
				putCall(span, 5)
			}
		}, n / 2},
		"one id on every span": {func(_ int64, span ptrace.Span) {
			putCall(span, 5)
			span.Attributes().PutStr("gen_ai.response.id", "msg_0123456789abcdef")
		}, 1},
		"no ids and no times": {func(_ int64, span ptrace.Span) {
			putCall(span, 5)
			span.SetSpanID(spanID(0))
			span.SetStartTimestamp(0)
		}, n},
	} {
		t.Run(name, func(t *testing.T) {
			traces, spans := manySpans(size(), c.fill)
			require.NoError(t, startTraces(t, nopSettings(), nil).ConsumeTraces(t.Context(), traces))
			assert.EqualValues(t, c.priced, countPriced(spans))
		})
	}
}

func TestLimitOfSpansBetweenCopies(t *testing.T) {
	for between, priced := range map[int]int{256: 1, 257: 2} {
		traces, spans := manySpans(between+2, func(i int64, span ptrace.Span) {
			if span.SetParentSpanID(spanID(i - 1)); i == 1 || i == int64(between+2) {
				putCall(span, 5)
			}
		})
		require.NoError(t, startTraces(t, nopSettings(), nil).ConsumeTraces(t.Context(), traces))
		assert.Equal(t, priced, countPriced(spans), between)
	}
}

func TestLimitOfCopiesOneAboveAnotherIsNone(t *testing.T) {
	traces, spans := manySpans(size(), func(i int64, span ptrace.Span) {
		span.SetParentSpanID(spanID(i - 1))
		putCall(span, 5)
	})
	require.NoError(t, startTraces(t, nopSettings(), nil).ConsumeTraces(t.Context(), traces))
	assert.Equal(t, 1, countPriced(spans))
}

func TestLimitOfACountInAFrame(t *testing.T) {
	send := newSender(t, nil, false)
	for input, read := range map[int64]bool{1e11: true, 1e11 + 1: false} {
		got := send(record{Trace: -1, Attributes: sonnet, Frames: []string{fmt.Sprintf(`{"usage":{"input_tokens":%d}}`, input)}})[0]
		assert.Equal(t, read, got["cache_usage.tokens.uncached"] == input, input)
		assert.Equal(t, !read, strings.Contains(fmt.Sprint(got["cache_usage.notes"]), "bad_chunk"), input)
	}
}

func TestLimitOfAResponseInAnAttribute(t *testing.T) {
	const head, tail = `{"content":"`, `","usage":{"input_tokens":1000}}`
	send := newSender(t, values{"attributes": values{"raw_usage": []string{"app.response"}}}, false)
	for bytes, read := range map[int]bool{64 << 20: true, 64<<20 + 1: false} {
		response := head + strings.Repeat("x", bytes-len(head)-len(tail)) + tail
		got := send(record{Trace: -1, Attributes: values{"gen_ai.request.model": "claude-sonnet-5", "app.response": response}})[0]
		assert.Equal(t, read, got[totalKey] == 0.002, bytes)
	}
}

func TestLimitOfAnID(t *testing.T) {
	send := newSender(t, nil, false)
	for _, bytes := range []int{256, 257} {
		id := strings.Repeat("x", bytes)
		got := send(record{Trace: -1, Attributes: values{"gen_ai.provider.name": id, "gen_ai.request.model": id, "gen_ai.usage.input_tokens": 1}})[0]
		assert.Equal(t, id[:256], got["cache_usage.provider"])
		assert.Equal(t, id[:256], got["cache_usage.model"])
	}
}

func TestLimitOfAKeyThatIsReadByItsWords(t *testing.T) {
	const head, tail = "app", ".usage.prompt_tokens"
	send := newSender(t, nil, false)
	for bytes, read := range map[int]bool{200: true, 201: false} {
		key := head + strings.Repeat("x", bytes-len(head)-len(tail)) + tail
		got := send(record{Trace: -1, Attributes: values{"gen_ai.request.model": "claude-sonnet-5", "app.usage.completion_tokens": 1, key: 1000}})[0]
		assert.Equal(t, read, got["cache_usage.tokens.uncached"] == int64(1000), bytes)
	}
}

func TestLimitOfMembersOfABody(t *testing.T) {
	send := newSender(t, nil, true)
	for members, read := range map[int]bool{256: true, 257: false} {
		body := `{"gen_ai.request.model":"claude-sonnet-5","gen_ai.usage.output_tokens":1,`
		for i := range members - 3 {
			body += fmt.Sprintf(`"other%d":0,`, i)
		}
		got := send(record{Text: body + `"gen_ai.usage.input_tokens":1000}`})[0]
		assert.Equal(t, read, got["cache_usage.tokens.uncached"] == int64(1000), members)
	}
}

func TestLimitsOfSettings(t *testing.T) {
	for section, allowed := range map[string]bool{
		"memory_mib: 8": true, "memory_mib: 7": false, "memory_mib: 8192": true, "memory_mib: 8193": false,
		"rules: [{multiplier: 1000000}]": true, "rules: [{multiplier: 1000001}]": false,
	} {
		var parsed values
		require.NoError(t, yaml.Unmarshal([]byte(section), &parsed))
		_, err := loadConfig(parsed)
		assert.Equal(t, allowed, err == nil, "%s: %v", section, err)
	}
}
