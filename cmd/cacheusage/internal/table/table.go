// Package table prints rows for a terminal or a spreadsheet, in which text from telemetry stays text.
package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"github.com/cacheusage/cacheusage/internal/pricing"
)

// Table is a header and rows. The first Labels columns hold text, and the rest numbers.
type Table struct {
	Labels int
	Header []string
	Rows   [][]string
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Safe escapes what a terminal would act on.
func Safe(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) || r == unicode.ReplacementChar }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

// String lays the table out in columns, with the numbers to the right.
func (t *Table) String() string {
	rows := append([][]string{t.Header}, t.Rows...)
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(Safe(cell)))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = runewidth.FillLeft(Safe(cell), widths[i]); i < t.Labels {
				cells[i] = runewidth.FillRight(Safe(cell), widths[i])
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}

// WriteCSV writes the table. A label that a spreadsheet would take for a formula gets a leading apostrophe.
func (t *Table) WriteCSV(w io.Writer) error {
	rows := make([][]string, 0, len(t.Rows)+1)
	for _, row := range append([][]string{t.Header}, t.Rows...) {
		row = append([]string(nil), row...)
		for i, cell := range row[:t.Labels] {
			if row[i] = Safe(cell); strings.IndexAny(strings.TrimLeft(row[i], " "), "=+-@") == 0 {
				row[i] = "'" + row[i]
			}
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Count writes a count with thousands separators.
func Count[T int | int64](n T) string { return humanize.Comma(int64(n)) }

// Plural writes a count and a noun that takes an s.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Plain writes a number in full, with no exponent and no separator.
func Plain(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }

// Percent writes a fraction as a percentage.
func Percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

// RoundSums removes the noise that adding left in each of these amounts.
func RoundSums(sums ...*float64) {
	for _, sum := range sums {
		*sum = pricing.RoundSum(*sum)
	}
}

// RoundDifference removes the noise that a difference of sums keeps, down to a hundredth of a millionth
// of a dollar. It never gives -0.
func RoundDifference(dollars float64) float64 { return math.Round(dollars*1e8)/1e8 + 0 }

// Money writes dollars, with as many decimals as suit the largest amount that they stand beside.
type Money int

// MoneyFor returns the Money for amounts up to this one.
func MoneyFor(largest float64) Money {
	switch largest = math.Abs(largest); {
	case largest >= 10 || largest == 0:
		return 2
	case largest >= 0.1:
		return 4
	}
	return 6
}

// Format writes an amount. One that rounds to 0 has no sign.
func (m Money) Format(dollars float64) string {
	text := "$" + humanize.FormatFloat("#,###."+strings.Repeat("#", int(m)), math.Abs(dollars))
	if dollars < 0 && strings.ContainsAny(text, "123456789") {
		return "-" + text
	}
	return text
}
