package memory

import (
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/cacheusage/cacheusage/internal/once"
)

// position numbers the entries of a log in the order in which they came. Zero is no entry.
type position uint32

// A log grows, is saved and forgets in pages of this many entries.
const pageLen = 1 << 12

// slot is one of the ways in which an entry can be found.
type slot uint32

const slotBits = 3

// posting is an entry under one of its keys: its position, and then its slot.
type posting uint32

func (p posting) position() position { return position(p >> slotBits) }

func (p posting) slot() slot { return slot(p & (1<<slotBits - 1)) }

// index finds the entries of a log by their keys. Each bucket leads along a chain from its newest
// posting to older ones, so forgetting the oldest entries takes no work here. Go's map would take
// three times the memory, and a visit to remove each key.
type index struct {
	buckets []bucket
	// twinBuckets hold the postings by counts apart, since those have marks of another sort.
	twinBuckets []bucket
	older       [][]posting // for each page, the next posting in the chain after each slot of each entry
	slots       int
	usedSlots   uint8    // a bit for each slot that has had a posting; many pipelines never use some
	first       position // the oldest entry
	salt        uint64
	twinStep    uint64 // what a hash must grow by to lead to the next of twinBuckets
}

// bucket has enough in it to turn away most searches without a visit to its chain, which would be a
// cache miss an entry.
type bucket struct {
	newest posting
	marks  uint32 // three bits for each key in the chain
}

// address is where a key's postings are.
type address struct {
	bucket *bucket
	marks  uint32
}

func (a address) mayHold() bool { return a.bucket.marks&a.marks == a.marks }

func (x *index) size() int { return len(x.buckets) + len(x.twinBuckets) }

func (x *index) reset(buckets int, first position) {
	twins := 0
	if hasTwins := x.slots > int(byTwinKey); hasTwins { // only the log of records does
		twins, x.twinStep = buckets/2, math.MaxUint64/uint64(buckets/2)
	}
	x.buckets, x.twinBuckets = make([]bucket, buckets-twins), make([]bucket, twins)
	x.first, x.salt = first, rand.Uint64() //nolint:gosec // it only spreads keys
	for _, page := range x.older {
		clear(page)
	}
}

// neighbours is how many addresses in a row one key has. They are mostly on one line of the CPU's cache.
const neighbours = 4

// address returns the nth address of a key.
func (x *index) address(key once.Key, nth slot) address {
	hash := x.hash(key)
	at, _ := bits.Mul64(hash, uint64(len(x.buckets)-neighbours))
	return address{&x.buckets[at+uint64(nth)], marksOfHash(hash)}
}

func (x *index) hash(key once.Key) uint64 { return (uint64(key) ^ x.salt) * 0x9E3779B97F4A7C15 }

func marksOfHash(hash uint64) uint32 { return 1<<(hash>>22&31) | 1<<(hash>>27&31) | 1<<(hash>>32&31) }

func (x *index) link(p posting) *posting {
	n := int(p.position() - x.first)
	return &x.older[n/pageLen][n%pageLen*x.slots+int(p.slot())]
}

// add posts an entry at an address.
func (x *index) add(a address, at position, s slot) {
	b, p := a.bucket, posting(at)<<slotBits|posting(s)
	if b.newest.position() < x.first {
		*b = bucket{}
	}
	x.usedSlots |= 1 << s
	*x.link(p), b.newest, b.marks = b.newest, p, b.marks|a.marks
}

// candidates yields the entries that may have been posted at an address in a slot, newest first.
// Other keys share the chain, so the caller checks each.
func (x *index) candidates(a address, s slot) iter.Seq[position] {
	return func(yield func(position) bool) {
		if !a.mayHold() || x.usedSlots>>s&1 == 0 {
			return
		}
		for p := a.bucket.newest; p.position() >= x.first; p = *x.link(p) {
			if p.slot() == s && !yield(p.position()) {
				return
			}
		}
	}
}
