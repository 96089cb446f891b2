package history

import (
	"iter"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// Parts yields a history in parts that have no bearing on one another. There is at least one, or an error.
// A Call's Profile means the same in all of them, and its Labels only in its own.
type Parts = iter.Seq2[*History, error]

// Whole returns the history as its only part.
func (h *History) Whole() Parts {
	return func(yield func(*History, error) bool) { yield(h, nil) }
}

// Trace is all the stored records of one trace, or some that are in none.
type Trace interface {
	// Begins returns a time before which none of its records with usage begins, in Unix nanoseconds.
	Begins() int64
	// Decode returns its spans as one message, and each log record as another. Any goroutine may call it.
	Decode() []archive.Content
}

// Reach is how long after a trace has ended a record of another can still bear on it, but for a LateID.
// It is well over the window of twins.
const Reach = 10 * time.Minute

// MaxRecordsOfID is how many records can be brought together for sharing an id. One that more have is reused.
const MaxRecordsOfID = 256

// Store is a history that is too large to hold.
type Store struct {
	// Traces come in the order in which they begin.
	Traces iter.Seq2[Trace, error]
	// LateIDs has the ids whose records begin more than Reach apart, each with the time of its last.
	// It need not be filled until the first trace comes.
	LateIDs map[once.ID]int64
	// Keys are the names of all its attributes.
	Keys []string
}

// NeedOf says what a history takes from an attribute, with all that the engine does.
func (o *Options) NeedOf(e *engine.Engine, key string) dialect.Need {
	need := e.NeedOf(key)
	if !o.Report {
		need &^= dialect.ShowsKind // only a report has gaps
	}
	switch {
	case slices.Contains(o.Attributes, key):
		return need&^dialect.InContent | dialect.Wanted
	case o.Report && slices.Contains([]string{"thread.id", "agent_id", "query_source"}, key):
		return need | dialect.Wanted
	}
	return need
}

// partSize is how many spans and log records are gathered before those that are complete are settled.
const partSize = 8192

// Stream settles a store as it is read. It holds each trace only until nothing that is still to come can
// bear on it, so its memory follows the traces that run at one time, and not the size of the store.
// The first part is empty, and comes before any trace is asked for.
func Stream(e *engine.Engine, store Store, options Options) Parts {
	return func(yield func(*History, error) bool) {
		first := newHistory(e, options, pricing.NewPricer(e.Catalog()))
		for _, key := range store.Keys {
			first.keys.seen[key] = true
		}
		first.keys.complete.Store(true)
		if !yield(first, nil) {
			return
		}
		s := stream{first: first, lateIDs: store.LateIDs, limit: partSize, gaps: newWaitingGaps()}
		for traces, err := range first.readTraces(store.Traces) {
			if err != nil {
				yield(nil, err)
				return
			}
			if s.hold(traces); s.size >= s.limit && !yield(s.settle(s.takeComplete()), nil) {
				return
			}
		}
		yield(s.settle(s.held, math.MaxInt64), nil)
	}
}

// heldTrace is one that has been read, and is not yet settled.
type heldTrace struct {
	*blockReader
	source        Trace // only for a reprice
	begins, until int64 // it is complete once the stream is past until
}

func (t *heldTrace) size() int { return 1 + len(t.records) + len(t.spans) }

type stream struct {
	first       *History
	lateIDs     map[once.ID]int64
	profiles    dictionary
	gaps        *waitingGaps
	held        []heldTrace
	size, limit int // of what is held
}

func (s *stream) hold(traces []heldTrace) {
	for _, t := range traces {
		for i := range t.records {
			fact := &t.records[i].fact
			t.until = max(t.until, fact.End)
			for _, id := range fact.IDs {
				t.until = max(t.until, s.lateIDs[id], s.lateIDs[id.Apart()])
			}
		}
		t.until += int64(Reach)
		s.held, s.size = append(s.held, t), s.size+t.size()
	}
}

// takeComplete removes the traces whose time has passed, with that of all that they are linked to.
// No record that is not settled then begins before the time that it returns.
func (s *stream) takeComplete() (complete []heldTrace, settledUntil int64) {
	now, linked := s.held[len(s.held)-1].begins, linkTraces(s.held)
	waits := make([]bool, len(s.held))
	for i, t := range s.held {
		if t.until >= now || t.begins == now {
			waits[linked.first(int32(i))] = true
		}
	}
	var waiting []heldTrace
	for i, t := range s.held {
		if waits[linked.first(int32(i))] {
			waiting = append(waiting, t)
		} else {
			complete, s.size = append(complete, t), s.size-t.size()
		}
	}
	// The more that must wait, the longer until they are linked again, which keeps the time linear.
	s.held, s.limit = waiting, s.size+max(partSize, s.size/2)
	return complete, waiting[0].begins
}

// settle makes a history of some traces, in which each stands for a file.
func (s *stream) settle(traces []heldTrace, settledUntil int64) *History {
	h := newHistory(s.first.engine, s.first.options, s.first.pricer)
	h.store.profiles, h.instants = s.profiles, s.gaps.instants
	for i, t := range traces {
		if h.keep(t.blockReader, uint32(i)); t.source != nil {
			h.traces = append(h.traces, t.source)
		}
	}
	h.settle()
	s.profiles = h.store.profiles
	s.gaps.exchange(h, settledUntil)
	return h
}

// readTraces reads the traces on all cores, and yields them in their order, some at a time.
func (h *History) readTraces(traces iter.Seq2[Trace, error]) iter.Seq2[[]heldTrace, error] {
	const tracesPerJob = 64
	return func(yield func([]heldTrace, error) bool) {
		var (
			next []Trace
			jobs []chan []heldTrace
		)
		start := func() {
			job, some := make(chan []heldTrace, 1), next
			go func() { job <- h.readSome(some) }()
			jobs, next = append(jobs, job), nil
		}
		finish := func(leave int) bool {
			for ; len(jobs) > leave; jobs = jobs[1:] {
				if !yield(<-jobs[0], nil) {
					return false
				}
			}
			return true
		}
		for trace, err := range traces {
			if err != nil {
				yield(nil, err)
				return
			}
			if next = append(next, trace); len(next) < tracesPerJob {
				continue
			}
			if start(); !finish(2 * runtime.GOMAXPROCS(0)) {
				return
			}
		}
		start()
		finish(0)
	}
}

func (h *History) readSome(traces []Trace) []heldTrace {
	read := make([]heldTrace, len(traces))
	for i, trace := range traces {
		b := &blockReader{engine: h.engine, options: &h.options, keys: &h.keys}
		for _, content := range trace.Decode() {
			b.read(&content)
		}
		if read[i] = (heldTrace{blockReader: b, begins: trace.Begins()}); !h.options.Report {
			read[i].source = trace
		}
	}
	return read
}

// Rewrite calls keep with each trace that changes in a part of a stream, and its messages as they should be.
func (h *History) Rewrite(keep func(Trace, []archive.Content) error) error {
	first := 0
	for _, number := range h.changedFiles() {
		for first < h.entries.len && h.entries.at(first).file < number {
			first++
		}
		contents := h.traces[number].Decode()
		for i := range contents {
			count, err := h.rewriteContent(&contents[i], first, h.entries.len)
			if err != nil {
				return err
			}
			first += count
		}
		if err := keep(h.traces[number], contents); err != nil {
			return err
		}
	}
	return nil
}
