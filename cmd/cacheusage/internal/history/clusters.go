package history

import (
	"iter"

	"github.com/cacheusage/cacheusage/internal/once"
)

// clusters sorts the entries into sets that have no bearing on one another. Deciding a few sets at a
// time gives the same verdicts as deciding all at once, in a fraction of the memory.
// Each entry holds an earlier one of its cluster, or itself if it is the first.
type clusters []int32

// batchRecords is how many records are decided together, unless one cluster has more.
const batchRecords = 2048

// batches yields the speakers that need a decision, in batches of whole clusters.
func (h *History) batches(table *firsts) iter.Seq[[]int32] {
	c := make(clusters, h.entries.len)
	for i := range c {
		c[i] = int32(i)
	}
	for _, link := range h.facts.links.All() {
		h.joinBy(link, c, table)
	}
	// Each entry comes to name the next of its cluster.
	next := make([]int32, len(c))
	for i := int32(len(next)) - 1; i > 0; i-- {
		if first := c.first(i); first != i {
			next[i], next[first] = next[first], i
		}
	}
	return func(yield func([]int32) bool) {
		var batch []int32
		for first := range int32(len(c)) {
			if c[first] != first || !h.speaks(first) || next[first] == 0 && h.entries.at(int(first)).settledIfAlone {
				continue
			}
			batch = append(batch, first)
			for i := next[first]; i != 0; i = next[i] {
				batch = append(batch, i)
			}
			if len(batch) >= batchRecords {
				if !yield(batch) {
					return
				}
				batch = batch[:0]
			}
		}
		yield(batch)
	}
}

// joinBy joins the clusters of the speakers that share a key.
func (h *History) joinBy(link once.Link, c clusters, table *firsts) {
	table.reset(2 * len(c))
	var record once.Record
	for i := range int32(len(c)) {
		if !h.speaks(i) {
			continue
		}
		h.record(int(i), &record)
		for _, key := range link(&record) {
			if key != 0 {
				// Where two keys only have one hash, their clusters are decided together, which changes no verdict.
				c.join(i, table.find(key, i, func(int32) bool { return true }))
			}
		}
	}
}

func (c clusters) join(a, b int32) {
	a, b = c.first(a), c.first(b)
	c[max(a, b)] = min(a, b)
}

func (c clusters) first(i int32) int32 {
	for c[i] != i {
		c[i] = c[c[i]]
		i = c[i]
	}
	return i
}
