package once

import (
	"cmp"
	"slices"

	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Loader puts the call and cost that a record has by itself into a result.
type Loader func(record int32, into *pricing.Result)

// Price gives a call the best of each fact that any copy has, and prices it once. If one copy
// has them all, the result is that copy's own, and Price returns it. Otherwise it returns None.
func (d *Decision) Price(call *Call, load Loader, pricer *pricing.Pricer, result *pricing.Result) (complete int32) {
	if first := call.Copies[0]; len(call.Copies) == 1 && (!call.Rollup || d.is(first, Agent|Kept)) || d.is(first, Free) {
		load(first, result)
		return first
	}
	copies := d.loadCopies(call, load)
	host := copies.identity()
	*result = *host.Result
	result.Cost = pricing.Cost{Notes: result.Cost.Notes}
	if host.overruled {
		result.Overrides = pricing.Overrides{}
	}
	copies.mergeTokens(&result.Call)
	copies.mergeTier(&result.Call)
	copies.mergeOtherFacts(result)
	if result.Call.Notes &^= usage.Rollup; call.Rollup {
		result.Call.Notes |= usage.Rollup
	}

	same := copies.best(func(c recordedCall) int64 {
		return when(sameFacts(c.Result, result), 1+when(c.Is(Kept), 2)+when(d.Verdicts[c.index].CanCarry, 1))
	})
	if !sameFacts(same.Result, result) {
		if pricer.Reprice(result); result.Cost.Priced || !copies[0].Cost.Priced {
			return None
		}
		// The model is one that only an earlier pass has a price for, or one copy names a tier that has none.
		same = copies.best(func(c recordedCall) int64 {
			return when(c.Cost.Priced, 1+int64(c.Counts.Read)+int64(c.Counts.Write)+int64(c.Counts.Output)+int64(c.Call.Split))
		})
	}
	load(same.index, result)
	return same.index
}

// recordedCall is a call as one of its copies has it.
type recordedCall struct {
	*Record
	*pricing.Result
	index int32
	// overruled is set if an earlier pass has weighed the copy by rules and prices that this one may
	// not have. It then gives only what no rule can change.
	overruled bool
}

// copies are those of one call, the nearest to the provider first.
type copies []recordedCall

func (d *Decision) loadCopies(call *Call, load Loader) copies {
	costIsKept := slices.ContainsFunc(call.Copies, func(i int32) bool { return d.is(i, Kept) && d.is(i, Priced) && !d.Verdicts[i].Pending })
	d.results = slices.Grow(d.results[:0], min(len(call.Copies), MaxCopies))
	d.loaded = d.loaded[:0]
	for _, i := range call.Copies {
		if len(d.loaded) == MaxCopies || d.givesNoFacts(i, costIsKept) {
			continue
		}
		d.results = d.results[:len(d.results)+1]
		result := &d.results[len(d.results)-1]
		load(i, result)
		result.RecoverCall()
		d.loaded = append(d.loaded, recordedCall{&d.records[i], result, i, costIsKept && d.is(i, WasDuplicate) && !d.is(i, Kept)})
	}
	return d.loaded
}

// best returns the first copy with the highest score.
func (cs copies) best(score func(recordedCall) int64) recordedCall {
	best, highest := cs[0], score(cs[0])
	for _, c := range cs[1:] {
		if s := score(c); s > highest {
			best, highest = c, s
		}
	}
	return best
}

func when(condition bool, score int64) int64 {
	if condition {
		return score
	}
	return 0
}

// identity returns the copy that knows best which model answered, and where.
func (cs copies) identity() recordedCall {
	host := cs.best(func(c recordedCall) int64 {
		return int64(Merit(c.Is(Priced), !c.Is(Agent), !c.overruled, !c.Cost.Notes.Has(usage.ProviderAssumed)))
	})
	return cs.best(func(c recordedCall) int64 {
		return when(c.index == host.index, 1) + when(!c.overruled && c.Is(Priced) && c.Call.Identity == host.Call.Identity && !c.Cost.Notes.Has(usage.RegionAssumed), 2)
	})
}

// The notes that go with one fact.
const (
	promptNotes = usage.CacheUnreported | usage.InputConflict | usage.InputAssumed | usage.CompactionUncached
	outputNotes = usage.PartialStream | usage.OutputIncomplete | usage.ThoughtsAssumed
)

func (cs copies) mergeTokens(call *usage.Call) {
	// Iterations that state their cache counts beat a compaction that is known only by its size.
	itemized := cs.best(func(c recordedCall) int64 {
		return when(len(c.Call.Parts) > 0, 8+when(!c.Call.Notes.Has(usage.CompactionUncached), 8)+int64(c.Call.Split))
	})
	if len(itemized.Call.Parts) > 0 {
		call.Tokens, call.Parts, call.Split = itemized.Call.Tokens, itemized.Call.Parts, itemized.Call.Split
		call.Notes = call.Notes&^(promptNotes|outputNotes) | itemized.Call.Notes&(promptNotes|outputNotes)
		return
	}
	cs.mergePrompt(call)
	cs.mergeOutput(call)
	if slices.ContainsFunc(cs, recordedCall.statesModalities) {
		call.Notes &^= usage.ModalityAssumed
	}
}

// statesModalities reports whether a copy was priced with no guess at the modality of its tokens.
func (c recordedCall) statesModalities() bool {
	return c.Is(Priced) && !c.Call.Notes.Has(usage.ModalityAssumed)
}

func (cs copies) assumeModalities() bool {
	return slices.ContainsFunc(cs, func(c recordedCall) bool { return c.Call.Notes.Has(usage.ModalityAssumed) })
}

// mergePrompt takes the largest prompt, and the reads and the writes from whichever copies know them best.
func (cs copies) mergePrompt(call *usage.Call) {
	modalities := func(t *usage.Tokens) int64 {
		return when(t.Uncached() > t[usage.Uncached] || t.Reads() > t[usage.CacheRead], 1)
	}
	assumed := cs.assumeModalities()
	whole := cs.best(func(c recordedCall) int64 {
		t := &c.Call.Tokens
		return t.Prompt()<<4 + when(t.Reads()+t.Writes() > 0, 8) + when(assumed && c.statesModalities(), 4) + 2*modalities(t) + when(!c.Call.Notes.Has(promptNotes), 1)
	})
	reads := &cs.best(func(c recordedCall) int64 { return c.Call.Tokens.Reads()<<1 + modalities(&c.Call.Tokens) }).Call
	writes := &cs.best(func(c recordedCall) int64 { return c.Call.Tokens.Writes()<<3 + int64(c.Call.Split) }).Call

	t := whole.Call.Tokens
	if t.Reads() == 0 {
		for _, b := range [...]usage.Bucket{usage.CacheRead, usage.CacheReadAudio, usage.CacheReadImage} {
			t[b] = reads.Tokens[b]
			fromModality := min(t[b], t[b.WithoutCache()])
			t[b.WithoutCache()] -= fromModality
			t[usage.Uncached] -= t[b] - fromModality
		}
	}
	t[usage.Uncached] -= writes.Tokens.Writes() - t.Writes()
	t.SetWrites(&writes.Tokens)
	call.Tokens, call.Split = t, writes.Split
	if t[usage.Uncached] < 0 { // the copies contradict each other
		call.Tokens, call.Split = whole.Call.Tokens, whole.Call.Split
	}
	knowsCache := func(c recordedCall) bool {
		return c.Call.Tokens.Reads()+c.Call.Tokens.Writes() > 0 && !c.Call.Notes.Has(usage.CacheUnreported)
	}
	if call.Notes = call.Notes&^promptNotes | whole.Call.Notes&promptNotes; slices.ContainsFunc(cs, knowsCache) {
		call.Notes &^= usage.CacheUnreported
	}
}

// mergeOutput takes the largest count that is exact. An inexact one wins only if the others were cut short,
// or lack just its reasoning.
func (cs copies) mergeOutput(call *usage.Call) {
	most := cs.best(func(c recordedCall) int64 { return c.Call.Tokens.Outputs() }).Call.Tokens.Outputs()
	assumed := cs.assumeModalities()
	from := &cs.best(func(c recordedCall) int64 {
		t := &c.Call.Tokens
		cutShort := t.Outputs() <= maxPlaceholder && most > t.Outputs()+maxPlaceholder
		lacksReasoning := slices.ContainsFunc(cs, func(other recordedCall) bool {
			return other.Counts.Reasoning > 0 && other.Call.Tokens.Outputs() == t.Outputs()+int64(other.Counts.Reasoning)
		})
		return when(!c.Is(InexactOutput) && !cutShort && !lacksReasoning, 1<<60) + t.Outputs()<<3 + when(assumed && c.statesModalities(), 4) +
			when(t.Outputs() > t[usage.Output], 2) + when(!c.Call.Notes.Has(outputNotes), 1)
	}).Call
	for b := range usage.NumBuckets {
		if b.Text() == usage.Output {
			call.Tokens[b] = from.Tokens[b]
		}
	}
	call.Notes = call.Notes&^outputNotes | from.Notes&outputNotes
}

// mergeTier takes the tier that a response reported before the one that a request asked for.
func (cs copies) mergeTier(call *usage.Call) {
	asked := func(c recordedCall) bool { return c.Call.Notes.Has(usage.TierAssumed) }
	from := &cs.best(func(c recordedCall) int64 {
		return when(!asked(c) && (c.Call.Tier != "" || c.Call.TierReported), 2) + when(c.Call.Tier != "", 1)
	}).Call
	call.Tier, call.Notes = from.Tier, call.Notes&^usage.TierAssumed|from.Notes&usage.TierAssumed
	if call.Tier == "" && slices.ContainsFunc(cs, asked) {
		call.Tier = usage.StandardTier // so that a later pass does not take the request's word
	}
}

// mergeOtherFacts fills in what only some copies state.
func (cs copies) mergeOtherFacts(r *pricing.Result) {
	call, overrides := &r.Call, &r.Overrides
	for _, c := range cs {
		call.Speed, call.Window, call.TTL = cmp.Or(call.Speed, c.Call.Speed), cmp.Or(call.Window, c.Call.Window), cmp.Or(call.TTL, c.Call.TTL)
		call.Router = cmp.Or(call.Router, c.Call.Router)
		if call.Searches = max(call.Searches, c.Call.Searches); c.overruled {
			continue
		}
		if c.Call.Provider == call.Provider && !c.Cost.Notes.Has(usage.RegionAssumed) {
			call.Region = cmp.Or(call.Region, c.Call.Region)
		}
		if call.Refusal == "" || call.Refusal == usage.RefusalUnknownCategory {
			call.Refusal = cmp.Or(c.Call.Refusal, call.Refusal)
		}
		if !call.HasBilled {
			call.Billed, call.HasBilled = c.Call.Billed, c.Call.HasBilled
		}
		call.Notes |= c.Call.Notes & usage.AdvisorOmitted
		overrides.Multiplier, overrides.TTL = cmp.Or(overrides.Multiplier, c.Overrides.Multiplier), cmp.Or(overrides.TTL, c.Overrides.TTL)
	}
	if call.Tokens.Outputs() > 0 {
		call.Refusal = ""
	}
	if len(call.Parts) > 0 {
		call.Notes &^= usage.AdvisorOmitted
	}
}

// sameFacts reports whether a copy has all that bears on the cost of the merged call.
func sameFacts(one, merged *pricing.Result) bool {
	a, b := &one.Call, &merged.Call
	const doubts = promptNotes | outputNotes | usage.TierAssumed | usage.AdvisorOmitted | usage.InvalidUsage | usage.Rollup
	sameTTL := a.Tokens[usage.CacheWrite] == 0 || a.TTL == b.TTL && one.Overrides.TTL == merged.Overrides.TTL
	return a.Tokens == b.Tokens && a.Identity == b.Identity && a.Split == b.Split && sameTTL && len(a.Parts) == len(b.Parts) &&
		a.Tier == b.Tier && a.Speed == b.Speed && a.Window == b.Window && a.Region == b.Region && a.Refusal == b.Refusal &&
		a.Searches == b.Searches && a.Router == b.Router && a.HasBilled == b.HasBilled && a.Notes&doubts == b.Notes&doubts &&
		(one.Overrides.Multiplier == nil) == (merged.Overrides.Multiplier == nil)
}
