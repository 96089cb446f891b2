package history

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// writes is what a record says about its cache writes.
type writes struct {
	total, long int64 // long is those at 1h
	split       usage.Split
	counted     bool
	open        bool // its split may be replaced
}

// canBeShared reports whether the record is a duplicate with a split that the calls below it can take.
func (w writes) canBeShared() bool { return !w.counted && w.split.IsEvidence() }

func isSplitAssumed(r *pricing.Result) bool {
	t := &r.Cost.Tokens
	return r.Cost.Split == usage.Assumed && len(r.Call.Parts) == 0 && t[usage.CacheWrite5m]+t[usage.CacheWrite1h] == t.Writes() && t.Writes() <= math.MaxUint32
}

func (s *settler) writesOf(r int32) writes {
	if s.records[r].Counts.Write == 0 && !s.entryOf(r).merged {
		return writes{counted: s.entryOf(r).counts()}
	}
	// Most calls are like this, and need not be unpacked.
	if e := s.entryOf(r); e.splitAssumed && e.counts() && !e.kept && !e.merged {
		return writes{total: int64(s.records[r].Counts.Write), split: usage.Assumed, counted: true, open: true}
	}
	result := &s.result
	s.load(int(s.members[r]), result)
	e, t := s.entryOf(r), &result.Cost.Tokens
	w := writes{total: t.Writes(), long: t[usage.CacheWrite1h], split: result.Cost.Split, counted: e.counts()}
	w.open = w.counted && !e.kept && len(result.Call.Parts) == 0 && !w.split.IsEvidence() && t[usage.CacheWrite5m]+w.long == w.total
	if t[usage.CacheWrite30m]+t[usage.CacheWrite12h] > 0 {
		w.split = usage.NoSplit // not a split between 5m and 1h
	}
	return w
}

func (s *settler) setSplit(r int32, long int64) {
	result := &s.result
	s.load(int(s.members[r]), result)
	call := &result.Call
	call.Tokens.SetWrites(&usage.Tokens{usage.CacheWrite5m: call.Tokens.Writes() - long, usage.CacheWrite1h: long})
	call.Split = usage.Apportioned
	s.pricer.Reprice(result)
	s.entryOf(r).result, s.entryOf(r).splitAssumed = s.store.put(result), false
}

// share is one call under a roll-up.
type share struct {
	record   int32
	subagent bool
	writes
}

// apportion shares each roll-up's 1h total among the calls below it that have only a write total.
func (s *settler) apportion() {
	rollups := map[int32]writes{}
	for r := range int32(len(s.records)) {
		if s.Verdicts[r].Traits&once.CallsSeen == 0 {
			continue
		}
		if w := s.writesOf(r); w.canBeShared() {
			rollups[r] = w
		}
	}
	calls, depths := map[int32][]share{}, map[int32]int{}
	for r := int32(0); int(r) < len(s.records) && len(rollups) > 0; r++ {
		_, isRollup := rollups[r]
		counts, subagent := s.entryOf(r).counts(), false
		for place := range s.Ancestors(r) {
			if _, above := rollups[place]; above && counts {
				calls[place] = append(calls[place], share{record: r, subagent: subagent})
			}
			if subagent = subagent || s.kindAt(place) >= dialect.Agent; isRollup {
				depths[r]++
			}
		}
	}
	fitted := map[uint32]bool{}
	// The innermost roll-up knows its calls best, so it goes first.
	for _, r := range slices.SortedFunc(maps.Keys(calls), func(a, b int32) int { return cmp.Or(depths[b]-depths[a], int(a-b)) }) {
		if shared, exact := s.shareOut(rollups[r], calls[r]); shared {
			trace := s.records[r].Trace
			soFar, seen := fitted[trace]
			fitted[trace] = exact && (soFar || !seen)
		}
	}
	for _, exact := range fitted {
		if s.Apportioned++; exact {
			s.Fitted++
		}
	}
}

// shareOut reports whether it set any split, and whether each lane came out all 5m or all 1h.
func (s *settler) shareOut(rollup writes, calls []share) (shared, exact bool) {
	var all, main int64
	for i := range calls {
		c := &calls[i]
		if c.writes = s.writesOf(c.record); !c.subagent {
			main += c.total
		}
		all += c.total
	}
	switch {
	case rollup.total == all:
	case rollup.total == main: // it leaves its sub-agents out
		calls = slices.DeleteFunc(calls, func(c share) bool { return c.subagent })
	case rollup.total != rollup.long || rollup.total > all: // its calls are not the ones at hand
		return false, false
	}
	var lanes [2][]share
	budget, room := rollup.long, int64(0)
	for _, c := range calls {
		switch {
		case !c.open || c.split == usage.Apportioned:
			budget -= c.long
		case c.subagent:
			lanes[1], room = append(lanes[1], c), room+c.total
		default:
			lanes[0], room = append(lanes[0], c), room+c.total
		}
	}
	if room == 0 || budget < 0 || budget > room {
		return false, false
	}
	exact = true
	for _, lane := range lanes {
		slices.SortStableFunc(lane, func(a, b share) int {
			return cmp.Or(cmp.Compare(s.entryOf(a.record).start, s.entryOf(b.record).start), cmp.Compare(s.records[a.record].Key, s.records[b.record].Key))
		})
		taken, whole := divide(budget, lane)
		budget, exact = budget-taken, exact && (taken == 0 || whole)
		for _, c := range lane {
			s.setSplit(c.record, c.long)
		}
	}
	return true, exact
}

// divide gives a lane as much of the budget as it wrote, in proportion to each call's writes.
// The last call takes the remainder, and passes back what it did not write.
func divide(budget int64, lane []share) (taken int64, whole bool) {
	var total int64
	for _, c := range lane {
		total += c.total
	}
	taken = min(budget, total)
	rest := taken
	for i := range lane {
		hi, lo := bits.Mul64(uint64(taken), uint64(lane[i].total))
		long, _ := bits.Div64(hi, lo, uint64(total))
		lane[i].long = int64(long)
		rest -= lane[i].long
	}
	for i := len(lane) - 1; rest > 0; i-- {
		extra := min(rest, lane[i].total-lane[i].long)
		lane[i].long, rest = lane[i].long+extra, rest-extra
	}
	return taken, taken == total
}
