package bills

import (
	"bufio"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

const (
	maxRowBytes  = 1 << 20  // of a row of CSV, or a result in JSON
	maxPageBytes = 64 << 20 // of a page of JSON, or a list of pages
	// Past its first freeBytes, gzip may expand maxExpansion times.
	freeBytes    = 16 << 20
	maxExpansion = 200
)

var (
	errLargeRow  = fmt.Errorf("a row is larger than %d MiB", maxRowBytes>>20)
	errLargePage = fmt.Errorf("a page, or a list of pages, is larger than %d MiB: fetch smaller pages, and give each its own file", maxPageBytes>>20)
	errExpansion = fmt.Errorf("the gzip file expands to over %d times its size: if it is a bill, unpack it first", maxExpansion)
)

// countingReader counts the bytes that have been read.
type countingReader struct {
	io.Reader
	bytes int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

// unpacker reads gzip, and stops at a small file that would take minutes to read.
type unpacker struct{ packed, text countingReader }

func newUnpacker(file io.Reader) (*unpacker, error) {
	u := &unpacker{packed: countingReader{Reader: file}}
	text, err := gzip.NewReader(bufio.NewReader(&u.packed))
	u.text.Reader = text
	return u, err
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.text.Read(p)
	if u.text.bytes > max(freeBytes, maxExpansion*u.packed.bytes) {
		return 0, errExpansion
	}
	return n, err
}
