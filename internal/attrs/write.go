package attrs

import (
	"math/bits"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Writer writes results to records. It is for one goroutine.
type Writer struct {
	backends  BackendSet
	breakdown bool
	prepared  []prepared  // one for each change at hand
	scratch   pcommon.Map // for the call of a correction
}

// NewWriter returns a writer. Without breakdown it leaves out the bucket costs and the savings.
func NewWriter(backends BackendSet, breakdown bool) *Writer {
	return &Writer{backends: backends, breakdown: breakdown, scratch: pcommon.NewMap()}
}

// Target is a record that an item is written to.
type Target struct {
	Attributes pcommon.Map
	Stated     []Stated // its token attributes
	Seen       bool     // an earlier pass has written to it
	Handles
}

// Handles are what a later pass needs to know a record by, where it could not find them again.
type Handles struct {
	// ID is a response id that would go with the events and content.
	ID string
	// Record is the key of a record with no span id, if the counts that it was made from are replaced.
	Record once.Key
}

// Write puts each item on its record, in place of what an earlier pass wrote.
// It returns how many token attributes it corrected.
func (w *Writer) Write(changes ...Change) (corrected int) {
	w.prepared = slices.Grow(w.prepared[:0], len(changes))[:len(changes)]
	for i, c := range changes {
		corrected += w.prepare(c.Target, c.Item, &w.prepared[i])
	}
	// The new memory of a map is far from the CPU. In a loop of its own the waits for it overlap,
	// and writing takes an eighth less time.
	for i, c := range changes {
		c.Attributes.EnsureCapacity(w.prepared[i].room)
	}
	for i, c := range changes {
		if c.Item.Status == usage.Duplicate {
			w.writeDuplicate(c.Target, c.Item, w.prepared[i].before)
		} else {
			w.writeCall(c.Target, c.Item, &w.prepared[i])
		}
	}
	return corrected
}

// Change is an item, and the record that it is written to.
type Change struct {
	*Target
	Item *once.Item
}

// prepared is what preparing a record has found out.
type prepared struct {
	room    int // how many attributes it will have, or a few more
	missing standardKeys
	before  view    // what an earlier pass showed backends
	stored  *Stored // which before points into
}

// prepare takes off what an earlier pass wrote, sets the token attributes right, and works out the room for the rest.
func (w *Writer) prepare(t *Target, item *once.Item, p *prepared) (corrected int) {
	m := t.Attributes
	p.before, p.missing = view{}, 0
	ours := false // the token attributes were already corrected
	if t.Seen {
		if p.stored == nil {
			p.stored = new(Stored)
		}
		Read(m, p.stored)
		p.before, ours = viewOf(&p.stored.Outcome, &p.stored.Cost), p.stored.HasCounts && p.stored.Status != usage.Duplicate
		m.RemoveIf(func(key string, _ pcommon.Value) bool {
			return strings.HasPrefix(key, prefix) && !strings.HasPrefix(key, OriginalPrefix) && !strings.HasPrefix(key, subtreePrefix)
		})
	}
	if item.Status != usage.Duplicate && !item.Cost.Notes.Has(usage.InvalidUsage) {
		corrected, p.missing = correct(m, &item.Result, t.Stated, ours)
	}
	p.room = m.Len() + bits.OnesCount8(uint8(p.missing))
	if item.Status == usage.Duplicate {
		p.room += roomOfDuplicate
	}
	if item.Status != usage.Duplicate || item.Correction != nil {
		p.room += w.room(t, item)
	}
	return corrected
}

func (w *Writer) writeCall(t *Target, item *once.Item, p *prepared) {
	out := sparse{t.Attributes}
	w.mirror(out.Map, &view{status: item.Status, cost: &item.Cost}, &p.before)
	p.missing.add(out, &item.Cost.Tokens)
	out.PutStr(statusKey, item.Status.String())
	addCall(out, &item.Result)
	addHandles(out, &t.Handles)
	if item.Cost.Priced {
		addCost(out, &item.Cost, w.breakdown)
	}
	addNotes(out, item.Cost.Notes)
}

// WriteSubtree puts the totals of the calls at or below a span on it.
func WriteSubtree(m pcommon.Map, total once.Subtree) {
	if total.Cost != 0 {
		m.PutDouble(subtreeCostKey, total.Cost)
	} else {
		m.Remove(subtreeCostKey)
	}
	if total.Calls != 0 {
		m.PutInt(subtreeCallsKey, total.Calls)
	} else {
		m.Remove(subtreeCallsKey)
	}
}

// roomOfDuplicate is for the status, the mirror, the counterpart, the notes and a subtree.
const roomOfDuplicate = 6

// room is how many attributes a result takes, or a few more. Too few would only cost time.
func (w *Writer) room(t *Target, r *once.Item) int {
	call, cost := &r.Call, &r.Cost
	room, perBucket := 7+w.backends.room(), 1 // status, provider, model, split, total, price and the mirror
	if w.breakdown {
		room, perBucket = room+1, 2
	}
	for _, n := range &cost.Tokens {
		if n != 0 {
			room += perBucket
		}
	}
	if cost.HasMax || cost.HasList || cost.Notes != 0 || t.ID != "" {
		room += 3
	}
	if r.Subtree.Calls != 0 {
		room += 2
	}
	if len(call.Tier)+len(cost.Speed)+len(cost.Region)+len(call.Parts) > 0 || call.Searches > 0 {
		room += 4
	}
	return room
}

// Keep adds what this collector's backends read to a record that keeps an earlier pass's result.
func (w *Writer) Keep(m pcommon.Map, kept *once.Item) {
	if w.backends != 0 {
		shown := viewOf(&kept.Outcome, &kept.Cost)
		w.writeBackends(m, shown, shown)
	}
}
