// Package caching estimates what cache writes wasted, and which TTL would have cost less.
package caching

import (
	"cmp"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Model works out from token counts alone what each call found in the provider's cache.
// A call leaves a cached prefix as long as what it read and wrote, and that length names the prefix.
type Model struct {
	history *history.History
	uses    []use
	kinds   map[useKind]*kindInfo
	caches  map[cacheKey]cacheID
	lanes   map[laneKey]*lane
}

// use is one call's use of the cache.
type use struct {
	start          int64
	thread         once.Key
	kind           *kindInfo
	read, write    uint32
	long           uint32  // the writes at the longer TTL
	used           uint32  // of its writes, those that were read back or written again
	rewritten      uint32  // of its writes, those that had been written before
	total          float64 // its cost
	previous       int32   // the use whose prompt it extends, or none
	covered        bool    // it is in the report's range
	inConversation bool    // its thread is a conversation, and not just a trace
	assumed        bool    // the TTL of its writes is not known
	cause          cause   // of its rewritten tokens
	extended       bool    // a later use extends its prompt
}

const none = -1

func (u *use) prefix() uint32 { return u.read + u.write }

type useKind struct {
	profile uint32
	laneKey
}

type laneKey struct {
	service  string
	subagent bool
}

// kindInfo is what the calls of one kind share. Rates are in dollars a token.
type kindInfo struct {
	cache                                 cacheID
	service                               once.Key
	lane                                  *lane // if the TTL is a choice between 5m and 1h
	uncached, read, shortWrite, longWrite float64
	ttls                                  [2]int64 // in nanoseconds
}

// These index what there is one of for each TTL.
const short, long = 0, 1

func (k *kindInfo) ttl(isLong bool) int64 {
	if isLong {
		return k.ttls[long]
	}
	return k.ttls[short]
}

// cacheKey names one cache.
type cacheKey struct{ service, provider, model string }

type cacheID uint32

// NewModel returns a model with no calls.
func NewModel(h *history.History) *Model {
	return &Model{
		history: h, uses: make([]use, 0, h.Len()),
		kinds: map[useKind]*kindInfo{}, caches: map[cacheKey]cacheID{}, lanes: map[laneKey]*lane{},
	}
}

// Add takes a call. One that is not covered only shows what the cache held.
func (m *Model) Add(call *history.Call, covered bool) {
	t := &call.Cost.Tokens
	// A roll-up sums many prompts, and a call with iterations several.
	if call.Status != usage.Priced || t.Reads()+t.Writes() == 0 || t.Prompt() >= 1<<32 ||
		call.Cost.Notes.Has(usage.Rollup|usage.GatewayCache|usage.RefusalUnbilled) || len(call.Call.Parts) > 0 {
		return
	}
	key := useKind{call.Profile, laneKey{call.Service, call.Subagent}}
	kind, known := m.kinds[key]
	if !known {
		kind = m.newKindInfo(key.laneKey, call)
		m.kinds[key] = kind
	}
	if kind != nil {
		m.uses = append(m.uses, use{
			start: call.Call.Start, thread: call.Thread, kind: kind, read: uint32(t.Reads()), write: uint32(t.Writes()),
			long: uint32(t[usage.CacheWrite1h] + t[usage.CacheWrite12h]), total: call.Cost.Total, covered: covered,
			previous: none, inConversation: call.Conversation != "", assumed: !call.Cost.Split.IsEvidence(),
		})
	}
}

// newKindInfo returns nil for a model whose writes have no TTL and no price of their own.
func (m *Model) newKindInfo(key laneKey, call *history.Call) *kindInfo {
	cache, quote := cacheKey{call.Service, call.Cost.Provider, call.Cost.Model}, m.history.Quote(call)
	if m.caches[cache] == 0 {
		m.caches[cache] = cacheID(len(m.caches) + 1)
	}
	k := &kindInfo{cache: m.caches[cache], service: once.TextKey(call.Service)}
	rate := func(b usage.Bucket) (float64, bool) { return quote.Rate(pricing.Item(b)) }
	k.uncached, _ = rate(usage.Uncached)
	k.read, _ = rate(usage.CacheRead)
	var has bool
	if k.shortWrite, has = rate(usage.CacheWrite5m); has {
		if k.longWrite, has = rate(usage.CacheWrite1h); has {
			k.lane = cmp.Or(m.lanes[key], &lane{Advice: Advice{Service: key.service, Lane: call.Lane()}})
			m.lanes[key] = k.lane
		}
		k.ttls = [2]int64{int64(5 * time.Minute), int64(time.Hour)}
	} else if k.shortWrite, has = rate(usage.CacheWrite30m); has {
		k.longWrite, _ = rate(usage.CacheWrite12h)
		k.ttls = [2]int64{int64(30 * time.Minute), int64(12 * time.Hour)}
	} else {
		return nil
	}
	return k
}

// Analyze estimates the waste and the advice. Now tells which of the last writes can still be read.
func (m *Model) Analyze(now time.Time) (Waste, []Advice) {
	// Among calls of one instant, one that reads more comes later, whatever the order of the files.
	slices.SortFunc(m.uses, func(a, b use) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Or(cmp.Compare(a.read, b.read), cmp.Compare(a.write, b.write), cmp.Compare(a.thread, b.thread))
	})
	m.replay()
	return m.waste(now.UnixNano()), m.advise()
}

// writeRate is the mean rate of the call's writes.
func (u *use) writeRate() float64 {
	if u.write == 0 {
		return 0
	}
	return (float64(u.write-u.long)*u.kind.shortWrite + float64(u.long)*u.kind.longWrite) / float64(u.write)
}

// ttl is that of the end of what the call wrote, where the shorter TTL always stands.
func (u *use) ttl() int64 { return u.kind.ttl(u.long == u.write) }

// markUsed notes that a later call had a use for the prompt up to this length.
func (u *use) markUsed(length uint32) {
	if u != nil && length > u.read {
		u.used = max(u.used, min(length-u.read, u.write))
	}
}
