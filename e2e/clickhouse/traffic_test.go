package clickhouse

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

// values are attributes as pcommon.Map reads them.
type values = map[string]any

func with(base, more values) values {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

// record is a span, or a log record that was written in its parent.
type record struct {
	service, scope    string
	trace, id, parent uint64
	start             time.Time
	length            time.Duration
	isLog             bool
	attributes        values
}

var firstDay = time.Date(2026, 12, 10, 0, 0, 0, 0, time.UTC)

// call is one to Sonnet 5: $2 a million for input, 2.50 and 4 for writes, 0.20 for reads, 10 for output.
func call(uncached, reads, writes, output int) values {
	return values{
		"gen_ai.operation.name": "chat", "gen_ai.request.model": "claude-sonnet-5", "gen_ai.usage.input_tokens": uncached + reads + writes,
		"gen_ai.usage.cache_read.input_tokens": reads, "gen_ai.usage.cache_write.input_tokens": writes, "gen_ai.usage.output_tokens": output,
	}
}

func spanID(n uint64) pcommon.SpanID { return pcommon.SpanID(binary.BigEndian.AppendUint64(nil, n)) }

func traceID(n uint64) pcommon.TraceID {
	return pcommon.TraceID(binary.BigEndian.AppendUint64(make([]byte, 8), n))
}

// sending returns a function that sends the records in their order. Each log record is a message of its own.
func (s *store) sending(records []record) func(url string) {
	return func(url string) {
		for batch := range slices.Chunk(records, 500) {
			traces := ptrace.NewTraces()
			for _, r := range batch {
				if r.isLog {
					s.sendLog(url, &r)
					continue
				}
				rs := traces.ResourceSpans().AppendEmpty()
				r.describe(rs.Resource())
				ss := rs.ScopeSpans().AppendEmpty()
				ss.Scope().SetName(r.scope)
				span := ss.Spans().AppendEmpty()
				span.SetTraceID(traceID(r.trace))
				span.SetSpanID(spanID(r.id))
				span.SetParentSpanID(spanID(r.parent))
				span.SetStartTimestamp(pcommon.NewTimestampFromTime(r.start))
				span.SetEndTimestamp(pcommon.NewTimestampFromTime(r.start.Add(r.length)))
				require.NoError(s, span.Attributes().FromRaw(r.attributes))
			}
			require.NoError(s, harness.SendTraces(url, traces))
		}
	}
}

func (r *record) describe(resource pcommon.Resource) {
	resource.Attributes().PutStr("service.name", r.service)
	resource.Attributes().PutStr("team", "team of "+r.service)
}

func (s *store) sendLog(url string, r *record) {
	logs := plog.NewLogs()
	rl := logs.ResourceLogs().AppendEmpty()
	r.describe(rl.Resource())
	sl := rl.ScopeLogs().AppendEmpty()
	sl.Scope().SetName(r.scope)
	log := sl.LogRecords().AppendEmpty()
	log.SetTraceID(traceID(r.trace))
	log.SetSpanID(spanID(r.parent))
	log.SetTimestamp(pcommon.NewTimestampFromTime(r.start))
	require.NoError(s, log.Attributes().FromRaw(r.attributes))
	body, err := (&plog.ProtoMarshaler{}).MarshalLogs(logs)
	require.NoError(s, err)
	require.NoError(s, harness.Post(url+"/v1/logs", "application/x-protobuf", body))
}

// traffic makes agents' runs, whose calls have every kind of copy, in their own trace and in others.
type traffic struct {
	*rand.Rand
	records []record
	calls   int // that were really made
}

// newTraffic spreads some runs over a time, and gives their records in any order.
func newTraffic(seed uint64, runs int, over time.Duration) *traffic {
	t := &traffic{Rand: rand.New(rand.NewPCG(seed, 0))}
	for range runs {
		t.addRun(firstDay.Add(time.Duration(t.Int64N(int64(over)))))
	}
	t.Shuffle(len(t.records), func(i, j int) { t.records[i], t.records[j] = t.records[j], t.records[i] })
	return t
}

func (t *traffic) add(r record) {
	if t.records = append(t.records, r); t.IntN(20) == 0 {
		t.records = append(t.records, r) // it is delivered twice
	}
}

func (t *traffic) addRun(start time.Time) {
	root := record{service: fmt.Sprint("app-", t.IntN(3)), scope: "agents", trace: t.Uint64(), id: t.Uint64(), start: start}
	step := record{service: root.service, scope: "steps", trace: root.trace, id: t.Uint64(), parent: root.id, start: start}
	leaf := record{service: root.service, scope: "http", trace: root.trace, id: t.Uint64(), parent: step.id, start: start, attributes: values{"url.path": "/"}}
	pause := []time.Duration{time.Minute, time.Minute, 8 * time.Minute, 3 * time.Hour}[t.IntN(4)]
	var uncachedSum, readSum, writeSum, outputSum, prefix int
	calls := 1 + t.IntN(4)
	for range calls {
		uncached, writes, output := 1+t.IntN(900), 1000+t.IntN(50000), 40+t.IntN(5000)
		start = start.Add(5*time.Second + time.Duration(t.Int64N(int64(pause))))
		t.addCall(record{
			service: root.service, scope: "sdk", trace: root.trace, id: t.Uint64(), parent: step.id, start: start, length: 3 * time.Second,
			attributes: call(uncached, prefix, writes, output),
		}, writes)
		uncachedSum, readSum, writeSum, outputSum, prefix = uncachedSum+uncached, readSum+prefix, writeSum+writes, outputSum+output, prefix+writes
	}
	root.attributes, root.length = values{}, start.Sub(root.start)+5*time.Second
	if calls > 1 && t.IntN(3) == 0 {
		root.attributes = call(uncachedSum, readSum, writeSum, outputSum)
	}
	root.attributes["gen_ai.operation.name"], root.attributes["customer.id"] = "invoke_agent", fmt.Sprint("customer-", t.IntN(5))
	t.add(root)
	t.add(step)
	t.add(leaf)
}

func (t *traffic) addCall(r record, writes int) {
	t.calls++
	// The gateway's copy is in a trace of its own, and knows the TTL.
	gateway := record{service: "gateway", scope: "gateway", trace: t.Uint64(), id: t.Uint64(), start: r.start.Add(time.Second), length: time.Second}
	split := values{"anthropic.usage.cache_creation.ephemeral_1h_input_tokens": writes}
	id := values{"gen_ai.response.id": fmt.Sprintf("msg_%024x", t.Uint64())}
	switch t.IntN(12) {
	case 0: // its clock is hours off
		gateway.start = gateway.start.Add(time.Duration(t.IntN(20)-10) * time.Hour)
		fallthrough
	case 1, 2:
		r.attributes = with(r.attributes, id)
		fallthrough
	case 3, 4, 5: // a twin, unless it has the id
		gateway.attributes = with(r.attributes, split)
		t.add(gateway)
	case 6:
		r.attributes["gen_ai.response.id"] = "msg_that_a_mock_gives_every_call"
	case 7:
		if r.attributes = with(r.attributes, id); t.IntN(8) == 0 {
			t.add(record{service: r.service, scope: "events", trace: r.trace * t.Uint64N(2), parent: r.id, start: r.start, isLog: true, attributes: r.attributes})
		}
	case 8: // the request has no usage, which comes later on a span of no length, or never
		request := record{service: r.service, scope: "streams", trace: t.Uint64(), id: t.Uint64(), start: r.start.Add(-time.Minute), length: time.Second}
		request.attributes = values{"gen_ai.operation.name": "chat", "gen_ai.request.model": "claude-sonnet-5"}
		if t.add(request); t.IntN(4) > 0 {
			r.scope, r.length = request.scope, 0
		}
	}
	t.add(r)
}
