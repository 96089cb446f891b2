package engine

import (
	"cmp"
	"strings"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// storableID returns a response id that is worth keeping, apart from the content that it came in.
func storableID(id string) string {
	if len(id) < once.MinIDLength || len(id) > usage.MaxIDBytes {
		return ""
	}
	return strings.Clone(usage.Clip(id, usage.MaxIDBytes))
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
