package once

import "math/bits"

// ref is the sequence number of an entry in a ring. Zero refers to nothing.
type ref uint32

// ring is a hash table of fixed size that forgets its oldest entry to take a new one.
// It holds no pointers, so the garbage collector never scans it, and it never allocates.
type ring[V any] struct {
	index
	entries []entry[V]
	last    ref
}

// bucket holds its newest entry, from which a chain leads to older ones. Most keys that are looked
// for are not there, and the marks, two bits for each key in the chain, show that without a visit.
type bucket struct {
	newest ref
	marks  uint32
}

type entry[V any] struct {
	key   Key
	older ref
	value V
}

// index holds the buckets of several rings, so that one key has them all on one line of the CPU's cache.
type index struct {
	buckets []bucket
	rings   int
	shift   uint
}

func log2(size int) uint { return uint(bits.Len(uint(max(size, 2) - 1))) }

func newIndex(size, rings int) index {
	return index{make([]bucket, rings<<log2(size)), rings, 64 - log2(size)}
}

// newRing returns the nth ring of an index.
func newRing[V any](size int, shared index, nth int) ring[V] {
	shared.buckets = shared.buckets[nth:]
	return ring[V]{index: shared, entries: make([]entry[V], 1<<log2(size))}
}

func (x *index) bucket(key Key) (b *bucket, marks uint32) {
	hash := uint64(key) * golden
	return &x.buckets[int(hash>>(x.shift&63))*x.rings], 1<<(hash>>27&31) | 1<<(hash>>32&31)
}

// touch brings the key's buckets into the CPU's cache, if the caller keeps the result.
func (x *index) touch(key Key) uint32 {
	b, _ := x.bucket(key)
	return b.marks
}

// candidate returns the key's bucket, or nil for most keys that are not there.
func (x *index) candidate(key Key) *bucket {
	if b, marks := x.bucket(key); b.marks&marks == marks {
		return b
	}
	return nil
}

func (r *ring[V]) entry(at ref) *entry[V] { return &r.entries[int(at)&(len(r.entries)-1)] }

// alive reports whether the entry has not been overwritten. Sequence numbers may wrap around.
func (r *ring[V]) alive(at ref) bool { return at != 0 && int(r.last-at) < len(r.entries) }

// at returns the value of an entry, or nil if it is forgotten.
func (r *ring[V]) at(at ref) *V {
	if !r.alive(at) {
		return nil
	}
	return &r.entry(at).value
}

// put adds an entry, which hides any older one with its key. The caller sets its whole value.
func (r *ring[V]) put(key Key) *V {
	if r.last++; r.last == 0 {
		r.last++
	}
	b, marks := r.bucket(key)
	// All ones if the chain is still there. A branch here would be mispredicted half the time.
	keep := uint32((int64(r.last-b.newest-1) - int64(len(r.entries)-1)) >> 63)
	e := r.entry(r.last)
	e.key, e.older = key, b.newest&ref(keep)
	b.newest, b.marks = r.last, b.marks&keep|marks
	return &e.value
}

// seek moves along a chain to the next entry with this key, and returns the link to it.
func (r *ring[V]) seek(link *ref, key Key) *ref {
	for r.alive(*link) {
		e := r.entry(*link)
		if e.key == key {
			return link
		}
		link = &e.older
	}
	return nil
}

// find returns the newest entry with this key, or 0.
func (r *ring[V]) find(key Key) ref {
	if b := r.candidate(key); b != nil {
		if link := r.seek(&b.newest, key); link != nil {
			return *link
		}
	}
	return 0
}

// take removes every entry with this key, and appends their values to into.
func (r *ring[V]) take(key Key, into []V) []V {
	b := r.candidate(key)
	if b == nil {
		return into
	}
	for link := r.seek(&b.newest, key); link != nil; link = r.seek(link, key) {
		e := r.entry(*link)
		into, *link = append(into, e.value), e.older
	}
	if !r.alive(b.newest) {
		*b = bucket{}
	}
	return into
}
