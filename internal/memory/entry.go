package memory

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/packed"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// entry is what is remembered of a record with usage. The rest of it is packed in its page's details.
type entry struct {
	key, parent    once.Key
	id             once.ID // of the response
	end            int64
	length         once.Ticks
	trace, process uint32
	numbers        uint32 // where its numbers start
	// nextCopy leads round the copies of its call, and counterpart to the record that it names as a
	// duplicate. Each is a distance in the log, and 0 is the entry itself.
	nextCopy, counterpart int32
	profile               uint16
	state                 state
	status                usage.Status // what it left as
	notes                 uint8        // its notes as a duplicate, by their place in duplicateNotes
	findings              uint8        // its once.Findings, shifted down
	oldest                uint8        // a bit for each slot in which it isOldest; it goes with the index, and is not saved
}

// state is a set of facts about an entry. Saved memory holds these bits, so none may move.
type state uint16

const (
	// holder is the one copy of a counted call under which the call's cost is booked.
	holder state = 1 << iota
	// pending entries are an earlier pass's duplicates, whose word stands for now.
	pending
	hasCopyBelow
	// refunded entries left with a cost that a correction has taken back.
	refunded
	// replaced entries have come again with other facts.
	replaced
	// firstOfTrace entries are posted under their trace.
	firstOfTrace
	// traceHasRefund is on the first entry of a trace that has a refunded one.
	traceHasRefund
	// merged entries left with a call that has facts from other copies.
	merged
	hasExtra
	// The rest are for the work in hand, and are not saved.
	gathered
	tallied
	counted

	savedStates = gathered - 1
)

func (e *entry) is(states state) bool { return e.state&states != 0 }

func (e *entry) set(states state, on bool) {
	if e.state &^= states; on {
		e.state |= states
	}
}

var duplicateNotes = [...]usage.Notes{usage.Correction, usage.MatchedByCounts, usage.CallsMissing, usage.NotCounted, usage.Rollup}

func packNotes(notes usage.Notes) (bits uint8) {
	for i, note := range duplicateNotes {
		if notes.Has(note) {
			bits |= 1 << i
		}
	}
	return bits
}

func unpackNotes(bits uint8) (notes usage.Notes) {
	for i, note := range duplicateNotes {
		if bits>>i&1 != 0 {
			notes |= note
		}
	}
	return notes
}

const findingsShift = 16

// details holds the parts of a page's entries that differ in size.
type details struct {
	profiles []string
	numbers  []byte
	extras   map[uint16]*extra // by the entry's place in the page
	// profileNumbers is needed only until the page is full.
	profileNumbers map[string]uint16
}

// extra is what only some entries have. An empty result is the entry's own.
type extra struct {
	booked     packed.Whole // what the sums hold for its call, if it is the holder, or its pending correction
	call       packed.Whole // the call that it left with
	difference packed.Whole // the correction that it left with
	// forBackends is what backends were told of that correction. credit, on the first entry of a
	// trace, is how much more they have been told than the trace cost.
	forBackends, credit float64
}

// What a string and an extra take besides their bytes, with their places in a slice or a map.
const profileOverhead, extraOverhead = 24, 120

func (x *extra) bytes() int { return extraOverhead + len(x.booked) + len(x.call) + len(x.difference) }

// add stores an entry's packed halves, and returns how many bytes that took.
func (d *details) add(e *entry, profile, numbers []byte) (grew int) {
	number, known := d.profileNumbers[string(profile)]
	if !known {
		if d.profileNumbers == nil {
			d.profileNumbers = map[string]uint16{}
		}
		number, d.profiles = uint16(len(d.profiles)), append(d.profiles, string(profile))
		d.profileNumbers[d.profiles[number]], grew = number, len(profile)+profileOverhead
	}
	if d.numbers == nil {
		d.numbers = make([]byte, 0, pageLen*usualNumbers)
		grew += cap(d.numbers)
	}
	before := cap(d.numbers)
	e.profile, e.numbers, d.numbers = number, uint32(len(d.numbers)), append(d.numbers, numbers...)
	return grew + cap(d.numbers) - before
}

// usualNumbers is the size of a call's packed numbers, or a little more.
const usualNumbers = 32

// seal frees what a full page no longer needs, and returns the change in bytes.
func (d *details) seal() int {
	before := cap(d.numbers)
	d.numbers, d.profileNumbers = slices.Clone(d.numbers), nil
	return cap(d.numbers) - before
}

// The parts of a record that most lack.
const (
	hasRequestID = 1 << iota
	hasDuplicateOf
	hasOmissible
)

