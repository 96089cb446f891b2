package history

import (
	"cmp"
	"iter"
	"slices"

	"github.com/cacheusage/cacheusage/internal/once"
)

// member is an entry or a span, under the key that it is sorted by.
type member struct {
	key   once.Key
	index int32
}

func sortMembers(members []member) {
	slices.SortFunc(members, func(a, b member) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.index, b.index)
	})
}

// runs yields each run of sorted members that have one key.
func runs(members []member) iter.Seq[[]member] {
	return func(yield func([]member) bool) {
		for start, end := 0, 0; start < len(members); start = end {
			for end < len(members) && members[end].key == members[start].key {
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
				ids = append(ids, member{id, int32(i)})
			}
		}
	}
	sortMembers(ids)
	joined := clusters{}
	for run := range runs(ids) {
		for _, m := range run[1:] {
			a, b := joined.of(h.facts.at(int(run[0].index)).home()), joined.of(h.facts.at(int(m.index)).home())
			if a != b {
				joined[b] = a
			}
		}
	}
	entries = ids[:0]
	for i := range h.facts.len {
		entries = append(entries, member{joined.of(h.facts.at(i).home()), int32(i)})
	}
	spans = make([]member, h.spans.len)
	for i := range spans {
		spans[i] = member{joined.of(h.spans.at(i).Trace), int32(i)}
	}
	sortMembers(entries)
	sortMembers(spans)
	return entries, spans
}
