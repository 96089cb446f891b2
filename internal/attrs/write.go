package attrs

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Writer writes results to records. It is for one goroutine.
type Writer struct {
	backends  BackendSet
	breakdown bool
	steps     []prepared  // one for each change at hand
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
	// The new memory of a map is far from the CPU. With a loop of its own for growing the maps,
	// the waits for that overlap, and writing takes a tenth less time.
	w.steps = slices.Grow(w.steps[:0], len(changes))[:len(changes)]
	for i, c := range changes {
		corrected += w.prepare(c.Target, c.Item, &w.steps[i])
	}
	for i, c := range changes {
		c.Attributes.EnsureCapacity(w.steps[i].room)
	}
	for i, c := range changes {
		if c.Item.Status == usage.Duplicate {
			w.writeDuplicate(c.Target, c.Item, w.steps[i].before)
		} else {
			w.writeCall(c.Target, c.Item, &w.steps[i])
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

// prepare takes off what an earlier pass wrote, sets the token attributes right, and makes room.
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
	p.room = m.Len() + w.room(t, item) + bits.OnesCount8(uint8(p.missing))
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

func addNotes(out sparse, notes usage.Notes) {
	if notes != 0 {
		list := out.PutEmptySlice(notesKey)
		for _, note := range notes.All() {
			list.AppendEmpty().SetStr(note)
		}
	}
}

func addHandles(out sparse, h *Handles) {
	out.str(idKey, h.ID)
	out.key(recordKey, h.Record)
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

// sparse is a record's attributes, with writes that leave a zero value out.
type sparse struct{ pcommon.Map }

func (m sparse) str(key, s string) {
	if s != "" {
		m.PutStr(key, s)
	}
}

func (m sparse) key(name string, key once.Key) {
	if key != 0 {
		m.PutStr(name, strconv.FormatUint(uint64(key), 16))
	}
}

func (m sparse) count(key string, n int64) {
	if n != 0 {
		m.PutInt(key, n)
	}
}

func (m sparse) amount(key string, f float64) {
	if f != 0 {
		m.PutDouble(key, f)
	}
}

// room is how many attributes a result takes, or a few more. Too few would only cost time.
func (w *Writer) room(t *Target, r *once.Item) int {
	call, cost := &r.Call, &r.Cost
	room, perBucket := 7+w.backends.room(), 1 // status, provider, model, split, total, price and the mirror
	if r.Status == usage.Duplicate {
		const ofDuplicate = 6 // the status, the mirror, the counterpart, the notes and a subtree
		if room += ofDuplicate; r.Correction == nil {
			return ofDuplicate
		}
	}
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

func addCall(out sparse, r *pricing.Result) {
	call, cost := &r.Call, &r.Cost
	out.str(providerKey, cost.Provider)
	out.str(modelKey, cost.Model)
	for b, n := range &cost.Tokens {
		out.count(tokenKeys[b], n)
	}
	out.str(splitKey, cost.Split.String())
	out.str(tierKey, call.Tier)
	out.str(speedKey, cost.Speed)
	out.str(windowKey, call.Window)
	out.str(regionKey, cost.Region)
	out.str(routerKey, cost.Router)
	out.str(refusalKey, call.Refusal)
	out.count(searchesKey, call.Searches)
	if call.TTL != 0 && !cost.Split.IsEvidence() && cost.Tokens.Writes() > 0 {
		out.str(ttlKey, call.TTL.String())
	}
	if call.HasBilled {
		out.PutDouble(billedKey, call.Billed)
	}
	if call.GatewayCache {
		out.PutBool(cacheHitKey, true)
	}
	if len(call.Parts) > 0 {
		out.str(iterationsKey, encodeParts(call.Parts))
	}
}

func addCost(out sparse, cost *pricing.Cost, breakdown bool) {
	out.PutDouble(totalKey, cost.Total)
	if breakdown {
		for item, amount := range &cost.Items {
			out.amount(costKeys[item], amount)
		}
		out.amount(savingsKey, cost.Savings)
	}
	if cost.HasMax {
		out.PutDouble(maxKey, cost.Max)
	}
	if cost.HasList {
		out.PutDouble(listKey, cost.List)
	}
	out.str(priceKey, cost.Label)
}
