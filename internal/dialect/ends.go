package dialect

import (
	"encoding/binary"
	"math"
	"strings"
)

// A key's last four bytes say more than its first: the many keys of a flattened conversation start as
// the keys of its counts do. The tables here have a row for each hash of those bytes.
const (
	endLen  = 4
	rowBits = 10
)

// rowOf takes a name of at least endLen bytes.
func rowOf(name string) uint32 {
	return binary.LittleEndian.Uint32([]byte(name[len(name)-endLen:])) * 0x9E3779B1 >> (32 - rowBits)
}

// endSieve has in each row a bit for the length modulo 64 of each key that was added. Short keys always pass.
type endSieve [1 << rowBits]uint64

func (s *endSieve) add(name string) {
	if len(name) >= endLen {
		s[rowOf(name)] |= 1 << (len(name) & 63)
	}
}

func (s *endSieve) passes(name string) bool {
	return len(name) < endLen || s[rowOf(name)]>>(len(name)&63)&1 != 0
}

// ends is a set of ways in which a longer key can end.
type ends [1 << rowBits]*end

type end struct {
	text string
	next *end // in the same row
}

func newEnds(texts []string) (all ends) {
	for _, text := range texts {
		all[rowOf(text)] = &end{text, all[rowOf(text)]}
	}
	return all
}

func (all *ends) has(name string) bool {
	if len(name) <= endLen {
		return false
	}
	for e := all[rowOf(name)]; e != nil; e = e.next {
		if strings.HasSuffix(name, e.text) {
			return true
		}
	}
	return false
}

// sieve returns one that passes keys of any length with these ends.
func (all *ends) sieve() (s endSieve) {
	for row, e := range all {
		if e != nil {
			s[row] = math.MaxUint64
		}
	}
	return s
}
