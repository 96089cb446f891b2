package clickhouse

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

var seed = flag.Uint64("seed", 1, "of the random traffic")

// spend is the part of a report that the tests look at.
type spend struct {
	Key     map[string]string
	Calls   int
	Total   float64
	HitRate float64 `json:"hit_rate"`
	Rows    []spend
}

func TestRecordingsGiveWhatTheirFilesDo(t *testing.T) {
	everySetup(t, func(s *store, how setup) {
		s.collect(how, s.sendRecordings)
		assert.Greater(s, s.sameAsFiles("report", "--by", "scope,service,model,lane,conversation,trace,hour")["calls"], 250.0)
		s.sameAsFiles("check")
		s.sameAsFiles("reprice")
	})
}

// The traffic fills several of the parts in which the command reads, so copies lie on both sides of where one ends.
func TestRandomTrafficGivesWhatItsFilesDo(t *testing.T) {
	t.Parallel()
	for i, how := range []setup{{}, {uncosted: true}} {
		t.Run(fmt.Sprint("uncosted ", how.uncosted), func(t *testing.T) {
			s, traffic := newStore(t), newTraffic(2**seed+uint64(i), 6000, 30*time.Hour)
			s.collect(how, s.sending(traffic.records))
			assert.EqualValues(t, traffic.calls, s.sameAsFiles("report", "--by", "customer.id,team,hour")["calls"])
			s.sameAsFiles("check")
			s.sameAsFiles("reprice")

			s.run("report", files, "--html", "files.html")
			s.run("report", s.address(), "--html", "tables.html")
			assert.Equal(t, s.read("files.html"), s.read("tables.html"))

			// Only the waste and the advice need calls from far outside a period.
			period := []string{"report", "--from", "2026-12-10T14:00:00Z", "--to", "2026-12-10T20:00:00Z", "--compare", "--by", "customer.id"}
			want, got := decode[object](s, append(period, files)...), decode[object](s, append(period, s.address())...)
			for _, part := range []string{"calls", "total", "rows", "comparison"} {
				s.same(want[part], got[part], part)
			}
		})
	}
}

func (s *store) read(name string) string {
	text, err := os.ReadFile(filepath.Join(s.Dir, name))
	require.NoError(s, err)
	return string(text)
}

// plainCalls are one a day for each of two services. Each costs $0.0032, and reads half its prompt from the cache.
func plainCalls(days int) (records []record) {
	for n := range uint64(2 * days) {
		root := record{service: fmt.Sprint("app-", n%2), scope: "sdk", trace: n + 1, id: 1, start: firstDay.Add(time.Duration(n) * 12 * time.Hour), length: time.Second}
		leaf := root
		root.attributes = values{"customer.id": "acme"}
		leaf.id, leaf.parent, leaf.attributes = 2, 1, with(call(1000, 1000, 0, 100), values{"note": `it's "kept" \ as ü`, "ratio": 0.5, "tags": []any{"a", "b"}})
		records = append(records, leaf, root)
	}
	return records
}

func TestReconcileReadsTheBillsDays(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(plainCalls(5)))
	bill := s.write("bill.json", `{"has_more": false, "data": [{"starting_at": "2026-12-11T00:00:00Z", "ending_at": "2026-12-12T00:00:00Z",
		"results": [{"currency": "USD", "amount": "1.00", "model": "claude-sonnet-5", "cost_type": "tokens", "token_type": "output_tokens"}]}]}`)
	want, got := decode[object](s, "reconcile", "--bill", bill, files), decode[object](s, "reconcile", "--bill", bill, s.address())
	assert.InDelta(t, 0.0064, got["traced"], 1e-12)
	delete(want, "left_out")
	delete(got, "left_out")
	s.same(want, got, "reconcile")
}

func TestStoredCostsAreAddedUpOnce(t *testing.T) {
	t.Parallel()
	for _, how := range []setup{{}, {json: true}} {
		t.Run(fmt.Sprint("json ", how.json), func(t *testing.T) {
			s, traffic := newStore(t), newTraffic(*seed, 200, 72*time.Hour)
			s.collect(how, s.sending(traffic.records))
			// The collector's corrections make the sum right, and a reprice puts each cost on its call.
			stored := decode[spend](s, "report", "--stored", s.address("otel_traces"))
			assert.InDelta(t, decode[spend](s, "report", files).Total, stored.Total, 1e-9)
			s.run("reprice", "--apply", s.address())
			for _, query := range [][]string{
				{"--by", "day,service,model", "--timezone", "Asia/Kathmandu"},
				{"--by", "team,trace", "--where", "service=app-1", "--top", "3"},
				{"--from", "2026-12-11T10:07:00Z", "--to", "2026-12-12", "--compare"},
			} {
				query = append(query, s.address("otel_traces"))
				want := decode[object](s, append([]string{"report"}, query...)...)
				got := decode[object](s, append([]string{"report", "--stored"}, query...)...)
				for _, part := range []string{"calls", "total", "tokens", "cost", "max_total", "rows", "rest", "comparison"} {
					s.same(want[part], got[part], fmt.Sprint(query, part))
				}
			}
			s.run("report", "--stored", s.address())
			assert.Contains(t, s.stderr, "The costs in otel_logs are left out")
			s.refuses("a call takes it from the spans above it", "report", "--stored", s.address(), "--by", "customer.id")
			s.refuses("the nearest keys are team", "report", "--stored", s.address(), "--by", "teem")
			s.refuses("the nearest keys are team", "report", s.address(), "--by", "teem")
		})
	}
}

