package main

import (
	"fmt"
	"slices"
)

func besideFloor() {
	for _, c := range []struct {
		name  string
		calls []byte
		goal  float64
	}{
		{"A call, beside its floor", batch(512, callWithAttributes), 1.9},
		{"  in batches of 8", batch(8, callWithAttributes), 0},
		{"  in batches of 8,192", batch(8192, callWithAttributes), 0},
		{"  with 40 attributes of messages", batch(512, callWithMessages), 0},
	} {
		ours := newProcessor(nil)
		ns := race(onSpans(c.calls, ours), onSpans(c.calls, floor(c.calls, ours)))
		slower(c.name, ns[0], ns[1], c.goal)
	}
	// Once a second scope has come, each call is also remembered by its counts.
	calls, ours := batch(512, callWithAttributes), newProcessor(nil)
	ours(decodeTraces(batchIn("gateway", 8, callWithAttributes)))
	ns := race(onSpans(calls, ours), onSpans(calls, floor(calls, ours)))
	slower("  in a pipeline with two instrumentations", ns[0], ns[1], 0)
}

func besideOTTL() {
	ours, lean := newProcessor(nil), newProcessor(settings{"breakdown": false})
	calls, frames := batch(512, callWithAttributes), batch(512, callWithFrames(0))
	recipe, parsing := ottl(slices.Concat(readAttributes, price())), ottl(parseFrames, slices.Concat(writeStandard, price()))
	checkSameWork(calls, ours, recipe)
	checkSameWork(frames, ours, parsing)
	ns := race(onSpans(calls, lean), onSpans(calls, ottl(oneCostRecipe())), onSpans(calls, floor(calls, lean)),
		onSpans(calls, ours), onSpans(calls, recipe), onSpans(frames, ours), onSpans(frames, parsing))
	faster("A call with breakdown: false, beside OTTL that writes one cost", ns[0], ns[1], 2.4)
	faster("  its floor, beside the same", ns[2], ns[1], 0)
	faster("A call, beside OTTL that writes the same", ns[3], ns[4], 3)
	faster("  with two frames", ns[5], ns[6], 4)
}

func unlistedEmitter() {
	ns := race(onSpans(batchIn("example.agent", 512, callInOwnWords), newProcessor(nil)), onSpans(batch(512, callWithAttributes), newProcessor(nil)))
	slower("An emitter that no table lists, beside a listed one", ns[0], ns[1], 1.2)
}

func overContent() {
	for _, c := range []struct {
		name  string
		calls []byte
	}{
		{"128 events, 2 with usage", batch(64, callWithFrames(126))},
		{"Usage after a 100 KB response", batch(16, callWithResponse)},
	} {
		s, size := onSpans(c.calls, newProcessor(nil)), contentBytes(c.calls)
		_, bytes := allocated(s)
		show(c.name, fmt.Sprintf("%.2f GB/s", size/race(s)[0]), fmt.Sprintf("%.0f bytes allocated a span, for %.0f of content", bytes, size))
	}
}

func twoGoroutines() {
	calls, ours := batch(512, callWithAttributes), newProcessor(nil)
	mine, least := onSpans(calls, ours), onSpans(calls, floor(calls, ours))
	ns := race(together(2, mine), together(1, mine), together(2, least), together(1, least))
	faster("Two goroutines, beside one", ns[0], ns[1], 0)
	faster("  the floor's", ns[2], ns[3], 0)
}
