package dialect

import (
	"cmp"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Record is a span or a log record, as far as a Reader needs it.
type Record struct {
	Attributes pcommon.Map
	Events     ptrace.SpanEventSlice // valid only if NumEvents > 0
	NumEvents  int
	Dropped    bool   // the span reports dropped events
	Name       string // of the span or the log event
	Emitter    *Emitter
	Body       pcommon.Value // of a log record; valid only if HasBody
	HasBody    bool
}

// Reader reads one record at a time, and keeps what it found until the next. It is for one goroutine.
type Reader struct {
	lookups

	hits        []hit
	roles       uint64 // a bit for each role among the hits
	standings   uint8  // a bit for each standing among the counts that are read by their words
	firstOfBody int    // the hits from here on are members of a log record's body
	body        pcommon.Map
	record      *Record

	facts           [roleCount]uint8 // 1 + the index in hits of each fact, or 0
	emitter         *Emitter
	name            string
	counts          merge.Counts // from token attributes
	raw             merge.Stream // from raw usage in attributes
	events          merge.Stream // from usage events; after Read, all the evidence
	frame           merge.Frame
	unknown         []merge.UnknownCount // from the emitter's own usage objects
	notes           usage.Notes
	underPrefix     usage.Identity // the model and provider under the emitter's own prefix
	needsKnownModel bool           // only the model's name could show that the record is a call
	ownWords        bool           // the counts are under names of the emitter's own
	turn            bool           // Codex's totals for a turn
	providersOwn    bool           // the prompt's counts are from usage events or raw usage
	unreadable      bool           // it has usage that could not be read

	reading Reading
	stored  attrs.Stored
}

// lookups are what a reader keeps from one batch to the next.
type lookups struct {
	table   *Table
	learned map[string]*key // the unlisted keys that it has met; nil for those that mean nothing
	kinds   map[string]Kind // likewise, the names of kinds of span
	sides   map[string]side // and of the numbers that the safety net has seen
	recent  *[64]meaning    // of the last record's keys that passed the sieve, by their place
}

// NewReader returns a reader that uses the table.
func NewReader(table *Table) *Reader {
	return &Reader{lookups: lookups{table: table, learned: map[string]*key{}, kinds: map[string]Kind{}, sides: map[string]side{}, recent: new([64]meaning)}}
}

// Release drops the reader's references to telemetry, but for a few short names of attributes.
func (r *Reader) Release() {
	clear(r.hits[:cap(r.hits)])
	hadBody := r.body != pcommon.Map{} // the names of its members are slices of its text
	for i := range r.recent {
		if hadBody || len(r.recent[i].name) > merge.MaxKeyBytes {
			r.recent[i] = meaning{}
		}
	}
	kept, hits, stated := r.lookups, r.hits[:0], r.reading.Stated[:0]
	*r = Reader{}
	r.lookups, r.hits, r.reading.Stated = kept, hits, stated
}

// Read returns all that a record says. The result is valid until the next is read.
func (r *Reader) Read(record *Record) *Reading {
	r.findKeys(record)
	out := &r.reading
	*out = Reading{Stated: out.Stated[:0], evidence: &r.events}
	if r.mayHaveUsage() {
		out.HasUsage = r.readUsage(record)
	}
	if !out.HasUsage && r.roles&signsOfAModel != 0 {
		out.HasUsage = r.noteUnread(record)
	}
	if out.Kind = r.kind(); r.roles&(1<<roleStored) != 0 {
		attrs.Read(record.Attributes, &r.stored)
		out.Stored = &r.stored
	}
	if out.HasUsage || out.Stored != nil {
		r.describe(out)
	} else {
		out.RanModel = r.ranModel(out.Kind) && !failed(record)
	}
	return out
}

// mayHaveUsage reports whether the record has an event, or a key that can hold usage.
func (r *Reader) mayHaveUsage() bool { return r.roles >= 1<<roleCount || r.record.NumEvents > 0 }

// findKeys finds what means something in a record's attributes and body.
func (r *Reader) findKeys(record *Record) {
	r.hits, r.roles, r.record = r.hits[:0], 0, record
	r.scan(record.Attributes)
	r.firstOfBody = len(r.hits)
	r.readFacts(record)
	if record.HasBody && !isMessage(cmp.Or(r.text(roleEvent), record.Name)) {
		stored := r.roles & (1 << roleStored)
		r.body = membersOf(record.Body)
		r.scan(r.body)
		r.roles = r.roles&^(1<<roleStored) | stored
		r.readFacts(record)
	}
}

// readUsage gathers the evidence, and reports whether there is any.
func (r *Reader) readUsage(record *Record) bool {
	r.readCounts()
	r.events = merge.Stream{}
	r.unknown = r.unknown[:0]
	if record.NumEvents > 0 {
		r.readEvents(record.Events)
	}
	r.providersOwn = r.events.Has(merge.Input)
	if r.roles&(1<<roleCarrier) != 0 {
		r.raw = merge.Stream{}
		r.readCarriers()
		r.events.FillFrom(&r.raw)
	}
	r.events.FillCounts(&r.counts)
	if r.roles&(1<<roleUnknown) != 0 || len(r.events.Unknown)+len(r.unknown) > 0 {
		r.findUnknownKeys(&r.reading)
	}
	if record.Dropped {
		r.notes |= usage.EventsDropped
	}
	// MLflow records the chunks of any generator, so a bad one matters only on an LLM call.
	return r.events.Any() || len(r.events.Iterations) > 0 ||
		r.unreadable || r.notes.Has(usage.BadChunk|usage.UnknownUsageKey) && r.namesModel()
}

// readFacts picks the attribute that stands for each fact, and finds the emitter.
func (r *Reader) readFacts(record *Record) {
	r.facts, r.notes, r.turn, r.unreadable = [roleCount]uint8{}, 0, false, false
	r.emitter, r.name = record.Emitter, record.Name
	marker := ""
	for i, h := range r.hits {
		role := h.key.role
		if role >= roleCount || r.facts[role] != 0 && r.hits[r.facts[role]-1].key.order < h.key.order {
			continue
		}
		switch text := h.value.Str(); {
		case role == roleProvider && isFramework(text):
			marker = text
		case text != "" && (text[0] != ' ' || strings.TrimSpace(text) != ""), role >= roleStatedCost && h.value.Type() != pcommon.ValueTypeEmpty:
			r.facts[role] = uint8(i + 1)
		}
	}
	if marker = cmp.Or(marker, r.text(roleEvent)); marker != "" && !r.emitter.isListed() {
		if e := emittersByMarker[marker]; e != nil && strings.Contains(r.text(roleRequestModel), e.markerModel) {
			r.emitter = e
		}
	}
}

func (r *Reader) value(fact role) (pcommon.Value, bool) {
	if i := r.facts[fact]; i != 0 {
		return r.hits[i-1].value, true
	}
	return pcommon.Value{}, false
}

// text returns a fact that is a string, without the quotes that MLflow puts around it.
func (r *Reader) text(fact role) string {
	i := r.facts[fact]
	if i == 0 {
		return ""
	}
	text := r.hits[i-1].value.Str()
	if len(text) > 1 && text[0] == '"' {
		return strings.TrimSuffix(text[1:], `"`)
	}
	return text
}
