package transcript

import (
	"errors"
	"io"
	"iter"

	"github.com/go-faster/jx"
)

// scanner reads a line of JSON from start to end, and checks it on the way.
// After a syntax error it reads nothing more. What it returns shares the line's memory.
type scanner struct {
	decoder jx.Decoder
	err     error
}

func (s *scanner) start(line []byte) {
	s.decoder.ResetBytes(line)
	s.err = nil
}

// whole reports whether the line was valid JSON, and has been read to its end.
func (s *scanner) whole() bool {
	return s.err == nil && errors.Is(s.decoder.Skip(), io.EOF)
}

func (s *scanner) isObject() bool { return s.decoder.Next() == jx.Object }

// members yields the keys of the next value, if that is an object. The loop must read or skip each key's value.
func (s *scanner) members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !s.isObject() {
			s.skip()
			return
		}
		object, err := s.decoder.ObjIter()
		for s.check(err); s.err == nil && object.Next(); {
			if !yield(object.Key()) {
				return
			}
		}
		s.check(object.Err())
	}
}

// text returns the next value if it is a string, and otherwise nil.
func (s *scanner) text() []byte {
	if s.decoder.Next() != jx.String {
		s.skip()
		return nil
	}
	text, err := s.decoder.StrBytes()
	s.check(err)
	return text
}

// raw returns the next value as it is written.
func (s *scanner) raw() []byte {
	value, err := s.decoder.Raw()
	s.check(err)
	return value
}

func (s *scanner) skip() { s.check(s.decoder.Skip()) }

func (s *scanner) check(err error) {
	if s.err == nil {
		s.err = err
	}
}
