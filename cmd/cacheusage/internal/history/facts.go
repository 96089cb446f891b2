package history

import (
	"encoding/binary"
	"math/bits"

	"github.com/cacheusage/cacheusage/internal/once"
)

// facts holds what counting once needs to know of each entry. It is the larger half of a history's memory,
// and most of a record's numbers are zero, so those are left out.
type facts struct {
	keys   list[once.Key]
	places list[offset]
	bytes  arena
	links  once.Links
}

// words is all of a record but its key. Each of its longer numbers takes two.
type words [24]uint32

// appendFact packs a record as a mask of the words that are not zero, and then those.
func appendFact(out []byte, r *once.Record) []byte {
	c := &r.Counts
	all := words{
		r.Trace, uint32(r.Length), r.Scope, r.Process, r.Model, uint32(r.Traits),
		c.Prompt, c.Read, c.Write, c.Output, c.OutsidePrompt, c.OutsideOutput, c.Reasoning,
	}
	if r.Tool {
		all[13] = 1
	}
	for i, long := range [...]uint64{uint64(r.Parent), uint64(r.IDs[0]), uint64(r.IDs[1]), uint64(r.DuplicateOf), uint64(r.End)} {
		all[firstLong+2*i], all[firstLong+2*i+1] = uint32(long), uint32(long>>32)
	}
	start, mask := len(out), uint32(0)
	out = append(out, 0, 0, 0, 0)
	for i, word := range &all {
		if word != 0 {
			out, mask = binary.LittleEndian.AppendUint32(out, word), mask|1<<i
		}
	}
	binary.LittleEndian.PutUint32(out[start:], mask)
	return out
}

const firstLong = 14

// add takes a record, and what appendFact made of it.
func (f *facts) add(r *once.Record, packed []byte) {
	f.keys.add(r.Key)
	f.places.add(f.bytes.add(packed))
	f.links.See(r)
}

func (f *facts) get(entry int, r *once.Record) {
	data := f.bytes.from(*f.places.at(entry))
	var w words
	for mask := binary.LittleEndian.Uint32(data); mask != 0; mask &= mask - 1 {
		data = data[4:]
		w[bits.TrailingZeros32(mask)] = binary.LittleEndian.Uint32(data)
	}
	long := func(i int) uint64 { return uint64(w[firstLong+2*i]) | uint64(w[firstLong+2*i+1])<<32 }
	c := &r.Counts
	r.Trace, r.Length, r.Scope, r.Process, r.Model, r.Traits = w[0], once.Ticks(w[1]), w[2], w[3], w[4], once.Traits(w[5])
	c.Prompt, c.Read, c.Write, c.Output, c.OutsidePrompt, c.OutsideOutput, c.Reasoning = w[6], w[7], w[8], w[9], w[10], w[11], w[12]
	r.Key, r.Tool, r.Parent, r.IDs = *f.keys.at(entry), w[13] != 0, once.Key(long(0)), [2]once.ID{once.ID(long(1)), once.ID(long(2))}
	r.DuplicateOf, r.End = once.Key(long(3)), int64(long(4))
}
