package spendconnector_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

func withID(attributes values, n uint64) values {
	return with(attributes, values{"gen_ai.response.id": fmt.Sprintf("msg_%020d", n)})
}

func TestASpanAndALogRecord(t *testing.T) {
	full, app, gateway := typical.seen(everything), values{"service.name": "app"}, values{"service.name": "gateway"}
	span := record{trace: 1, id: 1, resource: app, attributes: full}
	spanWithID := record{trace: 1, id: 1, resource: app, attributes: withID(full, 1)}
	other := call{120, 40000, 2000, 7000, 351}
	for name, c := range map[string]struct {
		span, log   record
		calls, cost float64
	}{
		"one id":                     {spanWithID, record{second: 900, resource: gateway, attributes: withID(full, 1)}, 1, typical.cost()},
		"written in the span":        {span, record{trace: 1, id: 1, second: 900, attributes: full}, 1, typical.cost()},
		"one trace and time":         {span, record{trace: 1, id: 2, resource: gateway, attributes: full}, 1, typical.cost()},
		"one process and time":       {span, record{resource: app, attributes: full}, 1, typical.cost()},
		"the log lacks the cache":    {span, record{trace: 1, id: 1, attributes: typical.seen(totalsOnly)}, 1, typical.cost()},
		"the span lacks the split":   {record{trace: 1, id: 1, attributes: typical.seen(cacheCounts)}, record{trace: 1, id: 1, resource: gateway, attributes: full}, 1, typical.cost()},
		"the log has no known model": {span, record{trace: 1, id: 1, attributes: with(full, values{"gen_ai.request.model": "prod"})}, 1, typical.cost()},
		"two ids":                    {spanWithID, record{trace: 1, id: 1, resource: app, attributes: withID(full, 2)}, 2, 2 * typical.cost()},
		"one id and other counts":    {spanWithID, record{attributes: withID(call{uncached: 5, output: 20}.seen(everything), 1)}, 2, typical.cost() + 0.00021},
		"other counts":               {span, record{trace: 1, id: 1, resource: app, attributes: other.seen(everything)}, 2, typical.cost() + other.cost()},
		"another trace":              {span, record{trace: 2, id: 2, resource: app, attributes: full}, 2, 2 * typical.cost()},
		"another process":            {span, record{resource: gateway, attributes: full}, 2, 2 * typical.cost()},
		"another time":               {span, record{second: 20, resource: app, attributes: full}, 2, 2 * typical.cost()},
	} {
		c.log.log = true
		for order, records := range map[string][]record{"span first": {c.span, c.log}, "log first": {c.log, c.span}} {
			t.Run(name+"/"+order, func(t *testing.T) {
				p := newPipeline(t, nil)
				p.send(slices.Concat(records, records)...)
				got := p.stop()
				assert.InDelta(t, c.cost, got.sum("llm.cost.usd"), tolerance)
				assert.InDelta(t, c.cost, got.sum("llm.bucket.cost.usd"), tolerance)
				assert.InDelta(t, c.calls, got.sum("llm.calls"), 0)
			})
		}
	}
}

func (p *pipeline) replay(emitter, signal string) {
	lines, err := os.ReadFile(filepath.Join("../../testdata/recorded", emitter, signal+".jsonl"))
	require.NoError(p.t, err)
	for line := range bytes.Lines(lines) {
		if signal == "logs" {
			logs, err := (&plog.JSONUnmarshaler{}).UnmarshalLogs(line)
			require.NoError(p.t, err)
			require.NoError(p.t, p.logs.ConsumeLogs(p.t.Context(), logs))
			continue
		}
		traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(line)
		require.NoError(p.t, err)
		require.NoError(p.t, p.spans.ConsumeTraces(p.t.Context(), traces))
	}
}

