package archive

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
)

// Message is one line, document or length-prefixed batch.
type Message struct {
	Line    int
	Raw     []byte // as it stands in the file, with its framing
	framing Framing
}

// Messages yields the block's messages, which joined are the block.
func (b *Block) Messages() iter.Seq[Message] {
	return func(yield func(Message) bool) {
		for rest, line := b.Data, b.Line; len(rest) > 0; {
			size, lines := cmp.Or(b.framing.firstSize(rest), len(rest)), 1
			if b.framing == Documents {
				lines = bytes.Count(rest[:size], []byte{'\n'})
			}
			if !yield(Message{line, rest[:size], b.framing}) {
				return
			}
			rest, line = rest[size:], line+lines
		}
	}
}

// Damage is a line or a batch that cannot be read.
type Damage struct {
	Line  int
	Cause error
}

// The causes of damage. They never quote the message, which may hold a prompt.
var (
	errSignals = errors.New("both traces and logs in one request")
	ErrNotJSON = errors.New("not one whole JSON object")
	errLoneCR  = errors.New("its lines end in CR alone: save it with LF or CRLF")
	errNotOTLP = errors.New("not valid OTLP")
)

// batchStart is how the file exporter begins each batch. Inside a JSON string, its quote would be escaped.
var batchStart = []byte(`{"resource`)

// Contents yields what the message holds, or why that cannot be read. A line holds several batches
// if a collector was killed while it wrote one, and the next run went on from there.
func (m Message) Contents() iter.Seq2[Content, error] {
	return func(yield func(Content, error) bool) {
		content, err := m.decode()
		if m.framing != Lines || !errors.Is(err, ErrNotJSON) {
			yield(content, err)
			return
		}
		for rest := m.Raw; len(rest) > 0; {
			size := nextBatch(rest)
			if !yield(Message{m.Line, rest[:size], m.framing}.decode()) {
				return
			}
			rest = rest[size:]
		}
	}
}

// nextBatch returns where the first batch after the start of a line begins, or else the line's length.
func nextBatch(line []byte) int {
	for at := 1; at < len(line); at++ {
		next := bytes.Index(line[at:], batchStart)
		if next < 0 {
			break
		}
		if at += next; otlpStart.Match(line[at:min(at+headBytes, len(line))]) {
			return at
		}
	}
	return len(line)
}
