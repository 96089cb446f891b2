package caching

import "github.com/cacheusage/cacheusage/internal/once"

// cachedPrefix is the start of a prompt that a provider holds.
type cachedPrefix struct {
	writer   int32 // 1 + the index of the use that wrote it, or 0 if that was not seen
	long     bool  // it has the longer TTL
	lastUsed int64
}

// cause is why a prefix was written again.
type cause uint8

const (
	expired cause = iota
	changedPrefix
	modelSwitch
)

// prefixKey names a prefix by its cache and its length.
type prefixKey struct {
	cache  cacheID
	length uint32
}

// position is a thread's last call, and the prefix that it left.
type position struct {
	last   int32
	prefix *cachedPrefix
}

// cacheState is that of the providers' caches, as far as the calls so far show it.
type cacheState struct {
	uses     []use
	prefixes map[prefixKey]*cachedPrefix
	threads  map[once.Key]position
	// firsts holds the first call of each call's chain of prompts, and lasts the latest call of each first's.
	firsts, lasts []int32
	lastCold      map[cacheID]*cachedPrefix // the last prefix written from nothing
}

// replay goes through the calls in the order of time, and links each to the one whose prompt it extends.
func (m *Model) replay() {
	c := cacheState{
		uses: m.uses, prefixes: map[prefixKey]*cachedPrefix{}, threads: map[once.Key]position{},
		firsts: make([]int32, len(m.uses)), lasts: make([]int32, len(m.uses)), lastCold: map[cacheID]*cachedPrefix{},
	}
	for i := range int32(len(m.uses)) {
		u := &m.uses[i]
		thread := u.thread + u.kind.service
		previous := c.threads[thread]
		c.link(i, previous)
		left := c.read(u, previous)
		if u.write > 0 {
			c.findRewrite(u, previous)
			left = &cachedPrefix{writer: i + 1, lastUsed: u.start, long: u.long == u.write}
			if c.prefixes[prefixKey{u.kind.cache, u.prefix()}] = left; u.read == 0 {
				c.lastCold[u.kind.cache] = left
			}
		}
		if u.thread != 0 {
			c.threads[thread] = position{i, left}
		}
	}
}

// lastOf returns a thread's last call, or nil.
func (c *cacheState) lastOf(p position) *use {
	if p.prefix == nil {
		return nil
	}
	return &c.uses[p.last]
}

// writerOf returns the call that wrote a prefix, or nil.
func (c *cacheState) writerOf(e *cachedPrefix) *use {
	if e == nil || e.writer == 0 {
		return nil
	}
	return &c.uses[e.writer-1]
}

// link finds the call whose prompt this one extends. That is the last of its thread, unless it read
// exactly what another call left: a conversation may span traces, and a trace may hold several prompts.
func (c *cacheState) link(i int32, previous position) {
	u, last := &c.uses[i], c.lastOf(previous)
	if last != nil && last.kind.cache == u.kind.cache {
		u.previous = previous.last
	}
	if u.read > 0 && u.write > 0 && (u.previous == none || last.prefix() != u.read) {
		source := c.prefixes[prefixKey{u.kind.cache, u.read}]
		if writer := c.writerOf(source); writer != nil && writer.prefix() == u.read && (!u.inConversation || writer.thread == u.thread) {
			latest := source.writer - 1
			if writer.extended { // the call edited or dropped the turns since
				latest = c.lasts[c.firsts[latest]]
			}
			if u.start-c.uses[latest].start <= u.kind.ttls[long] {
				u.previous = latest
			}
		}
	}
	if c.firsts[i] = i; u.previous != none {
		c.uses[u.previous].extended, c.firsts[i] = true, c.firsts[u.previous]
	}
	c.lasts[c.firsts[i]] = i
}

// read returns what the call read: its thread's last prefix, another of that length, or the start of a longer one.
func (c *cacheState) read(u *use, previous position) *cachedPrefix {
	if u.read == 0 {
		return nil
	}
	key, last := prefixKey{u.kind.cache, u.read}, c.lastOf(previous)
	own := last != nil && last.kind.cache == key.cache && last.prefix() >= u.read
	source := previous.prefix
	if !own || last.prefix() > u.read {
		cold := c.lastCold[u.kind.cache]
		switch source = c.prefixes[key]; {
		case source != nil:
		case own:
			source = new(*previous.prefix)
		case cold != nil && c.writerOf(cold).prefix() > u.read:
			source = new(*cold)
		default:
			source = &cachedPrefix{}
		}
		c.prefixes[key] = source
	}
	source.lastUsed = u.start
	c.writerOf(source).markUsed(u.read)
	return source
}

// findRewrite finds what the call wrote again: the rest of its thread's last prefix, or a known prefix of its length.
func (c *cacheState) findRewrite(u *use, previous position) {
	lost, length, switched := previous.prefix, u.prefix(), false
	if last := c.lastOf(previous); last != nil {
		length, switched = last.prefix(), last.kind.cache != u.kind.cache
	} else {
		lost = c.prefixes[prefixKey{u.kind.cache, length}]
	}
	if lost == nil || length <= u.read {
		return
	}
	u.rewritten = min(length-u.read, u.write)
	c.writerOf(lost).markUsed(u.read + u.rewritten)
	switch {
	case switched:
		u.cause = modelSwitch
	case u.start-lost.lastUsed > u.kind.ttl(lost.long):
		u.cause = expired
	default:
		u.cause = changedPrefix
	}
}
