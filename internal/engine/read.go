package engine

import (
	"cmp"
	"slices"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/memory"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/rules"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// origin is where a record's call and cost come from.
type origin uint8

const (
	nowhere      origin = iota // it has no usage
	storedCost                 // it keeps what an earlier pass wrote
	storedCounts               // the counts of an earlier pass are priced again
	ownEvidence                // what the emitter wrote is priced
)

// originOf holds the rules of a second pass.
func originOf(r *dialect.Reading, reprice bool) origin {
	stored := cmp.Or(r.Stored, &nothingStored)
	switch hasCost := stored.Cost.Priced; {
	case hasCost && !reprice && (stored.HasCounts || stored.Status == usage.Priced):
		return storedCost
	case stored.HasCounts:
		return storedCounts
	case r.HasUsage:
		return ownEvidence
	case stored.Status != usage.NoStatus:
		return storedCost // there is nothing to work it out from
	}
	return nowhere
}

var nothingStored attrs.Stored

// addItem adds a record to the run of items that are to be priced, and reports whether it has usage.
func (b *Batch) addItem(s *Source, r *dialect.Reading) bool {
	origin, stored := originOf(r, b.engine.config.Reprice), cmp.Or(r.Stored, &nothingStored)
	if origin == nowhere || r.NeedsKnownModel && r.Stored == nil && !b.Pricer.Lookup(&r.Identity).Known() {
		return false
	}
	item, t := extend(&b.Items), extend(&b.targets)
	call := &item.Call
	if origin != ownEvidence {
		item.Result = stored.Result
		r.AddHints(call)
	}
	call.Identity, call.Start = r.Identity, s.Start
	call.Provider, call.Stored = cmp.Or(stored.Cost.Provider, call.Provider), stored.Cost.Model
	var effect rules.Effect
	listing := b.identify(s, call, &effect)

	hints := merge.Hints{Rule: effect.Input, Provider: listing.Provider, Model: listing.Model}
	if origin == ownEvidence {
		b.resolve(r, hints, listing, call)
	} else if origin == storedCounts && r.HasUsage && !call.Split.IsEvidence() {
		b.reconsiderSplit(r, hints, listing, call)
	}
	if origin != storedCost {
		item.Overrides = effect.Overrides
	}

	// The parts of a cost are still needed for any backend that an earlier pass wrote them for.
	b.run = append(b.run, toPrice{listing, !b.engine.config.Breakdown && b.engine.backends == 0 && r.Stored == nil})

	item.Outcome = stored.Outcome
	item.Traits = r.Traits | stored.EarlierTraits() | once.TraitsIf(effect.Uncounted, once.Uncounted) | once.TraitsIf(origin == storedCost, once.Kept)
	t.Attributes, t.Seen, t.Handles, t.hasSpanID = s.Attributes, r.Stored != nil, stored.Handles, s.Key != 0
	if t.ID == "" && r.IDFromContent {
		t.ID = storableID(r.ResponseID)
	}
	if origin == ownEvidence {
		b.UnknownKeys = append(b.UnknownKeys, r.UnknownKeys...)
	}
	b.stated = append(b.stated, r.Stated...)
	t.Stated = b.stated[len(b.stated)-len(r.Stated):]
	if describe(item, s, r, &t.Handles); item.Key == 0 {
		b.priceRun() // the key is made from its counts as they were priced
		item.Key = b.keyFromContent(s, r.Event, &item.Record)
	}
	extend(&b.Marks).WantsSubtree = s.WantsSubtree(r.Kind)
	return true
}

// extend adds an element to one of the batch's lists, to be filled in where it is. Release has zeroed
// the spare ones, and an item is too large to zero twice or to copy.
func extend[T once.Item | target | memory.Marks](list *[]T) *T {
	*list = slices.Grow(*list, 1)[:len(*list)+1]
	return &(*list)[len(*list)-1]
}

// identify works out who served the call, and what the user's rules say of it.
func (b *Batch) identify(s *Source, call *usage.Call, effect *rules.Effect) *pricing.Listing {
	set := b.engine.rules
	if set.Empty() {
		return b.Pricer.Lookup(&call.Identity)
	}
	subject := rules.Subject{Attributes: s.Attributes, Resource: s.Resource, Scope: s.Scope, Start: call.Time()}
	*effect = set.Apply(&subject)
	if effect.Provider != "" {
		call.Provider, call.Host = effect.Provider, ""
	}
	if effect.Model != "" {
		call.Response, call.Stored = effect.Model, ""
	}
	listing := b.Pricer.Lookup(&call.Identity)
	if set.NeedsModel {
		subject.Provider, subject.Model = listing.Provider, listing.Model
		*effect = set.Apply(&subject)
	}
	return listing
}

// resolve turns the record's own evidence into a call.
func (b *Batch) resolve(r *dialect.Reading, hints merge.Hints, listing *pricing.Listing, call *usage.Call) {
	r.Call(hints, listing, call)
	if r.HasStatedCost && hints.Provider == "anthropic" && len(call.Parts) == 0 {
		b.Pricer.Reconcile(call, r.StatedCost)
	}
}

// reconsiderSplit lets real evidence replace a split that was assumed or apportioned.
func (b *Batch) reconsiderSplit(r *dialect.Reading, hints merge.Hints, listing *pricing.Listing, call *usage.Call) {
	again := usage.Call{Identity: call.Identity, Start: call.Start}
	b.resolve(r, hints, listing, &again)
	call.TTL = cmp.Or(call.TTL, again.TTL)
	if again.Split.IsEvidence() && again.Tokens.Writes() == call.Tokens.Writes() && len(call.Parts)+len(again.Parts) == 0 {
		call.Tokens.SetWrites(&again.Tokens)
		call.Split = again.Split
	}
}
