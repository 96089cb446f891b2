package history

import "github.com/cacheusage/cacheusage/internal/once"

// firsts finds the first entry that had a key. It has a fixed size, and holds half of each key, so that it
// takes a third of the time and the memory of a map.
type firsts struct{ slots []first }

type first struct {
	hash  uint32 // 0 in a free slot
	entry int32
}

// reset empties the table, and makes room for so many keys.
func (f *firsts) reset(keys int) {
	if size := keys + keys/2 + 1; size > cap(f.slots) {
		f.slots = make([]first, size)
	} else {
		f.slots = f.slots[:size]
		clear(f.slots)
	}
}

// find returns the first entry with a key, which is this one if the key is new. Two keys can have one hash,
// so isSame has the last word on an entry.
func (f *firsts) find(key once.Key, entry int32, isSame func(earlier int32) bool) int32 {
	hash := max(once.Combine(key).Short(), 1)
	for at := int(uint64(hash) * uint64(len(f.slots)) >> 32); ; at++ {
		if at == len(f.slots) {
			at = 0
		}
		switch slot := &f.slots[at]; {
		case slot.hash == 0:
			*slot = first{hash, entry}
			return entry
		case slot.hash == hash && isSame(slot.entry):
			return slot.entry
		}
	}
}
