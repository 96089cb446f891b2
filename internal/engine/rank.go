package engine

import (
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// PricedRank is the part of a rank that having a cost gives.
const PricedRank uint64 = 1 << 63

// rank orders the copies of a call by how well informed they are, the weightiest matter first.
func rank(item *Item, traits once.Traits) uint64 {
	call, cost := &item.Call, &item.Cost
	details := when[uint64](call.Tier != "", 1) + when[uint64](cost.Speed != "", 1) + when[uint64](cost.Region != "", 1) +
		when[uint64](call.Searches > 0, 1) + when[uint64](call.Refusal != "", 1) + when[uint64](len(call.Parts) > 0, 1)
	const assumptions = usage.RegionAssumed | usage.ProviderAssumed | usage.TierAssumed | usage.CompactionUncached
	return when(traits&once.Priced != 0, PricedRank) |
		when[uint64](traits&once.Agent == 0, 1<<62) |
		when[uint64](call.HasBilled, 1<<61) |
		when[uint64](!cost.Notes.Has(usage.PartialStream), 1<<60) |
		uint64(min(cost.Split, usage.Derived))<<57 |
		when[uint64](cost.Tokens.Reads()+cost.Tokens.Writes() > 0, 1<<56) |
		uint64(min(cost.Tokens.Prompt(), 1<<32-1))<<24 |
		details<<21 |
		when[uint64](traits&once.Loose == 0, 1<<20) |
		when[uint64](!cost.Notes.Has(assumptions), 1<<19) |
		when[uint64](cost.Split == usage.Reported, 1<<18) |
		uint64(min(cost.Tokens.Outputs(), 1<<17-1))<<1 |
		when[uint64](item.seen, 1)
}
