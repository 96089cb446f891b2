package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/e2e/internal/harness"
)

// costView is a running backend that shows a cost for each trace.
type costView struct {
	site
	port int
	// total returns a trace's cost, which is 0 if it shows none.
	total func(pcommon.TraceID) (float64, error)
}

// through passes what send sends through a new collector, to the backend. It returns the spans by trace.
func (v costView) through(t *testing.T, backends string, send func(site)) map[pcommon.TraceID][]harness.Record {
	s := newSite(t)
	copies := s.backend(nil)
	s.started(s.StartCollector(harness.Collector{Env: []string{"VIEW_URL=" + v.URL(v.port)}, Overlay: `
receivers: {otlp: {protocols: {http: {endpoint: "127.0.0.1:4318"}}}}
processors: {cache_usage: {backends: [` + backends + `]}}
exporters:
  otlp_http: {endpoint: "http://127.0.0.1:24318", sending_queue: {enabled: false}}
  otlp_http/view:
    endpoint: ${env:VIEW_URL}
    headers: {x-mlflow-experiment-id: "0"}
    timeout: 60s
    sending_queue: {enabled: false}
service: {pipelines: {traces: {receivers: [otlp], processors: [cache_usage], exporters: [otlp_http, otlp_http/view]}}}`}))
	send(s)
	traces := map[pcommon.TraceID][]harness.Record{}
	for _, r := range copies.Records() {
		traces[r.Span.TraceID()] = append(traces[r.Span.TraceID()], r)
	}
	require.NotEmpty(t, traces)

	// A backend may price spans a while after it takes them. Waiting for one more keeps a total that is
	// still growing from passing for the right one.
	batch, last := lone(true)
	s.send(batch)
	require.NoError(t, harness.Await(func() error {
		total, err := v.total(last.TraceID())
		if err == nil && total == 0 {
			err = errors.New("the last call has no cost")
		}
		return err
	}))
	return traces
}

func (v costView) shows(t *testing.T, id pcommon.TraceID, want float64) {
	t.Helper()
	assert.NoError(t, harness.Await(func() error {
		got, err := v.total(id)
		if err == nil && math.Abs(got-want) > tolerance {
			err = fmt.Errorf("trace %s shows %v, want %v", id, got, want)
		}
		return err
	}))
}

// showsRecordings replays every emitter's recorded spans. Want gives the total that the backend shows for a trace.
func (v costView) showsRecordings(backends string, want func([]harness.Record) float64) {
	paths, err := filepath.Glob(v.Path("testdata/recorded/*/traces.jsonl"))
	require.NoError(v.t, err)
	var costed, withDuplicates, withLongWrites int
	for _, path := range paths {
		emitter := filepath.Base(filepath.Dir(path))
		v.t.Run(emitter, func(t *testing.T) {
			if emitter == "java-agentscope-gemini" {
				t.Skip("its output count is negative, so its spans are unpriced, and a backend prices them by itself")
			}
			for id, records := range v.through(t, backends, func(s site) { s.replay(emitter, "traces") }) {
				sum := want(records)
				var duplicates, longWrites int
				for _, r := range records {
					duplicates += strings.Count(r.Status(), "duplicate")
					longWrites += int(r.Tokens()[harness.Write1h])
				}
				v.shows(t, id, sum)
				if sum > 0 {
					costed, withDuplicates, withLongWrites = costed+1, withDuplicates+min(duplicates, 1), withLongWrites+min(longWrites, 1)
				}
			}
		})
	}
	v.t.Logf("%d recordings: %d traces with a cost, %d with duplicates, %d with 1h writes", len(paths), costed, withDuplicates, withLongWrites)
	assert.Positive(v.t, withDuplicates)
	assert.Positive(v.t, withLongWrites)
}

// knownModel is in the price list of every backend here, so each would price it by itself.
const knownModel = "claude-sonnet-4-6"

