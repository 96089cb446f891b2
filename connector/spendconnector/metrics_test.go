package spendconnector_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pmetric"
)

func TestNamesAndLabels(t *testing.T) {
	p := newPipeline(t, nil)
	resource := values{"service.name": "shop", "team": "search", "host.name": "a"}
	p.send(
		record{trace: 1, id: 1, resource: resource, attributes: call{read: 1000, short: 100, output: 10}.seen(cacheCounts)},
		record{trace: 2, id: 1, resource: resource, attributes: call{long: 1000}.seen(everything)},
		record{trace: 3, id: 1, resource: resource, attributes: values{"http.route": "/"}},
	)
	labels := values{"service": "shop", "team": "search", "provider": "anthropic", "model": "claude-sonnet-5", "source": "spans"}
	and := func(name, value string) values { return with(labels, values{name: value}) }
	assert.ElementsMatch(t, points{
		{"llm.cost.usd", labels, 0.00455},
		{"llm.calls", and("status", "priced"), 2},
		{"llm.cache.savings.usd", labels, 0.00175},
		{"llm.cache.losses.usd", labels, 0.002},
		{"llm.assumed.cost.usd", labels, 0.00055},
		{"llm.doubt.cost.usd", and("doubt", "ttl_assumed"), 0.00055},
		{"llm.tokens", and("bucket", "cache_read"), 1000}, {"llm.bucket.cost.usd", and("bucket", "cache_read"), 0.0002},
		{"llm.tokens", and("bucket", "cache_write_5m"), 100}, {"llm.bucket.cost.usd", and("bucket", "cache_write_5m"), 0.00025},
		{"llm.tokens", and("bucket", "cache_write_1h"), 1000}, {"llm.bucket.cost.usd", and("bucket", "cache_write_1h"), 0.004},
		{"llm.tokens", and("bucket", "output"), 10}, {"llm.bucket.cost.usd", and("bucket", "output"), 0.0001},
	}, p.stop())
}

func costing(dollars float64, more values) values {
	return with(values{"cache_usage.status": "priced", "cache_usage.cost.total": dollars, "cache_usage.tokens.output": 1}, more)
}

func TestACallWithTwoDoubtsIsAssumedOnce(t *testing.T) {
	p := newPipeline(t, nil)
	p.sendCosted(
		record{trace: 1, id: 1, attributes: costing(1, values{"cache_usage.notes": `["partial_stream","region_assumed"]`})},
		record{trace: 2, id: 1, attributes: costing(2, values{"cache_usage.notes": `["refusal_unbilled"]`})},
	)
	got := p.stop()
	assert.InDelta(t, 1, got.sum("llm.assumed.cost.usd"), 0)
	assert.InDelta(t, 1, got.sum("llm.doubt.cost.usd", "doubt", "partial_stream"), 0)
	assert.InDelta(t, 2, got.sum("llm.doubt.cost.usd"), 0)
}

func TestDimensions(t *testing.T) {
	p := newPipeline(t, values{"dimensions": []any{values{"name": "customer.id", "default": "none"}}})
	for n, r := range []record{
		{attributes: costing(1, values{"customer.id": "acme"}), resource: values{"customer.id": "other"}},
		{attributes: costing(2, nil), resource: values{"customer.id": "acme"}},
		{attributes: costing(4, values{"customer.id": " ac\xffme"})},
		{attributes: costing(8, values{"customer.id": 42})},
		{attributes: costing(16, nil)},
		{attributes: costing(32, values{"customer.id": strings.Repeat("é", 1000)})},
	} {
		r.trace, r.id = uint64(n+1), 1
		p.sendCosted(r)
	}
	got := p.stop()
	for customer, want := range map[string]float64{"acme": 7, "42": 8, "none": 16, strings.Repeat("é", 128): 32} {
		assert.Contains(t, got, point{"llm.cost.usd", values{"source": "spans", "customer.id": customer}, want})
	}
}

func TestOverflowKeepsTheSums(t *testing.T) {
	p := newPipeline(t, values{"aggregation_cardinality_limit": 20})
	var trace uint64
	send := func(service string, attributes values) {
		trace++
		p.sendCosted(record{trace: trace, id: 1, resource: values{"service.name": service}, attributes: attributes})
	}
	for n := range 100 {
		send("fuzzer", values{"cache_usage.status": "unpriced", "cache_usage.model": fmt.Sprint("made-up-", n)})
	}
	for n := range 100 {
		send("shop", costing(1, values{"cache_usage.model": fmt.Sprint("real-", n)}))
	}
	for n := range 100 {
		send(fmt.Sprint("service-", n), costing(2, nil))
	}
	got, series := p.stop(), 0
	for _, point := range got {
		if point.metric == "llm.calls" {
			series++
		}
	}
	assert.Equal(t, 20, series)
	assert.InDelta(t, 300, got.sum("llm.calls"), 0)
	assert.InDelta(t, 300, got.sum("llm.cost.usd"), 0)
	assert.InDelta(t, 1, got.sum("llm.cost.usd", "model", "real-0"), 0, "made-up names left no room")
	assert.InDelta(t, 100, got.sum("llm.cost.usd", "service", "shop"), 0)
	assert.Contains(t, got, point{"llm.cost.usd", values{"otel.metric.overflow": true}, 194})
}

