package history

import (
	"github.com/cacheusage/cacheusage/internal/packed"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// list grows in pieces, so that it never holds its items twice as a growing slice does.
type list[T any] struct {
	pieces [][]T
	len    int
}

const pieceLen = 1 << 12

func (l *list[T]) add(item T) {
	if l.len%pieceLen == 0 {
		l.pieces = append(l.pieces, make([]T, pieceLen))
	}
	*l.at(l.len) = item
	l.len++
}

func (l *list[T]) at(i int) *T { return &l.pieces[i/pieceLen][i%pieceLen] }

// dictionary numbers the distinct texts that many calls share.
type dictionary struct {
	numbers map[string]uint32
	values  []string
	last    uint32
}

func (d *dictionary) number(text []byte) uint32 {
	// Neighbours mostly share a text, and comparing is quicker than hashing.
	if len(d.values) > 0 && d.values[d.last] == string(text) {
		return d.last
	}
	n, known := d.numbers[string(text)]
	if !known {
		if d.numbers == nil {
			d.numbers = map[string]uint32{}
		}
		n, d.values = uint32(len(d.values)), append(d.values, string(text))
		d.numbers[d.values[n]] = n
	}
	d.last = n
	return n
}

// arena holds many short runs of bytes, with nothing in it for the garbage collector to follow.
type arena struct{ pieces [][]byte }

// offset is where a run of bytes begins in an arena.
type offset struct{ piece, at uint32 }

const pieceBytes = 1 << 20

func (a *arena) add(run []byte) offset {
	last := len(a.pieces) - 1
	if last < 0 || len(a.pieces[last])+len(run) > pieceBytes {
		a.pieces, last = append(a.pieces, make([]byte, 0, pieceBytes)), last+1
	}
	at := offset{uint32(last), uint32(len(a.pieces[last]))}
	a.pieces[last] = append(a.pieces[last], run...)
	return at
}

// from returns a run, and those that follow it in its piece.
func (a *arena) from(start offset) []byte { return a.pieces[start.piece][start.at:] }

// store holds packed results.
type store struct {
	profiles         dictionary
	numbers          arena
	profile, amounts []byte // to pack in
}

// stored is where a result is in the store.
type stored struct {
	profile uint32
	numbers offset
}

func (s *store) add(profile, numbers []byte) stored {
	return stored{s.profiles.number(profile), s.numbers.add(numbers)}
}

func (s *store) put(result *pricing.Result) stored {
	s.profile, s.amounts = packed.Append(s.profile[:0], s.amounts[:0], result)
	return s.add(s.profile, s.amounts)
}

func (s *store) get(at stored, result *pricing.Result) {
	profile, numbers := packed.NewReader(s.profiles.values[at.profile]), packed.NewReader(s.numbers.from(at.numbers))
	packed.Read(&profile, &numbers, result)
}
