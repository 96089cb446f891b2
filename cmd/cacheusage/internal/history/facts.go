package history

import (
	"encoding/binary"
	"math/bits"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/packed"
)

// facts holds what counting once needs to know of each entry. Whole records would be the larger half of a
// history's memory, so what many share is stored once, and the numbers that are zero are left out.
type facts struct {
	keys    list[once.Key]
	places  list[offset]
	numbers arena
	origins dictionary
	links   once.Links
}

// words are the numbers of one record: nine short ones, and then five that take two words each.
type words [19]uint32

const firstLong = 9

// add takes a record and its entry's start, from which most records' ends differ by little.
func (f *facts) add(r *once.Record, start int64) {
	origin := make([]byte, 0, 20)
	for _, n := range [...]uint32{r.Scope, r.Process, r.Model, uint32(r.Traits)} {
		origin = binary.LittleEndian.AppendUint32(origin, n)
	}
	c := &r.Counts
	all := words{r.Trace, uint32(r.Length), c.Prompt, c.Read, c.Write, c.Output, c.OutsidePrompt, c.OutsideOutput, c.Reasoning}
	for i, long := range [...]uint64{uint64(r.Parent), uint64(r.IDs[0]), uint64(r.IDs[1]), uint64(r.DuplicateOf), uint64(r.End - start)} {
		all[firstLong+2*i], all[firstLong+2*i+1] = uint32(long), uint32(long>>32)
	}
	// The bytes are the origin's number, a mask of the words that are not zero, and those words.
	out, mask := make([]byte, 8, 8+4*len(all)), uint32(0)
	for i, word := range &all {
		if word != 0 {
			out, mask = binary.LittleEndian.AppendUint32(out, word), mask|1<<i
		}
	}
	binary.LittleEndian.PutUint32(out, f.origins.number(packed.AppendBool(origin, r.Tool)))
	binary.LittleEndian.PutUint32(out[4:], mask)
	f.keys.add(r.Key)
	f.places.add(f.numbers.add(out))
	f.links.See(r)
}

func (f *facts) get(entry int, start int64, r *once.Record) {
	data := f.numbers.from(*f.places.at(entry))
	origin := []byte(f.origins.values[binary.LittleEndian.Uint32(data)])
	shared := func(i int) uint32 { return binary.LittleEndian.Uint32(origin[4*i:]) }
	r.Scope, r.Process, r.Model, r.Traits, r.Tool = shared(0), shared(1), shared(2), once.Traits(shared(3)), origin[len(origin)-1] != 0
	var w words
	for mask, rest := binary.LittleEndian.Uint32(data[4:]), data[8:]; mask != 0; mask, rest = mask&(mask-1), rest[4:] {
		w[bits.TrailingZeros32(mask)] = binary.LittleEndian.Uint32(rest)
	}
	long := func(i int) uint64 { return uint64(w[firstLong+2*i]) | uint64(w[firstLong+2*i+1])<<32 }
	c := &r.Counts
	r.Key, r.Trace, r.Length = *f.keys.at(entry), w[0], once.Ticks(w[1])
	c.Prompt, c.Read, c.Write, c.Output, c.OutsidePrompt, c.OutsideOutput, c.Reasoning = w[2], w[3], w[4], w[5], w[6], w[7], w[8]
	r.Parent, r.IDs, r.DuplicateOf = once.Key(long(0)), [2]once.ID{once.ID(long(1)), once.ID(long(2))}, once.Key(long(3))
	r.End = start + int64(long(4))
}

// record reads the facts of an entry.
func (h *History) record(entry int, r *once.Record) { h.facts.get(entry, h.entries.at(entry).start, r) }
