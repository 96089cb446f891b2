package transcript

import (
	"bytes"
	"iter"

	"github.com/tidwall/gjson"
)

// scanner reads a line of JSON from start to end. It checks the line's structure, which shows whether the line was
// torn, and not how its strings and numbers are spelt. What it returns shares the line's memory.
//
// It stands in for a library for the sake of bench/history: gjson passes over a nested value once for each level,
// and with go-faster/jx a whole report takes a tenth longer.
type scanner struct {
	line   []byte
	at     int
	depth  int
	broken bool
}

// maxDepth is how deep objects and lists may nest, as in encoding/json.
const maxDepth = 10_000

// whole reports whether the line was sound, and has been read to its end.
func (s *scanner) whole() bool { return s.peek() == 0 && s.at == len(s.line) && !s.broken }

// fail ends the reading, so that every loop stops.
func (s *scanner) fail() { s.at, s.broken = len(s.line), true }

// peek returns the next byte that is not space, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.line); s.at++ {
		if c := s.line[s.at]; c > ' ' {
			return c
		}
	}
	return 0
}

// take reads the next byte if it is this one.
func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// members yields the keys of the next value, if that is an object. The loop must read or skip each key's value.
func (s *scanner) members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !s.take('{') {
			s.skip()
			return
		}
		for more := !s.take('}'); more; more = s.goesOn('}') {
			if key := s.quoted(); !s.take(':') {
				s.fail()
			} else if !yield(key) {
				return
			}
		}
	}
}

// goesOn reads what follows a member or an item, and reports whether there is another.
func (s *scanner) goesOn(end byte) bool {
	if s.take(',') {
		return true
	} else if !s.take(end) {
		s.fail()
	}
	return false
}

// quoted reads a string, and returns what stands between its quotes.
func (s *scanner) quoted() []byte {
	if s.take('"') {
		rest := s.line[s.at:]
		for end := 0; ; end++ {
			quote := bytes.IndexByte(rest[end:], '"')
			if quote < 0 {
				break
			}
			end += quote
			backslashes := 0
			for backslashes < end && rest[end-1-backslashes] == '\\' {
				backslashes++
			}
			if backslashes%2 == 0 {
				s.at += end + 1
				return rest[:end]
			}
		}
	}
	s.fail()
	return nil
}

// skip passes over the next value.
func (s *scanner) skip() {
	if s.depth++; s.depth > maxDepth {
		s.fail()
	}
	switch s.peek() {
	case '"':
		s.quoted()
	case '{':
		for range s.members() {
			s.skip()
		}
	case '[':
		s.at++
		for more := !s.take(']'); more; more = s.goesOn(']') {
			s.skip()
		}
	default:
		s.skipWord()
	}
	s.depth--
}

// skipWord passes over a number, true, false or null.
func (s *scanner) skipWord() {
	size := 0
	for _, c := range s.line[s.at:] {
		if c <= ' ' || c == ',' || c == '"' || c == '{' || c == '}' || c == ']' {
			break
		}
		size++
	}
	if s.at += size; size == 0 {
		s.fail()
	}
}

// raw returns the next value as it is written.
func (s *scanner) raw() []byte {
	s.peek()
	start := s.at
	s.skip()
	return s.line[start:s.at]
}

// text returns the next value if it is a string, and otherwise nil.
func (s *scanner) text() []byte { return textOf(s.raw()) }

// textOf returns a JSON value if it is a string, and otherwise nil.
func textOf(raw []byte) []byte {
	switch {
	case len(raw) < len(`""`) || raw[0] != '"':
		return nil
	case bytes.IndexByte(raw, '\\') >= 0:
		return []byte(gjson.ParseBytes(raw).Str)
	}
	return raw[1 : len(raw)-1]
}
