package dialect

import (
	"strings"

	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// minCachedPrompt is the shortest prompt that most providers cache.
const minCachedPrompt = 1024

// gaps says which cache counts a record lacks, where lacking one need not mean 0.
type gaps struct {
	everyCount bool
	writes     bool // it lacks the writes, and shows that the cache is in use
	// asksToCache is set if the recorded request has a cache breakpoint.
	asksToCache bool
}

func (r *Reader) findGaps() (g gaps) {
	all, e := &r.events, r.emitter
	if r.providersOwn || e.cache == omitsZeros || all.Get(merge.Write) > 0 || !all.Has(merge.Output) {
		return g
	}
	g.everyCount = all.SaysNothingOfCache() || e.cache == zeroesUnknown && all.Get(merge.Read) == 0
	if all.Has(merge.Write) && e.cache != zeroesWrites && e.cache != zeroesUnknown && !g.everyCount || all.Has(merge.Uncached) {
		return g
	}
	if all.Get(merge.Read) == 0 && r.roles&(1<<roleParameters|1<<roleRequest) != 0 && strings.Contains(r.text(roleRequestModel), "claude") {
		g.asksToCache = r.scanRequest(false).ttl != 0
	}
	g.writes = g.asksToCache || e.cache == neverHasWrites || all.Get(merge.Read) > 0
	return g
}

// cacheMayBeUnreported reports whether a call's cost may be wrong for want of a cache count.
func (r *Reading) cacheMayBeUnreported(hints *merge.Hints, isClaude bool, tokens *usage.Tokens) bool {
	isLong := tokens[usage.Uncached] >= minCachedPrompt || tokens.Prompt() >= minCachedPrompt && r.gaps.everyCount
	// An input count that leaves the cache out says nothing of the prompt's length.
	mayExclude := hints.Rule == merge.Excludes || hints.Emitter == merge.Excludes || isClaude && (r.gaps.asksToCache || r.emitter.cache == zeroesUnknown || r.emitter.input == maybeAsProvider)
	return r.gaps.everyCount && (isLong || mayExclude || r.emitter.cache == dropsCache) || r.gaps.writes && isClaude && isLong
}
