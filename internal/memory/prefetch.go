package memory

import "github.com/cacheusage/cacheusage/internal/once"

// The indexes are larger than the CPU's cache. The functions here visit the buckets that are about to
// be needed, in loops that do little else, so that the waits for memory overlap. They change no result.
// Each leaves a sum in Memory.touched, or the compiler would drop its loop.

// prefetchLen is few enough items that their buckets stay in the CPU's nearest caches.
const prefetchLen = 64

func (m *Memory) prefetch(items []once.Item) {
	buckets, x := m.toVisit[:0], &m.records.index
	for i := range items {
		r := &items[i].Record
		// A key's neighbouring buckets may lie on two lines of the cache, so both ends are visited.
		buckets = append(buckets,
			x.address(r.Key, byKey).bucket, x.address(r.Key, byCounterpart).bucket,
			m.spans.address(r.Key, byParent).bucket, x.address(once.Key(r.IDs[0]), 0).bucket)
		if m.scopes.several {
			one, other := x.hash(r.TwinKey(0)), x.hash(r.TwinKey(1))
			first, last := periodsNear(r)
			buckets = append(buckets, x.twinBucket(one, first), x.twinBucket(one, last), x.twinBucket(other, first), x.twinBucket(other, last))
		}
		if r.IDs[1] != 0 {
			buckets = append(buckets, x.address(once.Key(r.IDs[1]), 0).bucket)
		}
		if i == 0 || r.Parent != items[i-1].Parent {
			buckets = append(buckets, x.address(r.Parent, byKey).bucket, m.spans.address(r.Parent, byKey).bucket,
				x.address(once.Key(r.Trace), 0).bucket, m.aside.address(once.Key(r.Trace), 0).bucket)
		}
	}
	var sum uint32
	for _, b := range buckets {
		sum += b.marks
	}
	clear(buckets) // an index that has been replaced must not be kept alive
	m.touched, m.toVisit = sum, buckets
}

func (m *Memory) prefetchTraces(others []Other) {
	var sum uint32
	for i := range others {
		if trace := once.Key(others[i].Trace); i == 0 || others[i].Trace != others[i-1].Trace {
			sum += m.records.address(trace, 0).bucket.marks + m.aside.address(trace, 0).bucket.marks
		}
	}
	m.touched = sum
}

func (m *Memory) prefetchSpans(others []int) {
	var sum uint32
	for _, i := range others {
		s := &m.batch.Others[i]
		sum += m.spans.address(s.Key, byKey).bucket.marks + m.records.address(s.Key, byParent).bucket.marks +
			m.spans.address(s.Parent, byParent).bucket.marks
	}
	m.touched = sum
}
