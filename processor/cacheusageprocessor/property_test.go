package cacheusageprocessor_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/processor"
	"pgregory.net/rapid"
)

// The property tests are seeded. -rapid.seed and -rapid.checks try more.
func init() { _ = flag.Set("rapid.seed", "1") }

var sonnet = values{"gen_ai.request.model": "claude-sonnet-5"}

func drawCount(t *rapid.T, name string) int64 {
	return rapid.OneOf(rapid.Just[int64](0), rapid.Int64Range(1, 300_000), rapid.Int64Range(1, 100_000_000_000/4)).Draw(t, name)
}

var frameFields = []string{"input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"}

// drawStream returns Anthropic usage objects that each state every total.
func drawStream(t *rapid.T) (frames []values) {
	last := values{}
	for range rapid.IntRange(1, 5).Draw(t, "frames") {
		frame := values{}
		for _, field := range frameFields {
			if frame[field] = last[field]; last[field] == nil || rapid.Bool().Draw(t, "changes") {
				frame[field] = drawCount(t, field)
			}
		}
		frame["input_tokens"] = max(frame["input_tokens"].(int64), 1)
		if total := frame["cache_creation_input_tokens"].(int64); rapid.Bool().Draw(t, "has split") {
			long := rapid.Int64Range(0, total).Draw(t, "1h")
			frame["cache_creation"] = values{"ephemeral_5m_input_tokens": total - long, "ephemeral_1h_input_tokens": long}
		}
		frames, last = append(frames, frame), frame
	}
	return frames
}

func TestStreamProperties(t *testing.T) {
	p := startTraces(t, nopSettings(), nil)
	rapid.Check(t, func(t *rapid.T) {
		cost := func(frames []values) values {
			r := record{Trace: -1, Attributes: sonnet}
			for _, frame := range frames {
				text, err := json.Marshal(values{"usage": frame})
				require.NoError(t, err)
				r.Frames = append(r.Frames, string(text))
			}
			return spanSender(t, p)(r)[0]
		}
		frames := drawStream(t)
		got, last := cost(frames), frames[len(frames)-1]
		checkPromises(t, sonnet, got)
		for i, bucket := range []string{"uncached", "cache_read", "cache_write", "output"} {
			assert.Equal(t, last[frameFields[i]], sum[int64]("cache_usage.tokens."+bucket, got), bucket)
		}
		exact := new(big.Rat)
		for bucket, cents := range map[string]int64{"uncached": 200, "cache_read": 20, "cache_write_5m": 250, "cache_write_1h": 400, "output": 1000} {
			exact.Add(exact, big.NewRat(cents*sum[int64]("cache_usage.tokens."+bucket, got), 100_000_000))
		}
		nearest, _ := exact.Float64()
		assert.InDelta(t, nearest, got[totalKey], 0, "the total is rounded once")

		at := rapid.IntRange(0, len(frames)-1).Draw(t, "repeated")
		assert.Equal(t, got, cost(slices.Insert(slices.Clone(frames), at, frames[at])), "repeating a frame")

		sparse := []values{frames[0]}
		for i, frame := range frames[1:] {
			frame = maps.Clone(frame)
			for _, field := range frameFields {
				if frame[field] != frames[i][field] {
					continue
				}
				if delete(frame, field); rapid.Bool().Draw(t, "null") {
					frame[field] = nil
				}
			}
			sparse = append(sparse, frame)
		}
		assert.Equal(t, got, cost(sparse), "leaving out unchanged fields")
	})
}

// forest builds random traces, and knows what their calls really used.
type forest struct {
	t       *rapid.T
	trace   int64
	spans   []record // children before their parents
	calls   int
	input   int64
	outside []record // copies in other traces, linked by id alone
}

func (f *forest) span(id, parent int64, attributes values) {
	f.spans = append(f.spans, record{Trace: f.trace, ID: id, Parent: parent, Attributes: attributes})
}

// lastID is shared, since one processor sees many forests.
var lastID int64

func newID() int64 {
	lastID++
	return lastID
}

func usageOf(operation string, input, output int64) values {
	return values{
		"gen_ai.operation.name": operation, "gen_ai.request.model": "claude-sonnet-5",
		"gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output,
	}
}

// call adds one call, reported by up to three spans with others between them.
func (f *forest) call(parent int64) (input, output int64) {
	input, output = rapid.Int64Range(1, 3).Draw(f.t, "input")*1000, 7 // few sizes, so that many are alike
	f.calls, f.input = f.calls+1, f.input+input
	responseID := fmt.Sprintf("msg_%020d", newID())
	var chain []record
	hasID := false
	for outer := rapid.IntRange(0, 2).Draw(f.t, "wrappers"); outer >= 0; outer-- {
		if rapid.Bool().Draw(f.t, "an HTTP span") {
			chain = append(chain, record{Trace: f.trace, ID: newID(), Parent: parent})
			parent = lastID
		}
		attributes := usageOf("chat", input, output)
		if outer > 0 && rapid.Bool().Draw(f.t, "by an alias") {
			attributes["gen_ai.request.model"] = "prod"
		}
		if rapid.Bool().Draw(f.t, "has id") {
			attributes["gen_ai.response.id"], hasID = responseID, true
		}
		chain = append(chain, record{Trace: f.trace, ID: newID(), Parent: parent, Attributes: attributes})
		parent = lastID
	}
	slices.Reverse(chain)
	f.spans = append(f.spans, chain...)
	if hasID && rapid.Bool().Draw(f.t, "a gateway's copy") {
		attributes := usageOf("chat", input, output)
		attributes["gen_ai.response.id"] = responseID
		f.outside = append(f.outside, record{Trace: newID(), ID: 1, Attributes: attributes})
	}
	return input, output
}

