package attrs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

var (
	sonnet  = usage.Identity{Provider: "anthropic", Request: "claude-sonnet-5"}
	plain   = usage.Tokens{usage.Uncached: 1000, usage.Output: 100}
	assumed = usage.Call{Identity: sonnet, Tokens: usage.Tokens{usage.Uncached: 1000, usage.CacheWrite: 800, usage.Output: 100}}
	split   = usage.Call{Identity: sonnet, Tokens: usage.Tokens{usage.Uncached: 1000, usage.CacheWrite1h: 800, usage.Output: 100}, Split: usage.Reported}
)

// results has a call for each kind of fact that is stored.
var results = map[string]pricing.Result{
	"a reported split": {Call: split},
	"an assumed split": {Call: assumed},
	"rules":            {Call: assumed, Overrides: pricing.Overrides{TTL: usage.ParseTTL("1h"), Multiplier: pricing.NewMultiplier(0.85)}},
	"modifiers":        {Call: usage.Call{Identity: sonnet, Tokens: plain, Tier: "batch", Region: "us", Searches: 2, Notes: usage.PartialStream}},
	"a gateway's hit":  {Call: usage.Call{Identity: sonnet, Tokens: plain, GatewayCache: true}},
	"a billed amount":  {Call: usage.Call{Identity: usage.Identity{Provider: "openrouter", Request: "house"}, Tokens: plain, Billed: 0.25, HasBilled: true}},
	"an unknown model": {Call: usage.Call{Identity: usage.Identity{Request: "house"}, Tokens: plain, Searches: 1}},
	"iterations": {Call: usage.Call{Identity: sonnet, Tokens: usage.Tokens{usage.Uncached: 2000, usage.Output: 200},
		Parts: []usage.Part{{Model: "claude-opus-5", Tokens: plain, Outside: true}, {Tokens: plain}}}},
}

func priced(r pricing.Result) *once.Item {
	pricing.NewPricer(pricing.Embedded()).Reprice(&r)
	return &once.Item{Result: r, Outcome: once.Outcome{Status: once.StatusOf(&r.Cost)}}
}

// correction is a late copy with the split of a call whose writes were assumed to be for 5 minutes.
func correction() *once.Item {
	item := priced(pricing.Result{Call: split})
	difference := pricing.Cost{Provider: item.Cost.Provider, Model: item.Cost.Model}
	difference.Add(&item.Cost)
	difference.Subtract(&priced(pricing.Result{Call: assumed}).Cost)
	difference.List = 0 // It means nothing without HasList.
	item.Outcome = once.Outcome{
		Status: usage.Duplicate, DuplicateNotes: usage.Correction, Counterpart: 1<<63 + 5,
		Correction: &once.Correction{Difference: difference, HasCall: true, ForBackends: difference.Total},
	}
	return item
}

// write puts items on a new record, each as one more pass would.
func write(items ...*once.Item) pcommon.Map {
	m := pcommon.NewMap()
	for pass, item := range items {
		attrs.NewWriter(0, true).Write(attrs.Change{Target: &attrs.Target{Attributes: m, Seen: pass > 0}, Item: item})
	}
	return m
}

func read(m pcommon.Map) (stored attrs.Stored) {
	attrs.Read(m, &stored)
	return stored
}

func TestWhatIsWrittenReadsBackAndPricesTheSame(t *testing.T) {
	for name, result := range results {
		item := priced(result)
		stored := read(write(item))
		require.True(t, stored.HasCounts, name)
		assert.Equal(t, item.Outcome, stored.Outcome, name)
		assert.Equal(t, item.Cost, priced(stored.Result).Cost, name)
		item.Cost.Unknown = "" // It is for the log, and is not stored.
		assert.Equal(t, item.Cost, stored.Cost, name)
	}
}

func TestNothingOfAnEarlierPassStays(t *testing.T) {
	last := priced(pricing.Result{Call: usage.Call{Identity: sonnet, Tokens: plain}})
	for name, result := range results {
		assert.Equal(t, read(write(last)), read(write(priced(result), last)), name)
	}
	assert.Equal(t, read(write(last)), read(write(correction(), last)))
}

func TestACorrectionHasSignedAmountsAndItsCall(t *testing.T) {
	item := correction()
	m := write(item)
	assert.Subset(t, m.AsRaw(), map[string]any{
		"cache_usage.status": "duplicate", "cache_usage.cost.total": 0.0012,
		"cache_usage.cost.cache_write_5m": -0.002, "cache_usage.cost.cache_write_1h": 0.0032,
		"cache_usage.tokens.cache_write_5m": int64(-800), "cache_usage.tokens.cache_write_1h": int64(800),
	})
	stored := read(m)
	assert.Equal(t, item.Outcome, stored.Outcome)
	assert.Equal(t, item.Cost, stored.Cost)
}

func TestACorrectedCallThatIsCutShortIsNotUsed(t *testing.T) {
	m := write(correction())
	call, _ := m.Get("cache_usage.corrected_call")
	whole := call.Str()
	require.NotEmpty(t, whole)
	for length := range len(whole) {
		call.SetStr(whole[:length])
		stored := read(m)
		require.False(t, stored.HasCounts || stored.Correction.HasCall, whole[:length])
		require.InDelta(t, 0.0012, stored.Correction.Difference.Total, 0)
	}
}

func TestASubtreeIsLeftOutWhenZero(t *testing.T) {
	m := pcommon.NewMap()
	for attributes, total := range []once.Subtree{2: {Cost: 1.5, Calls: 3}, 1: {Calls: 1}, 0: {}} {
		attrs.WriteSubtree(m, once.Subtree{Cost: 9, Calls: 9})
		attrs.WriteSubtree(m, total)
		assert.Equal(t, total, attrs.ReadSubtree(m))
		assert.Equal(t, attributes, m.Len())
	}
}
