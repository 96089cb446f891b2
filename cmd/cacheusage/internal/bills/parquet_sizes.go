package bills

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	schema "github.com/parquet-go/parquet-go/format"
)

// The Parquet library allocates whatever a file's footer and page headers state, and running out of
// memory cannot be recovered from. So those sizes are checked before it sees them.
const (
	maxFooterEntries = 500_000
	// maxOpenPageBytes bounds the pages that are unpacked at one time, which is one of each column.
	maxOpenPageBytes = 1 << 30
	minValueBytes    = 4
)

var (
	errLargeFooter = fmt.Errorf("its footer has over %d entries", maxFooterEntries)
	errLargePages  = fmt.Errorf("the pages of one row group need over %d MiB at a time", maxOpenPageBytes>>20)
)

// entryCounter reads Thrift, in which Parquet's metadata is written, up to a number of list items and nested structures.
type entryCounter struct {
	thriftReader
	entries int64
}

type thriftReader = thrift.Reader // an embedded Reader would hide the method of that name

func (c *entryCounter) count(entries int32, err error) error {
	if c.entries += int64(entries); c.entries > maxFooterEntries {
		return errLargeFooter
	}
	return err
}

func (c *entryCounter) ReadList() (thrift.List, error) {
	list, err := c.thriftReader.ReadList()
	return list, c.count(list.Size, err)
}

func (c *entryCounter) ReadField() (thrift.Field, error) {
	field, err := c.thriftReader.ReadField()
	if field.Type == thrift.STRUCT {
		err = c.count(1, err)
	}
	return field, err
}

// decodeThrift reads the fields that T has, and passes over the others without holding them.
func decodeThrift[T any](text *bufio.Reader) (fields T, err error) {
	counter := &entryCounter{thriftReader: new(thrift.CompactProtocol).NewReader(text)}
	if err = thrift.NewDecoder(counter).Decode(&fields); counter.entries > maxFooterEntries {
		err = errLargeFooter // without the path to it, which may be as long
	}
	return fields, err
}

// checkFooter makes sure that a footer holds all that it says it does.
func checkFooter(file io.ReaderAt, size int64) error {
	var tail [8]byte // the footer's length, and the magic word
	if _, err := file.ReadAt(tail[:], size-int64(len(tail))); err != nil || string(tail[4:]) != parquetMagic {
		return errors.New("it does not end in a footer")
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if length > size-int64(len(tail)) {
		return errors.New("its footer is longer than it is")
	}
	_, err := decodeThrift[struct{}](bufio.NewReader(io.NewSectionReader(file, size-int64(len(tail))-length, length)))
	return err
}

// pageSizes are the fields of a page's header that lead to an allocation.
type pageSizes struct {
	Unpacked   int32      `thrift:"2,required"`
	Packed     int32      `thrift:"3,required"`
	Data       pageValues `thrift:"5,optional"`
	Dictionary pageValues `thrift:"7,optional"`
	DataV2     pageValues `thrift:"8,optional"`
}

type pageValues struct {
	Count int32 `thrift:"1,required"`
}

// checkPages makes sure that a row group's pages are all there, and fit in memory.
func checkPages(file io.ReaderAt, group *schema.RowGroup) error {
	var open int64
	for i := range group.Columns {
		chunk, largest := &group.Columns[i].MetaData, int64(0)
		start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
		pages := bufio.NewReader(io.NewSectionReader(file, start, chunk.TotalCompressedSize))
		for _, end := pages.Peek(1); end == nil; _, end = pages.Peek(1) {
			page, err := decodeThrift[pageSizes](pages)
			if err != nil {
				return err
			}
			if _, err := pages.Discard(int(page.Packed)); err != nil {
				return errors.New("a page is longer than its column")
			}
			values := max(page.Data.Count, page.Dictionary.Count, page.DataV2.Count)
			largest = max(largest, int64(page.Unpacked), minValueBytes*int64(values))
		}
		if open += largest; open > maxOpenPageBytes {
			return errLargePages
		}
	}
	return nil
}
