package once

import (
	"cmp"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/internal/usage"
)

const (
	// TwinWindow is how far apart the ends of twins may be.
	TwinWindow = int64(time.Minute)
	// clockSkew is how far a record may stick out of the twin that encloses it.
	clockSkew = int64(time.Second)
	// Counts of this size are too particular for two calls at one time to have by chance.
	particularPrompt, particularOutput = 1000, 32
	// maxTwinsTried is how many records with the same counts at the same time are tried for one.
	maxTwinsTried = 256
)

// NumTwinKeys is how many twin keys a record has. Twins share at least one of them.
const NumTwinKeys = 2

// TwinKey returns one of those keys, or 0 if the record has no twins. The first suits a copy whose prompt
// leaves the cache out, and the second one whose output differs.
func (r *Record) TwinKey(which int) Key {
	c, model := &r.Counts, Key(r.Model)<<32
	switch {
	case r.Model == 0 || r.End == 0 || c.Empty():
		return 0
	case which == 0:
		return Combine(model|Key(c.uncached()-c.OutsidePrompt), Key(c.Output-c.OutsideOutput))
	}
	return Combine(model | Key(c.Prompt-c.OutsidePrompt))
}

// TwinKeys returns both keys.
func (r *Record) TwinKeys() [NumTwinKeys]Key { return [...]Key{r.TwinKey(0), r.TwinKey(1)} }

// nearness says how much two records have in common besides their counts and time.
type nearness uint8

const (
	oneTrace nearness = iota
	oneProcess
	anywhere
)

func nearnessOf(a, b *Record) nearness {
	switch {
	case a.Trace == b.Trace && a.Trace != 0:
		return oneTrace
	case a.Process == b.Process:
		return oneProcess
	}
	return anywhere
}

// CanBeTwins reports whether two records can be one call that two instrumentations recorded side by side.
func CanBeTwins(a, b *Record) bool {
	if a.Scope == b.Scope || a.Model != b.Model || !a.SameTime(b.End, b.Length) || !Agree(a, b) || idsConflict(a, b) {
		return false
	}
	near := nearnessOf(a, b)
	if a.Is(Log) || b.Is(Log) {
		return a.Is(Log) && b.Is(Log) && near == oneTrace
	}
	particular := max(a.Counts.Prompt, b.Counts.Prompt) >= particularPrompt && max(a.Counts.Output, b.Counts.Output) >= particularOutput
	return !oneAfterTheOther(a, b) && (near != anywhere || particular || shareID(a, b))
}

// SameTime reports whether a record's time can be that of its twin: one of them encloses the other.
// A log record has only an instant, which need only be near.
func (r *Record) SameTime(end int64, length Ticks) bool {
	later, startsLater := end-r.End, end-int64(length)<<tickBits-r.Start()
	encloses, enclosed := startsLater >= -clockSkew && later <= clockSkew, startsLater <= clockSkew && later >= -clockSkew
	return max(later, -later) <= TwinWindow && (encloses || enclosed || r.Is(Log))
}

// oneAfterTheOther reports whether one clock shows that a call had ended when the other began.
func oneAfterTheOther(a, b *Record) bool {
	return a.Process == b.Process && a.Length > 0 && b.Length > 0 && (a.End < b.Start() || b.End < a.Start())
}

// joinTwins joins the records that are alike in counts and time, the surest pairs first.
func (d *Decision) joinTwins() {
	if !slices.ContainsFunc(d.records, func(r Record) bool { return r.Scope != d.records[0].Scope }) {
		return
	}
	for which := range NumTwinKeys {
		d.keyed = d.keyed[:0]
		for i := range int32(len(d.records)) {
			if key := d.records[i].TwinKey(which); key != 0 {
				d.keyed = append(d.keyed, keyed{key, i})
			}
		}
		slices.SortFunc(d.keyed, func(a, b keyed) int {
			if a.key != b.key {
				return cmp.Compare(a.key, b.key)
			}
			x, y := &d.records[a.record], &d.records[b.record]
			return cmp.Or(cmp.Compare(x.End, y.End), cmp.Compare(x.Key, y.Key))
		})
		for run := range runs(d.keyed) {
			for near := oneTrace; near <= anywhere && !d.isOneCall(run); near++ {
				d.matchInOrder(run, near, true)
				d.matchInOrder(run, near, false)
			}
		}
	}
}

// isOneCall reports whether all of a run are copies already, as two that share an id are.
func (d *Decision) isOneCall(run []keyed) bool {
	return !slices.ContainsFunc(run[1:], func(k keyed) bool { return !d.together(run[0].record, k.record) })
}

// matchInOrder gives each record the earliest later ones that can be its twins. Among alike calls
// that overlap, that leaves the fewest without a twin. With onlyEqual, their counts must be the very same.
func (d *Decision) matchInOrder(run []keyed, near nearness, onlyEqual bool) {
	firstOpen := map[uint32]int{} // for each scope, the first record in the run with no copy in it
	for i, k := range run {
		a, r := k.record, &d.records[k.record]
		from := max(firstOpen[r.Scope], i+1)
		for from < len(run) && d.hasCopyInScope(run[from].record, r.Scope) {
			from++
		}
		firstOpen[r.Scope] = from
		for _, later := range run[from:min(from+maxTwinsTried, len(run))] {
			b, other := later.record, &d.records[later.record]
			if other.End-r.End > TwinWindow {
				break
			}
			if nearnessOf(r, other) == near && (!onlyEqual || equalCounts(&r.Counts, &other.Counts)) && CanBeTwins(r, other) && d.canJoinAsTwins(a, b) {
				d.join(a, b)
				d.Verdicts[a].Notes |= usage.MatchedByCounts
				d.Verdicts[b].Notes |= usage.MatchedByCounts
			}
		}
	}
}

func equalCounts(a, b *Counts) bool {
	return a.Prompt == b.Prompt && a.Read == b.Read && a.Write == b.Write && a.Output == b.Output
}

func (d *Decision) hasCopyInScope(record int32, scope uint32) bool {
	for i := range d.group(record) {
		if d.records[i].Scope == scope {
			return true
		}
	}
	return false
}

// canJoinAsTwins looks at the other copies of two records. One that lacks the cache counts must not
// join a call that wrote the cache to one that read it.
func (d *Decision) canJoinAsTwins(a, b int32) bool {
	return !d.together(a, b) && !d.oneScopeHasBoth(a, b) && !d.anyPair(a, b, func(x, y int32) bool {
		p, q := &d.records[x], &d.records[y]
		return idsConflict(p, q) || p.Counts.Read+p.Counts.Write > 0 && q.Counts.Read+q.Counts.Write > 0 && !samePrompt(&p.Counts, &q.Counts)
	})
}