func TestKeysAndValuesStayText(t *testing.T) {
	s := newStore(t)
	const key, value = "it's \\ {p0:String} `?` $1 @a\t') --", `'); DROP TABLE otel_traces; --`
	records := plainCalls(1)
	records[0].attributes[key] = value
	s.collect(setup{}, s.sending(records))
	for _, flags := range [][]string{{}, {"--stored"}} {
		assert.Equal(t, 1, decode[spend](s, append([]string{"report", s.address(), "--where", key + "=" + value}, flags...)...).Calls, flags)
	}
	s.sql("RENAME TABLE otel_traces TO `my \\`spans\\`.v2`")
	address := s.address(url.PathEscape("my `spans`.v2"))
	s.run("reprice", "--apply", address, "--config", s.write("cheaper.yaml", cheaper))
	assert.InDelta(t, 2*0.0027, decode[spend](s, "report", address).Total, 1e-12)
}

// proxy puts one before the server. It gives each of the server's answers to pass, and sends on what that returns.
func (s *store) proxy(pass func(answer []byte) io.Reader) {
	target := s.http
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&target) },
		ModifyResponse: func(r *http.Response) error {
			body, err := io.ReadAll(r.Body)
			r.Body = io.NopCloser(pass(body))
			return err
		},
	})
	s.Cleanup(proxy.Close)
	s.http.Scheme, s.http.Host, s.native = "http", proxy.Listener.Addr().String(), ""
	s.Cleanup(func() { s.http = target })
}

// listen returns a function that gives all that the server has sent from now on.
func (s *store) listen() func() string {
	var (
		mu   sync.Mutex
		sent bytes.Buffer
	)
	s.proxy(func(answer []byte) io.Reader {
		mu.Lock()
		defer mu.Unlock()
		sent.Write(answer)
		return bytes.NewReader(answer)
	})
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return sent.String()
	}
}

func TestAnAnswerThatBreaksOffGivesNoReport(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(plainCalls(10)))
	s.proxy(func(answer []byte) io.Reader {
		if bytes.Contains(answer, []byte("row_attributes")) {
			return io.MultiReader(bytes.NewReader(answer), iotest.ErrReader(io.ErrClosedPipe))
		}
		return bytes.NewReader(answer)
	})
	s.refuses("EOF", "report", s.address())
}

func TestAReadOnlyUserCanReport(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sending(plainCalls(1)))
	s.native = ""
	address := s.address() + "&readonly=1"
	assert.Equal(t, 2, decode[spend](s, "report", address).Calls)
	assert.Equal(t, 2, decode[spend](s, "report", "--stored", address, "--html", "page.html").Calls)
	assert.Contains(t, s.read("page.html"), traceID(2).String())
	assert.Equal(t, s.run("report", address, "--format", "focus"), s.run("report", "--stored", address, "--format", "focus"))
	s.refuses("has the setting readonly", "reprice", "--apply", address)
}

func TestNoContentLeavesTheServer(t *testing.T) {
	everySetup(t, func(s *store, how setup) {
		const response = `{"type": "message", "id": "msg_0123456789abcdef", "model": "claude-sonnet-5", "stop_reason": "end_turn", "content": [
			{"type": "text", "text": "a \"private\" answer"}, {"type": "tool_use", "name": "private", "input": {"private": 424242, "id": "a private id"}}],
			"usage": {"input_tokens": 1000, "cache_creation_input_tokens": 5000, "output_tokens": 100, "cache_creation": {"ephemeral_1h_input_tokens": 5000}}}`
		s.collect(how, func(url string) {
			batch := harness.NewBatch("app")
			batch.Resource.PutStr("process.command_line", "ask private")
			require.NoError(s, batch.Span("chat").Attributes().FromRaw(with(call(1000, 0, 5000, 100), values{
				"output.value": response, "input.value": "[private] words", "gen_ai.output.messages": "private", "metadata": `{"user": "private"}`,
			})))
			streamed := batch.Call("claude-sonnet-5", harness.Tokens{1000, 0, 0, 0, 100}.Frames())
			streamed.Events().AppendEmpty().Attributes().PutStr("cache_usage.chunk", `{"type": "content_block_delta", "delta": {"text": "private"}}`)
			require.NoError(s, streamed.Events().AppendEmpty().Attributes().PutEmptyMap("cache_usage.chunk").FromRaw(values{
				"type": "message_delta", "usage": values{"output_tokens": 200}, "note": "private",
			}))
			streamed.Events().AppendEmpty().SetName("a private event")
			require.NoError(s, harness.SendTraces(url, batch.Traces))
			logs := plog.NewLogs()
			logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().Body().SetStr(`{"tokens": "private"}`)
			body, err := (&plog.JSONMarshaler{}).MarshalLogs(logs)
			require.NoError(s, err)
			require.NoError(s, harness.Post(url+"/v1/logs", "application/json", body))
		})
		sent := s.listen()
		assert.InDelta(s, 0.023+0.004, s.sameAsFiles("report")["total"], 1e-12, "the 1h writes and the last output are only in content")
		s.run("reprice", "--apply", s.address(), "--config", s.write("cheaper.yaml", cheaper))
		assert.Contains(s, sent(), "claude-sonnet-5")
		assert.NotContains(s, sent(), "private")
		assert.NotContains(s, sent(), "424242")
	})
}

