package history

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cacheusage/cacheusage/internal/once"
)

// member is the index of an entry or a span, below half of the key that it is sorted by. Plain numbers
// sort quickest, and keys that share that half only have their clusters settled together.
type member uint64

func newMember(key once.Key, index int) member { return member(key>>32<<32) | member(index) }

func (m member) key() uint32 { return uint32(m >> 32) }

func (m member) index() int { return int(uint32(m)) }

// runs yields each run of sorted members that have one key.
func runs[K comparable](members []member, key func(member) K) iter.Seq[[]member] {
	return func(yield func([]member) bool) {
		for start, end := 0, 0; start < len(members); start = end {
			for end < len(members) && key(members[end]) == key(members[start]) {
				end++
			}
			if !yield(members[start:end]) {
				return
			}
		}
	}
}

// clusters joins the traces that have a call in common. A record with no trace is one of its own.
type clusters map[once.Key]once.Key

func (c clusters) of(trace once.Key) once.Key {
	root := trace
	for next, joined := c[root]; joined; next, joined = c[root] {
		root = next
	}
	for trace != root {
		next := c[trace]
		c[trace], trace = root, next
	}
	return root
}

func (f *fact) home() once.Key { return cmp.Or(f.Trace, f.Key) }

// cluster returns the entries and the spans, each sorted so that all that can bear on one call stand together.
func (h *History) cluster() (entries, spans []member) {
	ids := make([]member, 0, 2*h.facts.len)
	for i := range h.facts.len {
		for _, id := range h.facts.at(i).IDs {
			if id != 0 {
				ids = append(ids, newMember(id, i))
			}
		}
	}
	slices.Sort(ids)
	joined := clusters{}
	for run := range runs(ids, member.key) {
		for _, m := range run[1:] {
			a, b := joined.of(h.facts.at(run[0].index()).home()), joined.of(h.facts.at(m.index()).home())
			if a != b {
				joined[b] = a
			}
		}
	}
	entries = ids[:0]
	for i := range h.facts.len {
		entries = append(entries, newMember(joined.of(h.facts.at(i).home()), i))
	}
	spans = make([]member, h.spans.len)
	for i := range spans {
		spans[i] = newMember(joined.of(h.spans.at(i).Trace), i)
	}
	slices.Sort(entries)
	slices.Sort(spans)
	return entries, spans
}
