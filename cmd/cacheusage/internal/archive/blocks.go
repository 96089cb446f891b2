package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// Block is a run of whole messages from one file. Joined, a file's blocks are its content.
type Block struct {
	File *File
	// Line is the number of its first line, or of its first message in a file without lines.
	Line    int
	Data    []byte
	framing Framing
}

const blockBytes = 256 << 10

// ErrTooLarge is why a file is not read past a message that is over the limit.
var ErrTooLarge = fmt.Errorf("a message is larger than %d MiB", MaxMessageBytes>>20)

var buffers = sync.Pool{New: func() any { return new([blockBytes]byte) }}

func newBuffer() []byte { return buffers.Get().(*[blockBytes]byte)[:0] }

// release gives a buffer back for reuse, unless it has grown.
func release(buffer []byte) {
	if cap(buffer) == blockBytes {
		buffers.Put((*[blockBytes]byte)(buffer[:blockBytes]))
	}
}

// counter tells progress of the bytes that are read.
type counter struct {
	io.Reader
	progress func(bytes int)
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.progress(n)
	return n, err
}

// read cuts a file into blocks until emit returns false. A file that cannot be opened is an
// error. One that breaks off is read as far as it goes, and says why in Broken.
func (f *File) read(progress func(bytes int), emit func(*Block) bool) error {
	source := os.Stdin
	if f.Path != Stdin {
		var err error
		if source, err = os.Open(f.Path); err != nil {
			return err
		}
		defer func() { _ = source.Close() }()
	}
	in, compression, free, err := decompress(counter{source, progress})
	if err != nil {
		f.Broken = err
		return nil
	}
	defer free()
	head, peekErr := in.Peek(peekBytes)
	f.Format.Compression = compression
	if f.Format.Framing, f.Broken = framingOf(f.Name, head); f.Format.Framing == Unknown {
		f.Skipped = f.Broken == nil
		return nil
	}
	// Peek hands over an error only once.
	content := io.Reader(in)
	if peekErr != nil && !errors.Is(peekErr, bufio.ErrBufferFull) {
		content = io.MultiReader(bytes.NewReader(head), failing{peekErr})
	}
	f.Broken = f.cut(content, emit)
	return nil
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

func (f *File) cut(in io.Reader, emit func(*Block) bool) error {
	framing := f.Format.Framing
	data, line := newBuffer(), 1
	for {
		var err error
		for len(data) < cap(data) && err == nil {
			var n int
			n, err = in.Read(data[len(data):cap(data)])
			data = data[:len(data)+n]
		}
		if len(data) > MaxMessageBytes && cmp.Or(framing.firstSize(data), len(data)) > MaxMessageBytes {
			return ErrTooLarge
		}
		end, lines := len(data), 0
		if err == nil {
			end, lines = framing.wholeMessages(data)
		}
		if end == 0 && err == nil {
			data = grow(data)
			continue
		}
		rest := append(newBuffer(), data[end:]...)
		if !emit(&Block{f, line, data[:end], framing}) || errors.Is(err, io.EOF) {
			release(rest)
			return nil
		} else if err != nil {
			return err
		}
		data, line = rest, line+lines
	}
}

// grow returns the data with room for as much again. The last step leaves one byte to see past the limit.
func grow(data []byte) []byte {
	size := 2 * len(data)
	if size >= MaxMessageBytes {
		size = MaxMessageBytes + 1
	}
	return append(make([]byte, 0, size), data...)
}
