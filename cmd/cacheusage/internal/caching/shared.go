package caching

import (
	"cmp"
	"math"
	"slices"

	"github.com/cacheusage/cacheusage/internal/once"
)

// sharedPrefix is a prefix that several conversations start with, such as a system prompt.
type sharedPrefix struct {
	length   uint32
	parent   *sharedPrefix // a shorter one that it starts with
	readers  int           // how often a call read it and nothing more
	thread   once.Key
	proven   bool // more than one thread's own history explains those reads
	lastUsed int64
}

// sizeRange is the range of some sizes.
type sizeRange struct {
	least, most uint32
	count       int
}

func (e *sizeRange) add(size uint32) {
	if e.count++; e.count == 1 {
		e.least = size
	}
	e.least, e.most = min(e.least, size), max(e.most, size)
}

// likely returns the range in which another size can be expected. It is wider the fewer were seen.
func (e *sizeRange) likely() (least, most uint32) {
	if e.count == 0 {
		return 1, 0
	}
	slack := 1 + 6/float64(e.count)
	return uint32(float64(e.least) / slack), uint32(min(float64(e.most)*slack, math.MaxUint32))
}

// sharing is what the calls of one cache show of the prefixes that they have in common.
type sharing struct {
	byLength map[uint32]*sharedPrefix
	sorted   []*sharedPrefix
	opening  sizeRange // what a conversation's first call adds to a shared prefix
	growth   sizeRange // what a later call adds to the one before
	// chances counts the conversations that began while another's prompt was cached, and so show whether they share it.
	chances  int
	lastUsed int64
	recent   []int32 // the latest uses
}

// findSharing learns the shared prefixes from the reads that a conversation's own last call does not explain.
func (m *Model) findSharing() []sharing {
	all := make([]sharing, len(m.caches)+1)
	for i := range m.uses {
		u := &m.uses[i]
		s := &all[u.kind.cache]
		if u.previous == none && s.lastUsed != 0 && u.start-s.lastUsed <= u.ttl() {
			s.chances++
		}
		s.lastUsed = u.start
		if u.previous != none && u.read >= m.uses[u.previous].prefix() {
			s.growth.add(u.write)
		} else if u.read > 0 && (u.previous == none || m.uses[u.previous].thread == u.thread) {
			s.addRead(u)
		}
	}
	for i := range all {
		s := &all[i]
		for length, prefix := range s.byLength {
			if prefix.proven {
				s.sorted = append(s.sorted, prefix)
			} else {
				delete(s.byLength, length) // one conversation edited its history there
			}
		}
		slices.SortFunc(s.sorted, func(a, b *sharedPrefix) int { return cmp.Compare(a.length, b.length) })
	}
	return all
}

func (s *sharing) addRead(u *use) {
	prefix := s.byLength[u.read]
	if prefix == nil {
		if s.byLength == nil {
			s.byLength = map[uint32]*sharedPrefix{}
		}
		prefix = &sharedPrefix{length: u.read, thread: u.thread}
		s.byLength[u.read] = prefix
	}
	prefix.readers, prefix.proven = prefix.readers+1, prefix.proven || u.previous == none || u.thread != prefix.thread
	if u.previous == none {
		s.opening.add(u.write)
	}
}

// maxCandidates bounds the work for one call.
const maxCandidates = 64

// guessPrefix returns the shared prefix that a conversation's first call wrote again, or nil. It must
// have expired, or the call would have read it, and leave a rest as long as other first calls add.
// Where several fit, they are picked in proportion to their use.
func (s *sharing) guessPrefix(u *use, ttl int64) (picked *sharedPrefix) {
	least, most := s.opening.likely()
	if least > u.prefix() {
		return nil
	}
	end, weight := s.indexOf(u.prefix()-least+1), 0
	for _, p := range slices.Backward(s.sorted[max(end-maxCandidates, 0):end]) {
		if p.length <= u.read || u.prefix()-p.length > most {
			break
		}
		if p.lastUsed != 0 && u.start-p.lastUsed <= ttl {
			continue
		}
		if weight += p.readers; int(once.Combine(once.Key(u.start), once.Key(p.length))%once.Key(weight)) < p.readers {
			picked = p
		}
	}
	return picked
}

// supposePrefix adds the shared prefix of a first call that fits none, or returns nil. Where first calls
// add little to a shared prefix, a long one has a prefix that is only too rare to have been read.
func (s *sharing) supposePrefix(u *use) *sharedPrefix {
	const minOpenings, timesLonger, maxPrefixes = 3, 10, 1024
	if _, most := s.opening.likely(); s.opening.count < minOpenings || u.prefix()/timesLonger < most || len(s.sorted) >= maxPrefixes {
		return nil
	}
	p := &sharedPrefix{length: u.prefix() - (s.opening.least+s.opening.most)/2, readers: 1}
	s.sorted = slices.Insert(s.sorted, s.indexOf(p.length), p)
	return p
}

// indexOf returns the place in sorted of the first prefix that has at least this length.
func (s *sharing) indexOf(length uint32) int {
	at, _ := slices.BinarySearchFunc(s.sorted, length, func(p *sharedPrefix, length uint32) int { return cmp.Compare(p.length, length) })
	return at
}

// maxNesting bounds how many shared prefixes of one prompt are followed. Anthropic has four breakpoints.
const maxNesting = 4

// use returns how much of a shared prefix is cached under each TTL at this time, and renews it.
func (p *sharedPrefix) use(now int64, ttls [2]int64) (cached [2]uint32) {
	for depth := 0; p != nil && depth < maxNesting; p, depth = p.parent, depth+1 {
		for i, ttl := range ttls {
			if p.lastUsed != 0 && now-p.lastUsed <= ttl {
				cached[i] = max(cached[i], p.length)
			}
		}
		p.lastUsed = now
	}
	return cached
}
