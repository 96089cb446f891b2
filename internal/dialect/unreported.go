package dialect

import (
	"slices"
	"strings"

	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// minCachedPrompt is the shortest prompt that most providers cache.
const minCachedPrompt = 1024

// gaps says which counts a record lacks, where lacking one need not mean 0.
type gaps struct {
	everyCount bool
	writes     bool // it lacks the writes, and shows that the cache is in use
	// translated is set if a framework has put Claude's usage in other words, and left the cache out.
	translated bool
	// asksToCache is set if the recorded request has a cache breakpoint.
	asksToCache bool
	// input is set if there is no count of it, although every call has a prompt.
	input bool
	// onlyZeros is set if every count is 0 although the call did not fail, as for a stream whose usage never came.
	onlyZeros bool
	// thoughts is set if neither a count of them nor a total shows that the output has the reasoning in it.
	thoughts bool
	// thoughtsInTotal is set if only a total shows that, and the emitter may have added it up by itself.
	thoughtsInTotal bool
	// closingUsage is set if the output is the 1 that opens a stream of Claude's, and no reason says that it ended there.
	closingUsage bool
}

func (r *Reader) findGaps() (g gaps) {
	all, e := &r.events, r.emitter
	g.input = !all.Has(merge.Input) && !all.Has(merge.Uncached)
	if all.Get(merge.Input)|all.Get(merge.Output) == 0 && all.IsAllZero() {
		g.onlyZeros = !failed(r.record)
	}
	if !all.Has(merge.Reasoning) && !all.Has(merge.Thoughts) && all.Get(merge.Output) > 0 && !r.providersOwn && e.reasoning != merge.Includes {
		g.thoughts, g.thoughtsInTotal = !all.Has(merge.Total), all.Has(merge.Total) && !e.isListed()
	}
	g.closingUsage = all.Get(merge.Output) == 1 && !r.providersOwn && all.StopReason == "" && r.facts[roleFinishReasons] == 0 && e.family == 0
	g.translated = r.providersOwn && r.restatesClaudes()
	if r.providersOwn && !g.translated || e.cache == omitsZeros || all.Get(merge.Write) > 0 || !all.Has(merge.Output) {
		return g
	}
	g.everyCount = all.SaysNothingOfCache() || e.cache == zeroesUnknown && all.Get(merge.Read) == 0
	if all.Has(merge.Write) && !r.mayZeroWrites() && !g.everyCount || all.Has(merge.Uncached) {
		return g
	}
	if all.Get(merge.Read) == 0 && r.roles&(1<<roleParameters|1<<roleRequest) != 0 && strings.Contains(r.text(roleRequestModel), "claude") {
		g.asksToCache = r.scanRequest(false).ttl != 0
	}
	g.writes = g.asksToCache || e.cache == neverHasWrites || all.Get(merge.Read) > 0
	return g
}

// restatesClaudes reports whether raw usage is Claude's in Gemini's words, with nothing of the cache.
// A framework has then translated it, and may have dropped those counts.
func (r *Reader) restatesClaudes() bool {
	return r.events.InGeminisWords() && r.events.SaysNothingOfCache() && strings.Contains(r.text(roleRequestModel), "claude")
}

// mayZeroWrites reports whether a count of 0 writes may come from LangChain, which has 0 there when it has
// them by TTL. Its tracers name a span after the model's class.
func (r *Reader) mayZeroWrites() bool {
	if e := r.emitter; e.isListed() {
		return e.cache == zeroesWrites || e.cache == zeroesUnknown
	}
	return strings.Contains(r.name, "ChatAnthropic")
}

// cacheMayBeUnreported reports whether a call's cost may be wrong for want of a cache count.
func (r *Reading) cacheMayBeUnreported(hints *merge.Hints, isClaude bool, tokens *usage.Tokens) bool {
	isLong := tokens[usage.Uncached] >= minCachedPrompt || tokens.Prompt() >= minCachedPrompt && r.gaps.everyCount
	// An input count that leaves the cache out says nothing of the prompt's length.
	mayExclude := hints.Rule == merge.Excludes || hints.Emitter == merge.Excludes ||
		isClaude && (r.gaps.asksToCache || r.gaps.translated && hints.Rule == merge.Unstated || r.emitter.cache == zeroesUnknown || r.mayHaveClaudesInput(hints))
	if r.gaps.everyCount && (isLong || mayExclude || r.emitter.cache == dropsCache) {
		return true
	}
	// Writes that are not reported are in the uncached input, or nowhere: an unlisted emitter may leave them out of it.
	return r.gaps.writes && isClaude && (isLong || !r.emitter.isListed())
}

// mayHaveClaudesInput reports whether nothing rules out that the input count is Anthropic's own, which
// many emitters pass on as it is.
func (r *Reading) mayHaveClaudesInput(hints *merge.Hints) bool {
	return (!r.emitter.isListed() || r.emitter.input == byRelease) && hints.Rule == merge.Unstated && !r.gatewayCache && !speaksOpenAI(r.Identity.Provider)
}

// thinksByDefault reports whether a model is a Gemini that thinks unless it is told not to. Its API counts
// the thoughts apart from the answer, so an emitter has to add them by itself.
func thinksByDefault(model string) bool {
	version, isGemini := strings.CutPrefix(model, "gemini-")
	return isGemini && version >= "2.5" && !slices.ContainsFunc(doNotThink, func(part string) bool { return strings.Contains(version, part) })
}

// doNotThink are the parts of the ids of the later Gemini models that do not think by default.
var doNotThink = []string{"2.5-flash-lite", "2.5-flash-image", "embedding", "tts", "live", "audio"}
