package history

import (
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// subtreeRoot is a stored agent span or root span, which has the totals of the calls below it.
type subtreeRoot struct {
	key        once.Key
	file, line uint32
	stored     once.Subtree
}

// subtree is the calls at or below a span, after the reprice.
type subtree struct {
	once.Subtree
	last    int  // 1 + the last call that was added, so that copies add it once
	changed bool // a record at or below it is rewritten
}

func (h *History) newSubtrees() map[once.Key]*subtree {
	totals := make(map[once.Key]*subtree, h.subtreeRoots.len)
	for i := range h.subtreeRoots.len {
		totals[h.subtreeRoots.at(i).key] = &subtree{}
	}
	return totals
}

// addUpSubtrees finds the batch's records that change, and works out the totals of its agents and roots.
func (s *settler) addUpSubtrees(totals map[once.Key]*subtree) {
	var item once.Item
	costs := make([]float64, len(s.members))
	for r, i := range s.members {
		s.markChange(int(i), &item)
		costs[r] = item.Cost.Total
	}
	for c := range s.Decision.Calls {
		call, changed, cost := &s.Decision.Calls[c], false, 0.0
		for _, i := range call.Copies {
			e := s.entryOf(i)
			if changed = changed || e.changed; e.counts() {
				cost = costs[i]
			}
		}
		add := func(key once.Key) {
			if t := totals[key]; t != nil && t.last != c+1 {
				if t.last, t.changed = c+1, t.changed || changed; call.Counted {
					t.Cost, t.Calls = t.Cost+cost, t.Calls+1
				}
			}
		}
		for _, i := range call.Copies {
			add(s.records[i].Key)
			for _, above := range s.Ancestors(i) {
				add(above.Key)
			}
		}
	}
}

// markSubtrees finds the totals that must be written.
func (h *History) markSubtrees(totals map[once.Key]*subtree) {
	h.subtrees = map[once.Key]once.Subtree{}
	for i := range h.subtreeRoots.len {
		span := h.subtreeRoots.at(i)
		t := totals[span.key]
		t.Cost = pricing.RoundAmount(t.Cost)
		// Totals that have more calls than the files do are from a collector that saw the rest.
		if t.Subtree != span.stored && (t.changed || span.stored.Calls > 0 && t.Calls >= span.stored.Calls) {
			h.subtrees[span.key], h.changedLines[place{span.file, span.line}] = t.Subtree, true
		}
	}
}
