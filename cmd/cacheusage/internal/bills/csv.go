package bills

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// separatorOf returns the separator with which a text starts with the header of a known format.
func separatorOf(head []byte) (separator rune, found bool) {
	for _, separator := range ",;\t" {
		names, err := newCSVReader(bytes.NewReader(head), separator).next()
		if err == nil && formatOf(newHeader(names)) != nil && !strings.Contains(strings.Join(names, ""), "\r") {
			return separator, true
		}
	}
	return 0, false
}

// csvReader reads rows of a limited size.
type csvReader struct {
	text io.LimitedReader
	rows *csv.Reader
}

func newCSVReader(text io.Reader, separator rune) *csvReader {
	c := &csvReader{text: io.LimitedReader{R: text}}
	c.rows = csv.NewReader(&c.text)
	c.rows.Comma, c.rows.FieldsPerRecord, c.rows.ReuseRecord, c.rows.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return c
}

// next skips rows that are blank.
func (c *csvReader) next() ([]string, error) {
	for {
		start := c.rows.InputOffset()
		c.text.N = maxRowBytes + 1
		cells, err := c.rows.Read()
		if c.rows.InputOffset()-start > maxRowBytes {
			return nil, fmt.Errorf("byte %d: %w", start, errLargeRow)
		}
		if err != nil || slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			return cells, err
		}
	}
}

func readCSV(name string, table *csvReader) (*export, error) {
	names, err := table.next()
	if err != nil {
		return nil, err
	}
	h := newHeader(names)
	e, err := newTableExport(name, h)
	if err != nil {
		return nil, err
	}
	for {
		cells, err := table.next()
		if errors.Is(err, io.EOF) {
			e.finish(h)
			return e, nil
		} else if err != nil {
			return nil, err
		}
		if len(cells) != len(h.names) {
			err = fmt.Errorf("the row has %d cells and the header has %d: the file is cut short or was edited", len(cells), len(h.names))
		} else {
			err = e.readRow(&row{header: h, cells: cells})
		}
		if err != nil {
			line, _ := table.rows.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
}
