package bills_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/bills"
)

const row = "2026-12-01,Claude Haiku 4.5,~,output,1.50,token\n"

func refusal(file string) error { return new(bills.Reader).Read("a", strings.NewReader(file)) }

// padded fills the ~ in a text until the text has this size.
func padded(text string, size int) string {
	return strings.Replace(text, "~", strings.Repeat("x", size-len(text)+1), 1)
}

func TestLimitOfARow(t *testing.T) {
	for name, file := range map[string]func(size int) string{
		"CSV": func(size int) string { return consoleCosts + padded(row, size) + padded(row, size) },
		"CSV in which a quote holds many lines": func(size int) string {
			return consoleCosts + strings.ReplaceAll(padded(strings.Replace(row, "~", `"~"`, 1), size), "xx", "x\n")
		},
		"JSON": func(size int) string { return page(0, 1, bills.Day, false, padded(`{"note":"~",`+dollar[1:], size)) },
	} {
		require.NoError(t, refusal(file(1<<20)), name)
		require.ErrorContains(t, refusal(file(1<<20+1)), "larger than 1 MiB", name)
		require.ErrorContains(t, refusal(file(8<<20)), "larger than 1 MiB", name)
	}
}

func TestLimitOfAPage(t *testing.T) {
	text := `{"note":"~",` + page(0, 1, bills.Day, false, dollar)[1:]
	require.NoError(t, refusal(padded(text, 1000)+padded(text, 64<<20)+padded(text, 1000)))
	require.ErrorContains(t, refusal(padded(text, 1000)+padded(text, 64<<20+1)), "larger than 64 MiB")
}

func TestLimitOfGzip(t *testing.T) {
	repetitive := func(size int) string {
		return consoleHead + padded(row, size-15<<20-len(consoleHead)) + strings.Repeat(padded(row, 1<<19), 30)
	}
	require.NoError(t, refusal(gzipped(t, repetitive(16<<20))))
	require.ErrorContains(t, refusal(gzipped(t, repetitive(16<<20+1))), "over 200 times its size")

	// Gzip's members are read one after another, so each of these sets how far the whole file expands.
	member := func(times int) string {
		for size := 1 << 10; ; size += 1 << 8 {
			if packed := gzipped(t, padded(row, size)); size >= times*len(packed) {
				return strings.Repeat(packed, 20<<20/size)
			}
		}
	}
	require.NoError(t, refusal(gzipped(t, consoleHead)+member(195)))
	require.ErrorContains(t, refusal(gzipped(t, consoleHead)+member(205)), "over 200 times its size")
}

func TestLimitOfANumber(t *testing.T) {
	require.NoError(t, refusal(strings.ReplaceAll(consoleCosts, "1.50", "1000000000000000")))
	require.ErrorContains(t, refusal(strings.ReplaceAll(consoleCosts, "1.50", "1000000000000001")), "up to 1e15")
}

func TestLimitOfTheTimeOfARow(t *testing.T) {
	require.NoError(t, refusal(page(0, 1, bills.Day, false, dollar)))
	require.ErrorContains(t, refusal(page(0, 1, bills.Day+1e9, false, dollar)), "more than a day")
}

// editedParquet returns the sample with a change to its footer, and to the header of its last column's first page.
func editedParquet(t *testing.T, edit func(*format.FileMetaData, *format.PageHeader)) string {
	file, protocol := []byte(parquetSample(t)), new(thrift.CompactProtocol)
	footerAt := len(file) - 8 - int(binary.LittleEndian.Uint32(file[len(file)-8:]))
	var footer format.FileMetaData
	require.NoError(t, thrift.Unmarshal(protocol, file[footerAt:len(file)-8], &footer))
	columns := footer.RowGroups[0].Columns
	chunk := &columns[len(columns)-1].MetaData
	pages := file[chunk.DataPageOffset:][:chunk.TotalCompressedSize]
	var header format.PageHeader
	reader := protocol.NewReaderFromBytes(pages)
	require.NoError(t, thrift.NewDecoder(reader).Decode(&header))

	size := chunk.TotalCompressedSize
	edit(&footer, &header)
	newHeader, err := thrift.Marshal(protocol, &header)
	require.NoError(t, err)
	body := bytes.Join([][]byte{file[:footerAt], newHeader, pages[reader.BytesRead():]}, nil)
	if chunk.DataPageOffset = int64(footerAt); chunk.TotalCompressedSize == size {
		chunk.TotalCompressedSize = int64(len(body) - footerAt)
	}
	newFooter, err := thrift.Marshal(protocol, &footer)
	require.NoError(t, err)
	return withFooter(string(body), string(newFooter))
}

func withFooter(body, footer string) string {
	return body + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

func TestLimitsOfParquet(t *testing.T) {
	type (
		footer = *format.FileMetaData
		header = *format.PageHeader
	)
	const otherColumns = 1000 // their pages have fewer bytes than this
	lastChunk := func(f footer) *format.ColumnMetaData {
		return &f.RowGroups[0].Columns[len(f.RowGroups[0].Columns)-1].MetaData
	}
	for i, c := range []struct {
		edit func(footer, header)
		want string
	}{
		{func(footer, header) {}, ""},
		{func(f footer, _ header) { f.RowGroups[0].NumRows, lastChunk(f).DictionaryPageOffset = 0, 1<<20 }, ""}, // Arrow's empty table has such offsets
		{func(_ footer, h header) { h.UncompressedPageSize = 1<<30 - otherColumns }, ""},
		{func(_ footer, h header) { h.UncompressedPageSize = 1 << 30 }, "over 1024 MiB"},
		{func(_ footer, h header) { h.CompressedPageSize = math.MaxInt32 }, "damaged"},
		{func(_ footer, h header) { h.DataPageHeaderV2.V.NumValues = 1 << 28 }, "over 1024 MiB"},
		{func(f footer, _ header) { lastChunk(f).TotalCompressedSize = math.MaxInt64 }, "damaged"},
		{func(f footer, _ header) { lastChunk(f).TotalCompressedSize = 0 }, "damaged"},
		{func(f footer, _ header) { f.NumRows, f.RowGroups[0].NumRows = math.MaxInt64, math.MaxInt64 }, "damaged"},
		{func(f footer, _ header) { f.RowGroups[0].NumRows = 1 }, "damaged"},
		{func(f footer, _ header) { f.Schema[0].NumChildren.V = math.MaxInt32 }, "damaged"},
	} {
		if err := refusal(editedParquet(t, c.edit)); c.want == "" {
			assert.NoError(t, err, i)
		} else {
			assert.ErrorContains(t, err, c.want, i)
		}
	}
	const schemaOfTwoBillionColumns = "\x29\xfc\xff\xff\xff\xff\x07"
	require.ErrorContains(t, refusal(withFooter("PAR1", schemaOfTwoBillionColumns)), "damaged")
	const nestedStructure = "\xfc"
	require.ErrorContains(t, refusal(withFooter("PAR1", strings.Repeat(nestedStructure, 4<<20))), "over 500000 entries")
	for entries, refused := range map[int]bool{500_000: false, 500_001: true} {
		unknownListOfBytes := string(binary.AppendUvarint([]byte("\xf9\xf3"), uint64(entries))) + strings.Repeat("\x00", entries+1)
		assert.Equal(t, refused, strings.Contains(fmt.Sprint(refusal(withFooter("PAR1", unknownListOfBytes))), "over 500000 entries"), entries)
	}
}
