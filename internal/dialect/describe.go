package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// describe fills in all of a reading that is not a count.
func (r *Reader) describe(out *Reading) {
	e := r.emitter
	out.Identity = usage.Identity{
		Provider: r.text(roleProvider), Request: r.text(roleRequestModel), Response: r.text(roleResponseModel), Host: r.text(roleHost),
	}
	if r.roles&(1<<rolePlainProvider|1<<roleProviderModel|1<<roleMetadata|1<<roleOpenRouter) != 0 {
		r.completeIdentity(&out.Identity)
	}
	if r.underPrefix.Request != "" && out.HasUsage {
		out.Identity.Request, out.Identity.Provider = r.underPrefix.Request, cmp.Or(out.Identity.Provider, r.underPrefix.Provider)
	}
	if out.Identity.Request == "" && out.Identity.Response == "" {
		out.Identity.Request = cmp.Or(r.requestedModel(), r.modelInName())
	}
	if e.cutsBedrockID {
		out.Identity.Request = pricing.RestoreBedrockID(out.Identity.Request)
	}
	out.ResponseID, out.RequestID, out.Event = r.text(roleResponseID), r.text(roleRequestID), cmp.Or(r.text(roleEvent), r.name)
	out.CodingAgent = e.family
	// Elsewhere, a plain request_id is the application's own, and many calls can share it.
	if e.family != ClaudeCode && out.RequestID != "" && r.isKeyOf(roleRequestID, "request_id") {
		out.RequestID = ""
	}
	out.Traits = once.TraitsIf(out.Kind > Call, once.Agent) | once.TraitsIf(e.family == ClaudeCode, once.ClaudeCode) | once.TraitsIf(e.agentIsCall, once.WrapsClaudeCode) |
		once.TraitsIf(out.Kind > Call && e.reportsCalls || e.repeats != "" && e.repeats == out.Event, once.Repeated) | once.TraitsIf(e.inexactOutput, once.InexactOutput)
	if out.HasUsage {
		r.describeUsage(out)
	}
}

// modelInName returns the model of a span whose whole name is an operation and a well-known model, as "chat gpt-5"
// and "llm.openai/gpt-5" are. Any other name may be a user's text. A key for a model, or an earlier pass, knows better.
func (r *Reader) modelInName() string {
	if r.roles&(1<<roleOwnModel|1<<roleStored) != 0 {
		return ""
	}
	for _, operation := range [...]string{"chat ", "text_completion ", "generate_content ", "llm."} {
		if model, found := strings.CutPrefix(r.name, operation); found && isWellKnown(model) && isName(model) {
			return model
		}
	}
	return ""
}

// completeIdentity uses the attributes that few records have.
func (r *Reader) completeIdentity(id *usage.Identity) {
	if !r.modelHasNamespace() && r.ownWords || r.firstOfBody < len(r.hits) {
		id.Provider = cmp.Or(id.Provider, r.text(rolePlainProvider))
	}
	if metadata := r.text(roleMetadata); metadata != "" && (id.Provider == "" || id.Request == "") {
		id.Provider = cmp.Or(id.Provider, gjson.Get(metadata, "ls_provider").Str)
		id.Request = cmp.Or(id.Request, gjson.Get(metadata, "ls_model_name").Str)
	}
	if r.facts[roleOpenRouter] != 0 {
		id.Provider = "openrouter" // its records name the host that it picked
	}
	// A gateway's caller uses an alias, and the response may repeat it. At Azure, the gateway asks for a deployment.
	if asked := r.text(roleProviderModel); asked != "" && !strings.HasPrefix(asked, "azure/") {
		if id.Response == id.Request {
			id.Response = ""
		}
		id.Request = asked
	}
}

// describeUsage adds what the evidence shows, and what is needed to turn that into a call.
func (r *Reader) describeUsage(out *Reading) {
	all, e, id := &r.events, r.emitter, &out.Identity
	if answerer := all.Answerer(); answerer != "" {
		// The attribute's id may be the only one that names the region.
		id.Request, id.Response = cmp.Or(id.Request, id.Response), answerer
	}
	if out.ResponseID == "" {
		out.ResponseID, out.IDFromContent = all.ID, true
	}
	out.Traits |= once.TraitsIf(!all.Has(merge.Output) || all.Partial(), once.InexactOutput)
	out.tierRequested = r.fillFacts()
	out.notes = r.notes
	out.hasProvidersInput = r.passesOnInput(out.Stated) && !speaksOpenAI(id.Provider)
	out.emitter, out.noConvention, out.NeedsKnownModel = e, r.ownWords && !e.isListed() || e.input == byRelease, r.needsKnownModel
	if out.reasoning = e.reasoning; r.text(roleSemantics) == "inclusive" {
		out.reasoning = merge.Includes
	}
	out.gaps = r.findGaps()
	if !all.Has(merge.Read) && !r.providersOwn && all.Has(merge.Output) {
		out.notes |= e.withoutReads
	}
	if onlyCountsTokens(r.text(roleKind)) {
		out.notes |= usage.NotInference
	}
	// An OpenAI batch has the usage of all its requests.
	if strings.HasPrefix(out.ResponseID, "batch_") && !strings.HasPrefix(out.ResponseID, "batch_req") {
		all.Tier, out.tierRequested, out.notes = "batch", false, out.notes|usage.Rollup
	}
	if v, ok := r.value(roleStatedCost); ok && e.family == ClaudeCode {
		out.StatedCost, out.HasStatedCost = attrs.Amount(v)
	}
	if r.roles>>roleCompactionInput&(1<<(roleCorrected-roleCompactionInput)-1) != 0 {
		r.describeExtras(out)
	}
}