// subtree adds a call, or a span over several subtrees.
func (f *forest) subtree(parent int64, depth int) (input, output int64) {
	kind := rapid.SampledFrom([]string{"call", "invoke_agent", "plain", "sum"}).Draw(f.t, "kind")
	if depth == 0 || kind == "call" {
		return f.call(parent)
	}
	id, least := newID(), 1
	if kind == "sum" {
		least = 2
	}
	for range rapid.IntRange(least, 3).Draw(f.t, "children") {
		in, out := f.subtree(id, depth-1)
		input, output = input+in, output+out
	}
	if kind == "invoke_agent" && rapid.Bool().Draw(f.t, "an embedding that it leaves out") {
		f.calls, f.input = f.calls+1, f.input+50
		f.span(newID(), id, values{"gen_ai.request.model": "text-embedding-3-small", "gen_ai.usage.input_tokens": 50})
	}
	if kind == "plain" {
		f.span(id, parent, nil)
	} else {
		f.span(id, parent, usageOf(kind, input, output))
	}
	return input, output
}

func drawForest(t *rapid.T) *forest {
	f := &forest{t: t}
	for range rapid.IntRange(1, 3).Draw(t, "traces") {
		f.trace = newID()
		f.subtree(0, 3)
	}
	return f
}

func (f *forest) check(t assert.TestingT, got []values) {
	priced := slices.DeleteFunc(slices.Clone(got), func(v values) bool { return v["cache_usage.status"] != "priced" })
	assert.Len(t, priced, f.calls)
	assert.Equal(t, f.input, sum[int64]("cache_usage.tokens.uncached", got...))
}

func TestEachCallCountsOnceInOneBatchInAnyOrder(t *testing.T) {
	p := startTraces(t, nopSettings(), nil)
	rapid.Check(t, func(t *rapid.T) {
		f := drawForest(t)
		f.check(t, spanSender(t, p)(rapid.Permutation(slices.Concat(f.spans, f.outside)).Draw(t, "order")...))
	})
}

func TestEachCallCountsOnceWhenChildrenComeFirst(t *testing.T) {
	p := startTraces(t, nopSettings(), nil)
	rapid.Check(t, func(t *rapid.T) {
		f, send := drawForest(t), spanSender(t, p)
		var sent []record
		var got []values
		for rest := slices.Concat(f.spans, f.outside); len(rest) > 0; {
			size := rapid.IntRange(1, min(len(rest), 8)).Draw(t, "batch size")
			batch := rapid.Permutation(rest[:size]).Draw(t, "order")
			again := -1
			if len(sent) > 0 && rapid.Bool().Draw(t, "with a span delivered again") {
				again = rapid.IntRange(0, len(sent)-1).Draw(t, "which")
				batch = append(batch, sent[again])
			}
			out := send(batch...)
			if again >= 0 {
				require.Equal(t, got[again], out[size], "the same verdict")
			}
			sent, got, rest = append(sent, batch[:size]...), append(got, out[:size]...), rest[size:]
		}
		f.check(t, got)
	})
}

func TestASecondTierCountsEachCallOnce(t *testing.T) {
	first := [...]processor.Traces{startTraces(t, nopSettings(), nil), startTraces(t, nopSettings(), nil)}
	second := startTraces(t, nopSettings(), nil)
	rapid.Check(t, func(t *rapid.T) {
		f := drawForest(t)
		spans := slices.Concat(f.spans, f.outside)
		for i, span := range spans {
			spans[i].Attributes = spanSender(t, first[rapid.IntRange(0, 1).Draw(t, "collector")])(span)[0]
		}
		f.check(t, spanSender(t, second)(rapid.Permutation(spans).Draw(t, "order")...))
	})
}

func TestConcurrentBatchesCountEachCallOnce(t *testing.T) {
	send := newSender(t, nil, false)
	const senders, calls = 8, 200
	got := make([][]values, senders)
	var running sync.WaitGroup
	for s := range senders {
		running.Go(func() {
			for call := range calls {
				attributes := usageOf("chat", 1000, 100)
				attributes["gen_ai.response.id"] = fmt.Sprintf("msg_%020d", call)
				got[s] = append(got[s], send(record{Trace: int64(s + 1), ID: int64(call + 1), Attributes: attributes})...)
			}
		})
	}
	running.Wait()
	(&forest{calls: calls, input: calls * 1000}).check(t, slices.Concat(got...))
}
