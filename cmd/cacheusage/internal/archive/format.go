package archive

import (
	"bufio"
	"bytes"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Compression is that of a whole file.
type Compression uint8

// The compressions.
const (
	Plain Compression = iota
	Zstd
	Gzip
)

// Format is all that is needed to write a file as it was.
type Format struct {
	Framing     Framing
	Compression Compression
}

// MaxMessageBytes is the size of the largest line, document or batch that is read, with its line end or its length.
const MaxMessageBytes = 256 << 20

const peekBytes = 4096

var (
	zstdMagic = []byte{0x28, 0xB5, 0x2F, 0xFD}
	gzipMagic = []byte{0x1F, 0x8B}
)

// decompress returns a file's content, and a function that frees what that took.
func decompress(file io.Reader) (*bufio.Reader, Compression, func(), error) {
	in := bufio.NewReaderSize(file, peekBytes)
	head, _ := in.Peek(len(zstdMagic)) // an error comes back with the first read
	switch {
	case bytes.HasPrefix(head, zstdMagic):
		z, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxMessageBytes))
		if err != nil {
			return nil, Zstd, nil, err
		}
		return bufio.NewReaderSize(z, peekBytes), Zstd, z.Close, nil
	case bytes.HasPrefix(head, gzipMagic):
		z, err := gzip.NewReader(in)
		return bufio.NewReaderSize(z, peekBytes), Gzip, func() {}, err
	}
	return in, Plain, func() {}, nil
}

// Compress returns a writer that compresses as the format does. Closing it does not close out.
func (f Format) Compress(out io.Writer) (io.WriteCloser, error) {
	switch f.Compression {
	case Zstd:
		return zstd.NewWriter(out)
	case Gzip:
		return gzip.NewWriter(out), nil
	default:
		return unclosed{out}, nil
	}
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