// Gemini CLI's spans and OpenLIT's log records lack the cache counts.
func TestRecordedEmittersOfBothSignals(t *testing.T) {
	for emitter, want := range map[string]struct{ calls, spans, logs, both float64 }{
		"claude-code": {1, 0.06711, 0.06711, 0.06711},
		"codex":       {1, 0.0175, 0.0175, 0.0175},
		"gemini-cli":  {1, 0.01575, 0.00429, 0.00429},
		"openlit":     {4, 0.137735, 0.154235, 0.137735},
	} {
		for _, c := range []struct {
			signals []string
			cost    float64
		}{
			{[]string{"traces"}, want.spans}, {[]string{"logs"}, want.logs},
			{[]string{"traces", "logs", "traces"}, want.both}, {[]string{"logs", "traces", "logs"}, want.both},
		} {
			t.Run(fmt.Sprint(emitter, c.signals), func(t *testing.T) {
				p := newPipeline(t, nil)
				for _, signal := range c.signals {
					p.replay(emitter, signal)
				}
				got := p.stop()
				assert.InDelta(t, c.cost, got.sum("llm.cost.usd"), tolerance)
				assert.InDelta(t, want.calls, got.sum("llm.calls"), 0)
			})
		}
	}
}

func TestEveryRecordingWithLogsHasTheCallsThatWereServed(t *testing.T) {
	paths, err := filepath.Glob("../../testdata/recorded/*/logs.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		folder := filepath.Dir(path)
		text, err := os.ReadFile(filepath.Join(folder, "served.json"))
		require.NoError(t, err)
		served := gjson.GetBytes(text, "calls.#").Float()
		if filepath.Base(folder) == "python-elastic-openai" {
			served -= 2 // it does not instrument the Responses API
		}
		orders := [][]string{{"traces", "logs"}, {"logs", "traces"}}
		if _, err := os.Stat(filepath.Join(folder, "traces.jsonl")); err != nil {
			orders = [][]string{{"logs"}}
		}
		for _, signals := range orders {
			p := newPipeline(t, nil)
			for _, signal := range signals {
				p.replay(filepath.Base(folder), signal)
			}
			got := p.stop()
			assert.InDelta(t, served, got.sum("llm.calls"), 0, "%s %s", folder, signals)
		}
	}
}

// run is the records of one agent's run, and what was billed for it.
type run struct {
	records []record
	calls   []call
}

// randomRun gives each call up to two spans and two log records, of which one says everything. An agent
// span may repeat the calls, which then all have a span.
func randomRun(random *rand.Rand, trace uint64) (r run) {
	hasAgent, agent := random.IntN(2) == 0, trace<<8
	var sum call
	for n := range uint64(1 + random.IntN(4)) {
		c := call{1 + random.Int64N(500), 1000 + random.Int64N(30000), 1 + random.Int64N(3000), 1 + random.Int64N(9000), 40 + random.Int64N(2000)}
		sum = call{sum.uncached + c.uncached, sum.read + c.read, sum.short + c.short, sum.long + c.long, sum.output + c.output}
		id := agent + 4*(n+1)
		copies := []record{
			{id: id, parent: agent, scope: "app"}, {id: id + 1, parent: id, scope: "gateway"},
			{log: true, id: id, scope: "app"}, {log: true, id: id + 1, scope: "gateway"},
		}
		if !hasAgent {
			copies = copies[random.IntN(3):]
		}
		copies = copies[:1+random.IntN(len(copies))]
		complete, hasID := random.IntN(len(copies)), random.IntN(2) == 0
		for i, one := range copies {
			one.trace, one.second, one.resource, one.attributes = trace, 10*int(n), values{"service.name": one.scope}, c.seen(random.IntN(3))
			if i == complete {
				one.attributes = c.seen(everything)
			}
			if hasID {
				one.attributes = withID(one.attributes, id)
			}
			r.records = append(r.records, one)
		}
		r.calls = append(r.calls, c)
	}
	if hasAgent {
		r.records = append(r.records, record{
			trace: trace, id: agent, second: 60, scope: "agent", resource: values{"service.name": "app"},
			attributes: with(sum.seen(cacheCounts), values{"gen_ai.operation.name": "invoke_agent"}),
		})
	}
	for range random.IntN(3) {
		r.records = append(r.records, r.records[random.IntN(len(r.records))])
	}
	random.Shuffle(len(r.records), func(i, j int) { r.records[i], r.records[j] = r.records[j], r.records[i] })
	return r
}

