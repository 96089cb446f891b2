package dialect

import (
	"strings"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Reading is all that one record says. Without usage or anything stored, it has only a Kind and RanModel.
type Reading struct {
	Kind Kind
	// HasUsage is set if the record itself states usage, which Call then gives.
	HasUsage bool
	// RanModel is set if it has none, although it says that a model or an agent ran in it and did not fail.
	RanModel bool
	// NeedsKnownModel is set if the usage is a call's only if the catalog has the model.
	NeedsKnownModel bool
	// Stored is what an earlier pass wrote, or nil.
	Stored *attrs.Stored

	Identity              usage.Identity
	ResponseID, RequestID string
	IDFromContent         bool   // only events or content hold the response id
	Event                 string // its name, or that of the event that it logs
	Traits                once.Traits
	CodingAgent           CodingAgent
	// Stated holds the token attributes that are corrected if they are wrong.
	Stated []attrs.Stated
	// UnknownKeys are the attributes with a count that was not understood.
	UnknownKeys []string
	// StatedCost is what Claude Code worked out for the call, from facts that its record does not show.
	StatedCost    float64
	HasStatedCost bool

	evidence                          *merge.Stream
	emitter                           *Emitter
	notes                             usage.Notes
	compactionInput, compactionOutput int64
	// hasProvidersInput is set if the input count is the provider's own, whatever that includes.
	hasProvidersInput bool
	tierRequested     bool // the tier is only the one that was asked for
	gatewayCache      bool
	noConvention      bool            // as in merge.Hints
	reasoning         merge.Inclusion // whether the output count has it
	gaps              gaps
}

// Call fills in the counts and facts of the call that the record states. How to read its counts
// depends on the provider and the model, so those come first.
func (r *Reading) Call(hints merge.Hints, listing *pricing.Listing, call *usage.Call) {
	all := r.evidence
	if call.Notes |= r.notes; !all.Any() && len(all.Iterations) == 0 && !all.Several() {
		call.Notes |= usage.InvalidUsage
		return
	}
	if call.Notes.Has(usage.NotInference) {
		return // none of its tokens is billed, and it is no copy of the call that they were counted for
	}
	isClaude := strings.HasPrefix(hints.Model, "claude")
	if r.hasProvidersInput && (hints.Provider == "anthropic" || hints.Provider == "aws.bedrock" || isClaude) || r.emitter.input == excludesCache {
		hints.Emitter = merge.Excludes
	}
	hints.Reasoning, hints.NoConvention = r.reasoning, r.noConvention
	if all.Resolve(&hints, call); call.Notes.Has(usage.InvalidUsage) {
		return
	}
	if call.TierReported = !r.tierRequested; r.tierRequested && call.Tier != "" {
		call.Notes |= usage.TierAssumed
	}
	if (!all.Has(merge.Output) || r.gaps.closingUsage) && len(call.Parts)+len(all.Iterations) == 0 && isClaude {
		call.Notes |= usage.PartialStream
	}
	// A model that bills its output has one, which embedding models do not.
	lacksOutput := !all.Has(merge.Output) && r.Kind == Call && listing.HasOutputRate(call.Time())
	lacksAll := r.gaps.onlyZeros && r.Kind <= Call && !r.gatewayCache
	if (r.gaps.input || lacksOutput || lacksAll) && len(call.Parts)+len(all.Iterations) == 0 && call.Refusal == "" {
		call.Notes |= usage.PartialStream
	}
	if (r.gaps.everyCount || r.gaps.writes) && r.cacheMayBeUnreported(&hints, isClaude, &call.Tokens) && listing.HasCacheRate(call.Time()) {
		call.Notes |= usage.CacheUnreported
	}
	if r.gaps.thoughts && listing.Known() && thinksByDefault(hints.Model) {
		call.Notes |= usage.OutputIncomplete
	}
	if r.gaps.thoughtsInTotal && listing.Known() && thinksByDefault(hints.Model) {
		call.Notes |= usage.ThoughtsAssumed
	}
	if r.Kind > Call {
		call.Notes |= usage.Rollup
	}
	call.GatewayCache = r.gatewayCache
	r.addCompaction(call)
}

// addCompaction adds what Anthropic's SDKs keep outside the other counts, with no word on its cache use.
func (r *Reading) addCompaction(call *usage.Call) {
	input, output := r.compactionInput, r.compactionOutput
	if min(input, output) < 0 || max(input, output) > usage.MaxCount {
		call.Notes |= usage.InvalidUsage
	} else if input+output > 0 {
		compaction := usage.Part{Tokens: usage.Tokens{usage.Uncached: input, usage.Output: output}, Outside: true}
		call.Parts = []usage.Part{compaction, {Tokens: call.Tokens, Refusal: call.Refusal}}
		call.Tokens.Add(&compaction.Tokens)
		call.Notes, call.Refusal = call.Notes|usage.CompactionUncached, ""
	}
}

// AddHints gives a stored call what only the record shows: the facts that have no price, but help to
// find and merge its copies.
func (r *Reading) AddHints(call *usage.Call) {
	if r.HasUsage {
		call.TierReported, call.Reasoning = !r.tierRequested, r.evidence.AllReasoning()
	}
}