// pack adds the parts of an item that are not in its entry to two buffers.
func pack(profile, numbers []byte, item *once.Item) (newProfile, newNumbers []byte) {
	r, has := &item.Record, byte(0)
	if r.IDs[1] != 0 {
		has, numbers = has|hasRequestID, binary.LittleEndian.AppendUint64(numbers, uint64(r.IDs[1]))
	}
	if r.DuplicateOf != 0 {
		has, numbers = has|hasDuplicateOf, binary.LittleEndian.AppendUint64(numbers, uint64(r.DuplicateOf))
	}
	if o := r.Counts.Omissible; o != (once.Omissible{}) {
		has |= hasOmissible
		for _, n := range [...]uint32{o.OutsidePrompt, o.OutsideOutput, o.Reasoning} {
			numbers = binary.AppendUvarint(numbers, uint64(n))
		}
	}
	profile = le.AppendUint32(le.AppendUint32(le.AppendUint32(profile, r.Scope), r.Model), uint32(r.Traits))
	return packed.Append(packed.AppendBool(append(profile, has), r.Tool), numbers, &item.Result)
}

// opened is an entry's packed halves, read as far as its result.
type opened struct {
	profile packed.Reader[string]
	numbers packed.Reader[[]byte]
}

// open reads all of an entry's record but its counts.
func (m *Memory) open(at position, r *once.Record) (o opened) {
	e, d := m.records.at(at), &m.records.page(at).details
	o.profile, o.numbers = packed.NewReader(d.profiles[e.profile]), packed.NewReader(d.numbers[e.numbers:])
	*r = once.Record{Span: once.Span{Key: e.key, Parent: e.parent, Trace: e.trace}, End: e.end, Length: e.length, Process: e.process}
	r.IDs[0], r.Scope, r.Model = e.id, uint32(o.profile.Fixed(4)), uint32(o.profile.Fixed(4))
	r.Traits = once.Traits(o.profile.Fixed(4)) | once.Traits(e.findings)<<findingsShift
	has := o.profile.Fixed(1)
	r.Tool = o.profile.Bool()
	if has&hasRequestID != 0 {
		r.IDs[1] = once.ID(o.numbers.Fixed(8))
	}
	if has&hasDuplicateOf != 0 {
		r.DuplicateOf = once.Key(o.numbers.Fixed(8))
	}
	if has&hasOmissible != 0 {
		r.Counts.Omissible = once.Omissible{
			OutsidePrompt: uint32(o.numbers.Uint()), OutsideOutput: uint32(o.numbers.Uint()), Reasoning: uint32(o.numbers.Uint()),
		}
	}
	return o
}

func (m *Memory) scopeOf(at position) uint32 {
	profile := packed.NewReader(m.records.page(at).details.profiles[m.records.at(at).profile])
	return uint32(profile.Fixed(4))
}

// record returns what the decision needs of an entry.
func (m *Memory) record(at position) (r once.Record) {
	if item := m.arriving(at); item != nil {
		r = item.Record
		r.Traits |= once.Traits(m.records.at(at).findings) << findingsShift
		return r
	}
	var amounts packed.Amounts
	o := m.open(at, &r)
	amounts.Read(&o.profile, &o.numbers)
	r.Counts = once.NewCounts(&amounts.Tokens, r.Counts.Omissible)
	return r
}

// own reads the call and cost that an entry came with.
func (m *Memory) own(at position, result *pricing.Result) {
	var r once.Record
	o := m.open(at, &r)
	packed.Read(&o.profile, &o.numbers, result)
	result.Call.Start = r.Start()
}

// extra returns an entry's extra, which must not be changed.
func (m *Memory) extra(at position) *extra {
	if !m.records.at(at).is(hasExtra) {
		return &noExtra
	}
	return cmp.Or(m.records.page(at).details.extras[uint16(at%pageLen)], &noExtra)
}

var noExtra extra

func (m *Memory) editExtra(at position, change func(*extra)) {
	p, before := m.records.page(at), m.extra(at)
	x := new(*before)
	if change(x); *x == *before {
		return
	}
	if before != &noExtra {
		m.records.grew(p, -before.bytes())
	}
	if p.details.extras == nil {
		p.details.extras = map[uint16]*extra{}
	}
	p.details.extras[uint16(at%pageLen)] = x
	m.records.edit(at).set(hasExtra, true)
	m.records.grew(p, x.bytes())
}

// read unpacks one of an entry's results.
func (m *Memory) read(at position, whole packed.Whole, result *pricing.Result) {
	if whole == "" {
		m.own(at, result)
	} else {
		whole.Read(result)
	}
}