var (
	knownRates = harness.Rates{3, 0.3, 3.75, 6, 15}
	innerCall  = harness.Tokens{harness.Uncached: 1000, harness.Output: 100}

	typicalBill   = typical.Cost(knownRates)
	typicalAt5m   = harness.Tokens{120, 40000, 9000, 0, 350}.Cost(knownRates) // with all its writes taken for 5m
	innerCallBill = innerCall.Cost(knownRates)
)

// shape is a trace whose spans arrive one at a time, in this order.
type shape func() []harness.Batch

// lone returns a batch of one typical call. Without frames it has only the standard counts, which hold no TTL.
func lone(frames bool) (harness.Batch, ptrace.Span) {
	batch := harness.NewBatch("app")
	if frames {
		return batch, batch.Call(knownModel, typical.Frames())
	}
	span := batch.Call(knownModel, nil)
	span.Attributes().PutInt("gen_ai.usage.input_tokens", typical.Prompt())
	span.Attributes().PutInt("gen_ai.usage.output_tokens", typical[harness.Output])
	span.Attributes().PutInt("gen_ai.usage.cache_read.input_tokens", typical[harness.Read])
	span.Attributes().PutInt("gen_ai.usage.cache_creation.input_tokens", typical[harness.Write5m]+typical[harness.Write1h])
	return batch, span
}

// wrapped is one call on two spans, the inner arriving first. Each has the frames or not.
func wrapped(innerFrames, outerFrames bool) shape {
	return func() []harness.Batch {
		first, inner := lone(innerFrames)
		second, outer := lone(outerFrames)
		harness.Adopt(outer, inner)
		return []harness.Batch{first, second}
	}
}

// rollupFirst is an agent's span that arrives before its two calls.
func rollupFirst() []harness.Batch {
	first, agent := lone(false)
	agent.Attributes().PutStr("gen_ai.operation.name", "invoke_agent")
	for _, count := range agent.Attributes().All() {
		if count.Type() == pcommon.ValueTypeInt {
			count.SetInt(2 * count.Int())
		}
	}
	batches := []harness.Batch{first}
	for range 2 {
		batch, call := lone(true)
		harness.Adopt(agent, call)
		batches = append(batches, batch)
	}
	return batches
}

// callInCall is a call that is made inside the span of another.
func callInCall() []harness.Batch {
	first := harness.NewBatch("app")
	inner := first.Call(knownModel, innerCall.Frames())
	second, outer := lone(true)
	harness.Adopt(outer, inner)
	return []harness.Batch{first, second}
}

// shapeTotals is the total that a backend shows for each shape.
type shapeTotals struct{ duplicate, correction, rollupFirst, callInCall float64 }

var shapeBills = shapeTotals{typicalBill, typicalBill, 2 * typicalBill, typicalBill + innerCallBill}

func (v costView) showsShapes(backends string, want shapeTotals) {
	for name, c := range map[string]struct {
		shape      shape
		bill, want float64
	}{
		"duplicate":     {wrapped(true, false), shapeBills.duplicate, want.duplicate},
		"correction":    {wrapped(false, true), shapeBills.correction, want.correction},
		"roll-up first": {rollupFirst, shapeBills.rollupFirst, want.rollupFirst},
		"call in call":  {callInCall, shapeBills.callInCall, want.callInCall},
	} {
		v.t.Run(name, func(t *testing.T) {
			for id, records := range v.through(t, backends, c.shape.send) {
				assert.InDelta(t, c.bill, harness.TotalCost(records), tolerance)
				v.shows(t, id, c.want)
			}
		})
	}
}

func (batches shape) send(s site) {
	for _, batch := range batches() {
		s.send(batch)
	}
}

// needsItsEntry shows that the backend prices a duplicate itself unless it is named.
func (v costView) needsItsEntry(right float64) {
	for id := range v.through(v.t, "", wrapped(true, false).send) {
		total, err := v.total(id)
		require.NoError(v.t, err)
		assert.Positive(v.t, total)
		assert.Greater(v.t, math.Abs(total-right), tolerance)
	}
}

