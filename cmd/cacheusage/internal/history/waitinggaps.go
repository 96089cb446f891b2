package history

import (
	"cmp"
	"slices"
)

// waitingGaps holds a stream's calls without usage, which a record in another part may still fill.
type waitingGaps struct {
	openGaps
	waiting []waitingGap
}

// waitingGap has its labels as text, since their number holds only in the part that it came from.
type waitingGap struct {
	gap
	from      emitter
	labelText string
}

func newWaitingGaps() *waitingGaps {
	return &waitingGaps{openGaps: openGaps{instants: map[emitter][]int64{}}}
}

// exchange takes a part's calls without usage, and gives it those that nothing can fill any more.
// Every record that begins before settledUntil has been in a part.
func (w *waitingGaps) exchange(h *History, settledUntil int64) {
	h.gaps = slices.DeleteFunc(h.gaps, func(g gap) bool {
		if g.Gap == NoUsage {
			w.waiting = append(w.waiting, waitingGap{g, h.emitterOf(g.labels), h.labels.values[g.labels]})
		}
		return g.Gap == NoUsage
	})
	slices.SortFunc(w.waiting, func(a, b waitingGap) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.key, b.key)) })
	decidedUntil := settledUntil - longestStream
	for ; len(w.waiting) > 0 && w.waiting[0].start < decidedUntil; w.waiting = w.waiting[1:] {
		if g := w.waiting[0]; !w.takeInstant(g.from, g.start) {
			g.labels = h.labels.number([]byte(g.labelText))
			h.gaps = append(h.gaps, g.gap)
		}
	}
	for from, times := range w.instants {
		useless, _ := slices.BinarySearch(times, decidedUntil)
		w.instants[from] = times[useless:]
	}
}