func TestTheSumIsTheBillInAnyOrder(t *testing.T) {
	for seed := range uint64(600) {
		r, p := randomRun(rand.New(rand.NewPCG(seed, 1)), 1), newPipeline(t, values{"remembered_calls": 100})
		p.send(r.records...)
		var bill, long float64
		for _, c := range r.calls {
			bill, long = bill+c.cost(), long+float64(c.long)
		}
		got := p.stop()
		require.InDelta(t, bill, got.sum("llm.cost.usd")-got.sum("llm.credit.usd"), tolerance, "seed %d", seed)
		require.InDelta(t, long, got.sum("llm.tokens", "bucket", "cache_write_1h"), 0, "seed %d", seed)
		require.InDelta(t, len(r.calls), got.sum("llm.calls"), 0, "seed %d", seed)
	}
}

func TestConcurrentSendersWhileCallsAreForgotten(t *testing.T) {
	p := newPipeline(t, values{"metrics_flush_interval": "10ms", "remembered_calls": 400})
	p.start()
	var senders sync.WaitGroup
	var bills [4]float64
	for sender := range uint64(len(bills)) {
		senders.Go(func() {
			for n := range uint64(300) {
				id := 1 + sender<<16 + n
				c := call{uncached: int64(id), output: 100}
				bills[sender] += c.cost()
				p.send(record{trace: id, id: id, attributes: withID(c.seen(everything), id)})
			}
		})
	}
	senders.Wait()
	assert.InDelta(t, bills[0]+bills[1]+bills[2]+bills[3], p.stop().sum("llm.cost.usd"), 1e-6)
}

func TestMemoryIsBounded(t *testing.T) {
	for later, want := range map[uint64]float64{9: 10, 20: 22} {
		p := newPipeline(t, values{"remembered_calls": 10})
		for n := range later + 1 {
			p.send(record{trace: n + 1, id: 1, attributes: typical.seen(everything)})
		}
		p.send(record{trace: 1, id: 1, attributes: typical.seen(everything)})
		assert.InDelta(t, want, p.stop().sum("llm.calls"), 0, "the first call came again after %d others", later)
	}
}

func TestCallsThatLookAlikeArePairedOneToOne(t *testing.T) {
	p := newPipeline(t, nil)
	for n := range 500 {
		p.send(record{trace: uint64(n + 1), id: 1, second: 10 * n, attributes: typical.seen(everything)})
	}
	for n := range 600 {
		p.send(record{log: true, second: 10 * n, attributes: typical.seen(everything)})
	}
	assert.InDelta(t, 600, p.stop().sum("llm.calls"), 0)
}

func TestALaterDeliveryWithOtherAmountsReplacesTheFirst(t *testing.T) {
	p := newPipeline(t, nil)
	unpriced := values{"cache_usage.status": "unpriced", "cache_usage.model": "new", "cache_usage.tokens.output": 100}
	for _, attributes := range []values{
		unpriced, unpriced,
		with(unpriced, values{"cache_usage.status": "priced", "cache_usage.cost.total": 2.0}),
		with(unpriced, values{"cache_usage.status": "priced", "cache_usage.cost.total": 3.0}),
	} {
		p.sendCosted(record{trace: 1, id: 1, attributes: attributes})
	}
	labels := values{"model": "new", "source": "spans"}
	assert.ElementsMatch(t, points{
		{"llm.cost.usd", labels, 3}, {"llm.calls", with(labels, values{"status": "priced"}), 1}, {"llm.tokens", with(labels, values{"bucket": "output"}), 100},
	}, p.stop())
}
