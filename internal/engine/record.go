package engine

import (
	"cmp"
	"strings"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// storableID returns a response id that is worth keeping, apart from the content that it came in.
func storableID(id string) string {
	if len(id) < once.MinIDLength || len(id) > pricing.MaxIDBytes {
		return ""
	}
	return strings.ToValidUTF8(strings.Clone(id), "")
}

// describe fills in what the ledger needs to know of an item.
func describe(r *once.Record, s *Source, item *Item, t *dialect.Traits, uncounted bool) {
	tokens := &item.Cost.Tokens
	*r = once.Record{
		Trace: s.Trace, Span: s.Span,
		IDs: [2]once.Key{once.IDKey(cmp.Or(t.ResponseID, item.ID)), once.IDKey(t.RequestID)},
		Counts: once.Counts{
			Prompt: uint32(tokens.Prompt()), Read: uint32(tokens.Reads()), Write: uint32(tokens.Writes()), Output: uint32(tokens.Outputs()),
		},
		Traits: item.pricedTrait() |
			when(t.Agent || item.Cost.Notes.Has(usage.Rollup), once.Agent) |
			when(uncounted || item.Status == usage.Duplicate, once.Witness) |
			when(item.Call.GatewayCache, once.Free) |
			when(t.LooseOutput || item.Cost.Notes.Has(usage.PartialStream), once.Loose) |
			when(t.ClaudeCode, once.Harness) |
			when(t.WrapsClaudeCode, once.WrapsHarness),
	}
	for i := range item.Call.Parts {
		if part := &item.Call.Parts[i]; part.Outside {
			r.Counts.OutsidePrompt += uint32(part.Tokens.Prompt())
			r.Counts.OutsideOutput += uint32(part.Tokens.Outputs())
		}
	}
	if item.Cost.Model != "" {
		r.Model = uint32(once.TextKey(item.Cost.Model)) | 1
	}
	if r.Key == 0 {
		r.Traits |= once.Anonymous
		r.Key = anonymousKey(s, t.Event, r)
	}
	r.Rank = rank(item, r.Traits)
}

// pricedTrait is not given for a cost of nothing, which must not suppress a copy that has the counts.
func (item *Item) pricedTrait() once.Traits {
	cost := &item.Cost
	return when(cost.Priced && (cost.Total != 0 || cost.Tokens != usage.Tokens{}), once.Priced)
}

// anonymousKey names a record that has no span id, by what is the same each time it is delivered.
func anonymousKey(s *Source, event string, r *once.Record) once.Key {
	key := once.Combine(r.IDs[0], r.IDs[1], once.TextKey(event), once.TextKey(s.Scope), once.TextKey(s.Service()),
		once.Key(s.Start), once.Key(r.Counts.Prompt)<<32|once.Key(r.Counts.Output))
	if r.IDs != [2]once.Key{} {
		return key
	}
	// One prompt that is sent to several models, or from several processes, starts in one instant.
	return once.Combine(key, s.Trace, s.Within, once.Key(r.Model), once.Key(r.Counts.Read),
		once.TextKey(s.Lookup("service.instance.id", "host.name")), once.TextKey(s.Conversation()))
}

func when[T once.Traits | uint64](condition bool, value T) T {
	if condition {
		return value
	}
	return 0
}

// PricedRank is the part of a rank that having a cost gives.
const PricedRank uint64 = 1 << 63

// rank orders the copies of a call by how well informed they are, the weightiest matter first.
func rank(item *Item, traits once.Traits) uint64 {
	call, cost := &item.Call, &item.Cost
	details := when[uint64](call.Tier != "", 1) + when[uint64](cost.Speed != "", 1) + when[uint64](cost.Region != "", 1) +
		when[uint64](call.Searches > 0, 1) + when[uint64](call.Refusal != "", 1) + when[uint64](len(call.Parts) > 0, 1)
	const assumptions = usage.RegionAssumed | usage.ProviderAssumed | usage.TierAssumed | usage.CompactionUncached
	output, early := cost.Tokens.Outputs(), int64(merge.MaxEarlyOutput)
	if traits&once.Loose != 0 {
		early *= 2 // it may have added the first frame's count to the last's
	}
	return when(traits&once.Priced != 0, PricedRank) |
		when[uint64](traits&once.Agent == 0, 1<<62) |
		when[uint64](call.HasBilled, 1<<61) |
		when[uint64](!cost.Notes.Has(usage.PartialStream), 1<<60) |
		when[uint64](output > early, 1<<59) |
		uint64(min(cost.Split, usage.Derived))<<57 |
		when[uint64](cost.Tokens.Reads()+cost.Tokens.Writes() > 0, 1<<56) |
		uint64(min(cost.Tokens.Prompt(), 1<<32-1))<<24 |
		details<<21 |
		when[uint64](traits&once.Loose == 0, 1<<20) |
		when[uint64](!cost.Notes.Has(assumptions), 1<<19) |
		when[uint64](cost.Split == usage.Reported, 1<<18) |
		uint64(min(output, 1<<17-1))<<1 |
		when[uint64](item.seen, 1)
}
