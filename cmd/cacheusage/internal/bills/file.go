package bills

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotBill is returned for a file in none of the formats.
var ErrNotBill = errors.New("not a bill: want a cost or usage export of Anthropic or OpenAI, AWS's cost and usage report, or FOCUS")

// headBytes is how much of a file tells its format. It holds the widest header of AWS's report.
const headBytes = 256 << 10

// Reader gathers files. Its zero value is ready to use.
type Reader struct{ exports []*export }

// Read adds a file, in Parquet, or in CSV or JSON that may be compressed with gzip. An error begins with the file's name.
func (b *Reader) Read(name string, file io.Reader) error {
	exports, err := read(name, file)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short: export it again")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	b.exports = append(b.exports, exports...)
	return nil
}

func read(name string, file io.Reader) ([]*export, error) {
	text, head, err := open(file)
	switch {
	case err != nil:
		return nil, err
	case isJSON(head):
		return readPages(name, text)
	case isParquet(head):
		e, err := readParquet(name, file)
		return []*export{e}, err
	}
	separator, isTable := separatorOf(head)
	if !isTable {
		return nil, fmt.Errorf("%w, with its header on the first line and LF or CRLF after it", ErrNotBill)
	}
	e, err := readCSV(name, newCSVReader(text, separator))
	return []*export{e}, err
}

// Is reports whether the regular file at a path starts like a bill.
func Is(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	_, head, err := open(file)
	_, isTable := separatorOf(head)
	return err == nil && (isJSON(head) && isPage(head) || isTable || isParquet(head))
}

// open returns the text of a file, and how that starts.
func open(file io.Reader) (text io.Reader, head []byte, err error) {
	raw := bufio.NewReader(file)
	text = raw
	if magic, _ := raw.Peek(2); bytes.Equal(magic, []byte{0x1F, 0x8B}) {
		if text, err = newUnpacker(raw); err != nil {
			return nil, nil, err
		}
	}
	buffered := bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), headBytes)
	if head, err = buffered.Peek(headBytes); errors.Is(err, io.EOF) {
		err = nil
	}
	return buffered, bytes.TrimSpace(head), err
}

func isJSON(head []byte) bool { return len(head) > 0 && (head[0] == '{' || head[0] == '[') }

func isParquet(head []byte) bool { return bytes.HasPrefix(head, []byte(parquetMagic)) }

func newTableExport(name string, h *header) (*export, error) {
	e, f := newExport(name), formatOf(h)
	if f == nil {
		return nil, ErrNotBill
	}
	e.setFormat(f)
	return e, nil
}