type mlflowTrace struct {
	Trace struct {
		Info struct {
			Metadata map[string]string `json:"trace_metadata"`
		} `json:"trace_info"`
	}
}

func mlflowView(t *testing.T, server string) costView {
	s := newSite(t)
	s.serveMLflow(server)
	return costView{s, mlflowPort, func(id pcommon.TraceID) (float64, error) {
		traces := s.URL(mlflowPort) + "/api/3.0/mlflow/traces/"
		answer, err := harness.GetJSON[mlflowTrace](traces + "tr-" + id.String())
		if err != nil { // 3.10 files the traces of MLflow's own SDK under their id in quotes.
			answer, err = harness.GetJSON[mlflowTrace](traces + url.PathEscape(`"tr-`+id.String()+`"`))
		}
		var cost struct {
			Total float64 `json:"total_cost"`
		}
		if text := answer.Trace.Info.Metadata["mlflow.trace.cost"]; text != "" {
			err = json.Unmarshal([]byte(text), &cost)
		}
		return cost.Total, err
	}}
}

// outermostCost is the cost of the priced spans that are not inside another.
func outermostCost(records []harness.Record) (sum float64) {
	byID := map[pcommon.SpanID]harness.Record{}
	for _, r := range records {
		byID[r.Span.SpanID()] = r
	}
	for _, r := range records {
		above, found := byID[r.Span.ParentSpanID()]
		for found && above.Status() != "priced" {
			above, found = byID[above.Span.ParentSpanID()]
		}
		if r.Status() == "priced" && !found {
			sum += r.Cost()
		}
	}
	return sum
}

func TestMLflowShowsTheBill(t *testing.T) {
	slow(t)
	t.Parallel()
	v := mlflowView(t, "mlflow")
	v.needsItsEntry(typicalBill)
	v.showsRecordings("mlflow", outermostCost)
	v.showsShapes("mlflow", shapeTotals{duplicate: typicalBill, correction: typicalAt5m, rollupFirst: 2 * typicalAt5m, callInCall: typicalBill})
}

func TestMLflowBefore315ShowsTheBill(t *testing.T) {
	slow(t)
	t.Parallel()
	v := mlflowView(t, "mlflow-older")
	v.needsItsEntry(typicalBill)
	v.showsRecordings("mlflow-3.14", harness.TotalCost)
	v.showsShapes("mlflow-3.14", shapeBills)
}

func TestPhoenixShowsTheBillWithWritesAt5m(t *testing.T) {
	slow(t)
	t.Parallel()
	s := newSite(t)
	s.servePhoenix()
	v := costView{s, phoenixPort, func(id pcommon.TraceID) (float64, error) {
		query := `{getTraceByOtelId(traceId:"` + id.String() + `"){costSummary{total{cost}}}}`
		answer, err := harness.GetJSON[struct {
			Data struct {
				Trace *struct {
					CostSummary struct{ Total struct{ Cost float64 } }
				} `json:"getTraceByOtelId"`
			}
		}](s.URL(phoenixPort) + "/graphql?" + url.Values{"query": {query}}.Encode())
		if answer.Data.Trace == nil {
			return 0, errors.Join(fmt.Errorf("trace %s has not arrived", id), err)
		}
		return answer.Data.Trace.CostSummary.Total.Cost, err
	}}
	v.needsItsEntry(typicalAt5m)
	v.showsRecordings("phoenix", func(records []harness.Record) (sum float64) {
		const rate5m, rate1h = 1.25, 2 // times the input rate
		for _, r := range records {
			sum += r.Cost() - r.Dollars("cost.cache_write_1h")*(1-rate5m/rate1h)
		}
		return sum
	})
	v.showsShapes("phoenix", shapeTotals{typicalAt5m, typicalAt5m, 2 * typicalAt5m, typicalAt5m + innerCallBill})
}
