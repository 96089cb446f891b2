package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/internal/once"
)

// keyedRecord is a record of a held trace, under a key that it may share with others.
type keyedRecord struct {
	key   once.Key
	trace int32
	*record
}

// traceLinker finds the held traces that must be settled together. Unlike the links within a history, it
// looks at each pair: a chain of records that merely share keys could keep a stream from ever letting go.
type traceLinker struct {
	clusters
	held  []heldTrace
	keyed []keyedRecord
}

func linkTraces(held []heldTrace) clusters {
	l := traceLinker{clusters: make(clusters, len(held)), held: held}
	for i := range l.clusters {
		l.clusters[i] = int32(i)
	}
	for run := range l.runs(func(r *record) [2]once.Key { return r.fact.IDKeys() }) {
		if len(run) <= MaxRecordsOfID {
			l.joinAll(run)
		}
	}
	for run := range l.runs(func(r *record) [2]once.Key { return r.fact.CounterpartKeys() }) {
		l.joinAll(run)
	}
	for run := range l.runs(func(r *record) [2]once.Key { return r.fact.TwinKeys() }) {
		l.joinTwins(run)
	}
	for run := range l.runs(codingAgentKeys) {
		l.joinSignals(run)
	}
	return l.clusters
}

// codingAgentKeys are the session and the prompt's size, by which preferLogs matches calls that have no id.
func codingAgentKeys(r *record) [2]once.Key {
	if r.codingAgent == 0 || r.fact.IDs[1].Links() {
		return [2]once.Key{}
	}
	return [2]once.Key{r.thread, once.Combine(once.Key(r.fact.Counts.Prompt))}
}

// runs yields each set of two or more records that share a key, in the order of their ends.
func (l *traceLinker) runs(keysOf func(*record) [2]once.Key) func(func([]keyedRecord) bool) {
	l.keyed = l.keyed[:0]
	for t, trace := range l.held {
		for i := range trace.records {
			for _, key := range keysOf(&trace.records[i]) {
				if key != 0 {
					l.keyed = append(l.keyed, keyedRecord{key, int32(t), &trace.records[i]})
				}
			}
		}
	}
	slices.SortFunc(l.keyed, func(a, b keyedRecord) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.fact.End, b.fact.End)
	})
	return func(yield func([]keyedRecord) bool) {
		for start, end := 0, 0; start < len(l.keyed); start = end {
			for end < len(l.keyed) && l.keyed[end].key == l.keyed[start].key {
				end++
			}
			if end-start > 1 && !yield(l.keyed[start:end]) {
				return
			}
		}
	}
}

func (l *traceLinker) joinAll(run []keyedRecord) {
	for _, r := range run {
		l.join(run[0].trace, r.trace)
	}
}

func (l *traceLinker) joinTwins(run []keyedRecord) {
	if !slices.ContainsFunc(run, func(r keyedRecord) bool { return r.fact.Scope != run[0].fact.Scope }) {
		return
	}
	for i, a := range run {
		for _, b := range run[i+1:] {
			if b.fact.End-a.fact.End > once.TwinWindow {
				break
			}
			if once.CanBeTwins(&a.fact, &b.fact) {
				l.join(a.trace, b.trace)
			}
		}
	}
}

// joinSignals joins each span to the log records that were written while it ran.
func (l *traceLinker) joinSignals(run []keyedRecord) {
	const slack = int64(time.Second)
	for _, span := range run {
		if span.signal == archive.Logs {
			continue
		}
		at, _ := slices.BinarySearchFunc(run, span.fact.Start()-slack, func(r keyedRecord, end int64) int { return cmp.Compare(r.fact.End, end) })
		for ; at < len(run) && run[at].fact.End <= span.fact.End+slack; at++ {
			if run[at].signal == archive.Logs {
				l.join(span.trace, run[at].trace)
			}
		}
	}
}
