package memory_test

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/internal/memory"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// limit holds about three pages of calls.
const limit = 2 << 20

// record is the span with this key of the call with this number, in a trace of its own.
type record struct {
	key, call int
	// split is set if it says that the 800 writes are for an hour. The call costs $0.0062 then, and $0.005 if not.
	split bool
	// twin is set if it is from a second instrumentation, which has no ids.
	twin bool
}

// settle passes records through the memory as one batch, each with a span without usage below it.
func settle(m *memory.Memory, records ...record) []once.Item {
	b := memory.Batch{
		Items: make([]once.Item, len(records)), Marks: make([]memory.Marks, len(records)), Pricer: pricing.NewPricer(pricing.Embedded()),
	}
	for i, r := range records {
		item, trace := &b.Items[i], once.Combine(once.Key(r.key))
		item.Span = once.Span{Key: trace + 1, Trace: trace.Short()}
		item.IDs[0], item.End = once.NewID(fmt.Sprintf("msg_%024d", r.call)), 1798459200e9+int64(r.call)*1e9
		if item.Scope = 1; r.twin {
			item.Scope, item.IDs[0] = 2, 0
		}
		item.Call = usage.Call{Start: item.End, Tokens: usage.Tokens{usage.Uncached: 1000, usage.CacheWrite: 800, usage.Output: 100}}
		if item.Call.Request = "claude-sonnet-5"; r.split {
			item.Call.Tokens.MoveWrites(usage.CacheWrite1h)
			item.Call.Split = usage.Reported
		}
		b.Pricer.Reprice(&item.Result)
		item.DescribeCall()
		b.Others = append(b.Others, memory.Other{Span: once.Span{Key: trace + 2, Parent: item.Key, Trace: item.Trace}})
	}
	m.Settle(&b)
	return b.Items
}

// fill settles one record of each of these calls, with the call's number for its key.
func fill(m *memory.Memory, first, count int) {
	for next := first; next < first+count; {
		var batch []record
		for ; next < first+count && len(batch) < 500; next++ {
			batch = append(batch, record{key: next, call: next})
		}
		settle(m, batch...)
	}
}

// remembers reports whether a new copy of a call that fill settled is found to be one.
func remembers(m *memory.Memory, call int) bool {
	return settle(m, record{key: -call, call: call})[0].Status == usage.Duplicate
}

func TestALateCopyCarriesTheDifference(t *testing.T) {
	m := memory.New(limit)
	first := settle(m, record{key: 1, call: 1})[0]
	assert.InDelta(t, 0.005, first.Carries().Total, 1e-12)

	for range 2 { // The second delivery gets what the first got.
		late := settle(m, record{key: 2, call: 1, split: true})[0]
		assert.Equal(t, usage.Duplicate, late.Status)
		assert.Equal(t, first.Key, late.Counterpart)
		assert.InDelta(t, 0.0012, late.Carries().Total, 1e-12)
		assert.Equal(t, usage.Tokens{usage.CacheWrite5m: -800, usage.CacheWrite1h: 800}, late.Carries().Tokens)
	}
	assert.Nil(t, settle(m, record{key: 3, call: 1, split: true})[0].Correction, "nothing is left to correct")
}

func TestItGrowsWithUseAndOnlyToItsLimit(t *testing.T) {
	empty, _ := memory.New(1 << 30).Usage()
	assert.Less(t, empty, 100_000)

	m := memory.New(4 * limit)
	for first := 1; first < 100_000; first += 1000 {
		fill(m, first, 1000)
		bytes, _ := m.Usage()
		require.LessOrEqual(t, bytes, 4*limit)
	}
	assert.True(t, remembers(m, 80_000))
	assert.False(t, remembers(m, 1))
}

func TestOnlyWhatGoesWithinTheHourIsForgottenEarly(t *testing.T) {
	for pause, early := range map[time.Duration]bool{0: true, memory.MinStay + time.Second: false} {
		synctest.Test(t, func(t *testing.T) {
			m := memory.New(limit)
			for first := 1; first < 30_000; first += 1000 {
				fill(m, first, 1000)
				time.Sleep(pause)
			}
			require.False(t, remembers(m, 1))
			_, forgotten := m.Usage()
			assert.Equal(t, early, forgotten.Records > 0, pause)
		})
	}
}

func TestCopiesThatRaceWithEachOtherAndASaveCountOnce(t *testing.T) {
	m, d := memory.New(limit), newDisk()
	var totals [4]float64
	var running sync.WaitGroup
	for sender := range totals {
		running.Go(func() {
			for call := 1; call <= 200; call++ {
				totals[sender] += settle(m, record{key: 1000*sender + call, call: call, split: sender == 0})[0].Carries().Total
			}
		})
	}
	for range 20 {
		require.NoError(t, m.Save(t.Context(), d))
	}
	running.Wait()
	assert.InDelta(t, 200*0.0062, totals[0]+totals[1]+totals[2]+totals[3], 1e-9)
}