// passesOnInput reports whether the record's input count is known to be the provider's own.
func (r *Reader) passesOnInput(stated []attrs.Stated) bool {
	switch r.emitter.input {
	case asProviderOnConverse:
		return strings.Contains(r.name, "converse")
	case asProviderWithGenAIKeys:
		return slices.ContainsFunc(stated, func(s attrs.Stated) bool { return s.Key == attrs.InputKey })
	default:
		return r.emitter.input == asProvider
	}
}

// speaksOpenAI reports whether a provider, as the record names it, has OpenAI's API. The input
// count there includes the cache, for Claude too.
func speaksOpenAI(provider string) bool {
	provider = strings.ToLower(provider)
	return strings.Contains(provider, "openai") || strings.HasPrefix(provider, "openrouter")
}

// fillFacts adds the attributes' facts to the evidence, and reports whether the tier is only the requested one.
func (r *Reader) fillFacts() (tierRequested bool) {
	all := &r.events
	if all.Tier = cmp.Or(all.Tier, r.text(roleTier)); all.Tier == "" {
		all.Tier, tierRequested = r.text(roleRequestTier), true
	}
	if r.roles&(1<<roleParameters) != 0 && (all.Tier == "" || all.Speed == "" && !r.providersOwn) {
		tier, speed := r.requestedTier()
		if all.Tier = cmp.Or(all.Tier, tier); speed != "" && all.Speed == "" && !r.providersOwn {
			all.Speed, r.notes = speed, r.notes|usage.TierAssumed
		}
	}
	switch r.emitter.family {
	case ClaudeCode:
		all.Speed = cmp.Or(all.Speed, r.text(roleSpeed))
	case Codex:
		all.Tier = cmp.Or(all.Tier, r.text(rolePlainTier))
	}
	if all.StopReason == "" {
		all.StopReason, all.StopCategory = r.text(roleStopReason), r.text(roleStopCategory)
		// Only Anthropic's own spans would have the category if there were one.
		if all.StopReason == "refusal" && !strings.HasPrefix(r.hits[r.facts[roleStopReason]-1].key.name, "anthropic.") {
			all.StopCategory = usage.RefusalUnknownCategory
		}
	}
	if reasons, ok := r.value(roleFinishReasons); ok && all.StopReason == "" && all.Get(merge.Output) == 0 &&
		strings.Contains(reasons.AsString(), "refusal") {
		all.StopReason, all.StopCategory = "refusal", usage.RefusalUnknownCategory
	}
	if all.TTL == 0 && all.Get(merge.Write) > 0 && r.roles&(1<<roleTTL|1<<roleParameters|1<<roleRequest) != 0 && !all.HasSplit() {
		if all.TTL = usage.ParseTTL(r.text(roleTTL)); all.TTL == 0 {
			all.TTL = r.requestedTTL()
		}
	}
	return tierRequested
}

func (r *Reader) count(fact role) int64 {
	if v, ok := r.value(fact); ok {
		n, _ := attrs.Count(v)
		return n
	}
	return 0
}

// isSet reports whether a fact that is a flag is on.
func (r *Reader) isSet(fact role) bool {
	v, ok := r.value(fact)
	return ok && slices.Contains([]string{"true", "hit", "1"}, strings.ToLower(v.AsString()))
}

// describeExtras handles the facts that few records have.
func (r *Reader) describeExtras(out *Reading) {
	out.gatewayCache = r.isSet(roleCacheHit) || servedFromCache(r.text(roleHiddenParams))
	// Other emitters have their own estimate under the same key. With the user's own key, the host bills the tokens.
	if v, ok := r.value(roleOpenRoutersBill); ok && r.facts[roleOpenRouter] != 0 && !r.isSet(roleOwnKey) && !r.events.HasCost {
		if amount, _ := attrs.Amount(v); amount > 0 && usage.IsBilledAmount(amount) {
			r.events.Cost, r.events.HasCost = amount, true
		}
	}
	if len(r.events.Iterations) > 0 || r.events.Several() {
		return
	}
	if r.count(roleAdvisor) > 0 {
		out.notes |= usage.AdvisorOmitted
	}
	out.compactionInput, out.compactionOutput = r.count(roleCompactionInput), r.count(roleCompactionOutput)
}