func TestAmountsThatCannotBeRealCountAsUnpriced(t *testing.T) {
	p := newPipeline(t, nil)
	for n, attributes := range []values{
		costing(1, nil), costing(-5, nil), costing(1e308, nil), costing(math.NaN(), nil), costing(1, values{"cache_usage.cost.output": 1e308}),
	} {
		p.sendCosted(record{trace: uint64(n + 1), id: 1, attributes: attributes})
	}
	got := p.stop()
	assert.InDelta(t, 1, got.sum("llm.cost.usd"), 0)
	assert.InDelta(t, 4, got.sum("llm.calls", "status", "unpriced"), 0)
}

// awaitFlush waits for metrics that have a value.
func (p *pipeline) awaitFlush(metric string, want float64) {
	p.t.Helper()
	require.Eventually(p.t, func() bool {
		all := p.sink.AllMetrics()
		for i := range all {
			if math.Abs(pointsOf(all[i:i+1]).sum(metric)-want) < tolerance {
				return true
			}
		}
		return false
	}, time.Minute, time.Millisecond, "%s never was %v", metric, want)
}

func TestACreditComesOffTheNextCalls(t *testing.T) {
	for _, temporality := range []string{"AGGREGATION_TEMPORALITY_CUMULATIVE", "AGGREGATION_TEMPORALITY_DELTA"} {
		t.Run(temporality, func(t *testing.T) {
			p := newPipeline(t, values{"metrics_flush_interval": "10ms", "aggregation_temporality": temporality})
			p.start()
			const uncachedCost = 0.10174
			p.send(record{trace: 1, id: 1, scope: "app", attributes: withID(typical.seen(totalsOnly), 1)})
			p.awaitFlush("llm.cost.usd", uncachedCost)
			p.send(record{trace: 2, id: 1, resource: values{"service.name": "gateway"}, attributes: withID(typical.seen(everything), 1)})
			p.awaitFlush("llm.credit.usd", uncachedCost-typical.cost())
			p.send(record{trace: 3, id: 1, attributes: typical.seen(everything)}, record{trace: 4, id: 1, attributes: typical.seen(everything)})
			got := p.stop()
			assert.Zero(t, got.sum("llm.credit.usd"))

			shown := 0.0
			for _, metrics := range p.sink.AllMetrics() {
				value := pointsOf([]pmetric.Metrics{metrics}).sum("llm.cost.usd")
				if strings.HasSuffix(temporality, "DELTA") {
					value += shown
				}
				require.GreaterOrEqual(t, value, shown)
				shown = value
			}
			assert.InDelta(t, 3*typical.cost(), shown, tolerance)
		})
	}
}

func TestDeltasThatWereRefusedAreSentAgain(t *testing.T) {
	p := newPipeline(t, values{"metrics_flush_interval": "10ms", "aggregation_temporality": "AGGREGATION_TEMPORALITY_DELTA"})
	var exports atomic.Int64
	p.beforeExport = func() error {
		if exports.Add(1) <= 2 {
			return errors.New("the backend is down")
		}
		return nil
	}
	p.start()
	p.sendCosted(record{trace: 1, id: 1, attributes: costing(1, nil)})
	p.awaitFlush("llm.cost.usd", 1)
	p.sendCosted(record{trace: 2, id: 1, attributes: costing(2, nil)})
	p.stop()

	flushes := p.sink.AllMetrics()
	require.Len(t, flushes, 2)
	assert.InDelta(t, 3, pointsOf(flushes).sum("llm.cost.usd"), 0)
	cost := func(flush int) pmetric.Sum {
		return flushes[flush].ResourceMetrics().At(0).ScopeMetrics().At(0).Metrics().At(0).Sum()
	}
	assert.Equal(t, pmetric.AggregationTemporalityDelta, cost(0).AggregationTemporality())
	assert.Equal(t, cost(0).DataPoints().At(0).Timestamp(), cost(1).DataPoints().At(0).StartTimestamp())
}

func TestLimitOfALabel(t *testing.T) {
	for _, bytes := range []int{256, 257} {
		p, name := newPipeline(t, nil), strings.Repeat("x", bytes)
		p.sendCosted(record{trace: 1, id: 1, resource: values{"service.name": name}, attributes: costing(1, nil)})
		assert.InDelta(t, 1, p.stop().sum("llm.cost.usd", "service", name[:256]), 0, bytes)
	}
}
