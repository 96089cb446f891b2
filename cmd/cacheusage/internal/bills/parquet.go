package bills

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	schema "github.com/parquet-go/parquet-go/format"
)

const parquetMagic = "PAR1"

// readParquet reads a table in Parquet, whose index is at its end.
func readParquet(name string, file io.Reader) (e *export, err error) {
	stored, isStored := file.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !isStored {
		return nil, errors.New("a Parquet bill must be a file, and not a pipe")
	}
	size, err := stored.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, fmt.Errorf("a Parquet bill must be a file, and not a pipe: %w", err)
	}
	defer func() {
		if cause := recover(); cause != nil { // the library panics on some damage
			e, err = nil, fmt.Errorf("the Parquet file is damaged: %v", cause)
		}
	}()
	table, err := openParquet(stored, size)
	if errors.Is(err, errLargeFooter) || errors.Is(err, errLargePages) {
		return nil, fmt.Errorf("the Parquet file is damaged or too large: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("the Parquet file is damaged or cut short: %w", err)
	}
	fields := table.Root().Columns()
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name()
	}
	h := newHeader(names)
	if e, err = newTableExport(name, h); err != nil {
		return nil, err
	}
	e.Format += ", in Parquet"
	for _, group := range table.RowGroups() {
		if group.NumRows() == 0 {
			continue // the library cannot read the one that Arrow writes for an empty table
		}
		if err := e.readRowGroup(group, fields, h); err != nil {
			return nil, err
		}
	}
	e.finish(h)
	return e, nil
}

func openParquet(file io.ReaderAt, size int64) (*parquet.File, error) {
	if err := checkFooter(file, size); err != nil {
		return nil, err
	}
	table, err := parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	for i := range table.Metadata().RowGroups {
		if err := checkPages(file, &table.Metadata().RowGroups[i]); err != nil {
			return nil, err
		}
	}
	return table, nil
}

func (e *export) readRowGroup(group parquet.RowGroup, fields []*parquet.Column, h *header) error {
	rows, batch, cells := group.Rows(), make([]parquet.Row, 256), make([]string, len(fields))
	defer func() { _ = rows.Close() }()
	var leaves [][]parquet.Value
	for left := group.NumRows(); ; {
		n, err := rows.ReadRows(batch)
		if left -= int64(n); left < 0 || left > 0 && errors.Is(err, io.EOF) {
			return fmt.Errorf("the Parquet file is damaged: a row group does not have the %d rows that it states", group.NumRows())
		}
		for _, values := range batch[:n] {
			leaves = leaves[:0]
			values.Range(func(_ int, values []parquet.Value) bool {
				leaves = append(leaves, values)
				return true
			})
			for i, field := range fields {
				cells[i] = fieldText(field, leaves)
			}
			if err := e.readRow(&row{header: h, cells: cells}); err != nil {
				return fmt.Errorf("row %d: %w", e.Rows, err)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the Parquet file is damaged: %w", err)
		}
	}
}

// fieldText writes a field as the same export's CSV would, in which a map is JSON. Other nested fields are not needed.
func fieldText(field *parquet.Column, leaves [][]parquet.Value) string {
	if field.Leaf() {
		return valueText(field, leaves[field.Index()][0])
	}
	pair := field.Columns()[0].Columns()
	if len(pair) != 2 || !pair[0].Leaf() || !pair[1].Leaf() || leaves[pair[0].Index()][0].IsNull() {
		return ""
	}
	entries := map[string]string{}
	for i, key := range leaves[pair[0].Index()] {
		entries[key.String()] = valueText(pair[1], leaves[pair[1].Index()][i])
	}
	text, _ := json.Marshal(entries) // a map of strings always encodes
	return string(text)
}

func valueText(column *parquet.Column, value parquet.Value) string {
	const unixEpochAsJulianDay = 2440588
	switch {
	case value.IsNull():
		return ""
	case value.Kind() == parquet.Int96:
		parts := value.Int96()
		return timeText(time.Unix((int64(parts[2])-unixEpochAsJulianDay)*int64(Day/time.Second), int64(parts[1])<<32|int64(parts[0])))
	case value.Kind() == parquet.Double:
		return strconv.FormatFloat(value.Double(), 'g', -1, 64)
	}
	if logical := column.Type().LogicalType(); logical != nil {
		switch t := logical.Value.(type) {
		case *schema.TimestampType:
			return timeText(time.Unix(0, value.Int64()*int64(t.Unit.Value.Duration())))
		case *schema.DecimalType:
			return decimalText(value, t.Scale)
		}
	}
	return value.String()
}

func timeText(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// decimalText writes a whole number, which may be in bytes of two's complement, with its scale as an exponent.
func decimalText(value parquet.Value, scale int32) string {
	digits := value.String()
	if kind := value.Kind(); kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
		raw := value.ByteArray()
		n := new(big.Int).SetBytes(raw)
		if len(raw) > 0 && raw[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
		digits = n.String()
	}
	return fmt.Sprintf("%se-%d", digits, scale)
}