func TestSigNozTablesAreRead(t *testing.T) {
	s := newStore(t)
	s.collect(setup{}, s.sendRecordings)
	want := decode[object](s, "report", s.address("otel_traces"), "--by", "scope,service,model")
	stored := decode[object](s, "report", "--stored", s.address("otel_traces"))
	s.sql("RENAME TABLE otel_traces TO spans")
	s.sql("DROP TABLE otel_logs")
	// These are the columns of SigNoz's table that are read, filled as its collector fills them.
	s.sql(`CREATE TABLE signoz_index_v3 (
			timestamp DateTime64(9), trace_id FixedString(32), span_id String, parent_span_id String, name LowCardinality(String), duration_nano UInt64,
			attributes_string Map(LowCardinality(String), String), attributes_number Map(LowCardinality(String), Float64),
			attributes_bool Map(LowCardinality(String), Bool), resources_string Map(LowCardinality(String), String), events Array(String), scope JSON
		) ENGINE = MergeTree PARTITION BY toDate(timestamp) ORDER BY (name, timestamp)`)
	s.sql(`INSERT INTO signoz_index_v3 WITH (value -> match(value, '^-?[0-9.]{1,15}$') AND isNotNull(toFloat64OrNull(value))) AS isNumber
		SELECT Timestamp, TraceId, SpanId, ParentSpanId, SpanName, Duration,
			mapFilter((key, value) -> NOT isNumber(value) AND value NOT IN ('true', 'false'), SpanAttributes),
			mapFilter((key, value) -> isNumber(value), SpanAttributes), mapFilter((key, value) -> value IN ('true', 'false'), SpanAttributes), ResourceAttributes,
			arrayMap((name, attributes) -> concat('{"name":', toJSONString(name), ',"attributeMap":', toJSONString(attributes), '}'), Events.Name, Events.Attributes),
			toJSONString(map('name', ScopeName))
		FROM spans`)
	s.same(want, decode[object](s, "report", s.address(), "--by", "scope,service,model"), "report")
	s.same(stored["rows"], decode[object](s, "report", "--stored", s.address())["rows"], "stored")
	s.refuses("signoz_index_v3 is SigNoz's, which is only read", "reprice", "--apply", s.address())
}

func TestWrongAddressesAreNamed(t *testing.T) {
	s := newStore(t)
	s.refuses("has no otel_traces, otel_logs or signoz_index_v3", "report", s.address())
	s.refuses("has no table spans", "check", s.address("spans"))
	s.sql("CREATE TABLE other (n UInt8) ENGINE = Memory")
	s.refuses("other does not have the columns", "reprice", s.address("other"))
	s.refuses("must name a backup", "restore", s.address("other"))
	s.collect(setup{uncosted: true}, s.sending(plainCalls(1)))
	s.refuses("no row of that period has cache_usage.status", "report", "--stored", s.address())
	assert.Zero(t, decode[spend](s, "report", s.address(), "--from", "2030-01-01", "--to", "9998-12-31").Calls)
}

func TestTheDocumentedQueriesRun(t *testing.T) {
	s := newStore(t)
	records := plainCalls(2)
	s.collect(setup{}, s.sending(append(records, records[0])))
	page, err := os.ReadFile(s.Path("docs/clickhouse.md"))
	require.NoError(t, err)
	var answers [][]string
	for _, block := range regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if answer := s.sql(block[1]); answer != "" {
			answers = append(answers, strings.Split(strings.SplitN(answer, "\n", 2)[0], "\t"))
		}
	}
	number := func(text string) float64 {
		n, err := strconv.ParseFloat(text, 64)
		require.NoError(t, err)
		return n
	}
	require.Len(t, answers, 3)
	byTeam, dearest, hitRate := answers[0], answers[1], answers[2]
	assert.Equal(t, []string{"team of app-0", "2"}, []string{byTeam[0], byTeam[2]})
	assert.InDelta(t, 0.0064, number(byTeam[1]), 1e-9)
	assert.Equal(t, traceID(1).String(), dearest[0])
	assert.InDelta(t, 0.0032, number(dearest[2]), 1e-9)
	assert.Equal(t, []string{"2026-12-10", "app-0", "0.5"}, hitRate)
}
