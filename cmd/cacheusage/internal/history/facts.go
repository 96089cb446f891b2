package history

import (
	"encoding/binary"

	"github.com/cacheusage/cacheusage/internal/once"
)

// facts holds what counting once needs to know of each entry. It is the larger half of a history's memory,
// and most of a record's numbers are small or zero, so they are packed.
type facts struct {
	keys   list[once.Key]
	places list[offset]
	bytes  arena
	links  once.Links
}

// appendFact packs all of a record but its key.
func appendFact(out []byte, r *once.Record) []byte {
	for _, key := range [...]uint64{uint64(r.Parent), uint64(r.IDs[0]), uint64(r.IDs[1]), uint64(r.DuplicateOf), uint64(r.End)} {
		out = binary.AppendUvarint(out, key)
	}
	for _, n := range smallNumbers(r) {
		out = binary.AppendUvarint(out, uint64(*n))
	}
	if r.Tool {
		return append(out, 1)
	}
	return append(out, 0)
}

func smallNumbers(r *once.Record) [13]*uint32 {
	c := &r.Counts
	return [...]*uint32{
		&r.Trace, (*uint32)(&r.Length), &r.Scope, &r.Process, &r.Model, (*uint32)(&r.Traits),
		&c.Prompt, &c.Read, &c.Write, &c.Output, &c.OutsidePrompt, &c.OutsideOutput, &c.Reasoning,
	}
}

// add takes a record, and what appendFact made of it.
func (f *facts) add(r *once.Record, packed []byte) {
	f.keys.add(r.Key)
	f.places.add(f.bytes.add(packed))
	f.links.See(r)
}

func (f *facts) get(entry int, r *once.Record) {
	data := f.bytes.from(*f.places.at(entry))
	next := func() uint64 {
		n, size := binary.Uvarint(data)
		data = data[size:]
		return n
	}
	r.Key, r.Parent, r.IDs = *f.keys.at(entry), once.Key(next()), [2]once.ID{once.ID(next()), once.ID(next())}
	r.DuplicateOf, r.End = once.Key(next()), int64(next())
	for _, n := range smallNumbers(r) {
		*n = uint32(next())
	}
	r.Tool = next() != 0
}
