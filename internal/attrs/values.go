package attrs

import (
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Emitters and stores change the types of values. These functions read each kind from any type that can hold it.

// Count reads a value as a count, or as merge.Invalid. An empty value is absent.
func Count(v pcommon.Value) (n int64, present bool) {
	switch v.Type() {
	case pcommon.ValueTypeInt:
		return v.Int(), true
	case pcommon.ValueTypeDouble:
		return merge.FromFloat(v.Double()), true
	case pcommon.ValueTypeStr:
		return merge.FromDigits(strings.TrimSpace(v.Str())), v.Str() != ""
	default:
		return merge.Invalid, v.Type() != pcommon.ValueTypeEmpty
	}
}

// Amount reads a value as a finite number.
func Amount(v pcommon.Value) (amount float64, ok bool) {
	switch v.Type() {
	case pcommon.ValueTypeDouble, pcommon.ValueTypeInt:
		amount, ok = v.Double()+float64(v.Int()), true
	default:
		var err error
		amount, err = strconv.ParseFloat(strings.TrimSpace(v.Str()), 64)
		ok = err == nil
	}
	if !ok || math.IsNaN(amount) || math.IsInf(amount, 0) {
		return 0, false
	}
	return amount, true
}

func parseKey(v pcommon.Value) once.Key {
	key, err := strconv.ParseUint(v.AsString(), 16, 64)
	if err != nil {
		return 0
	}
	return once.Key(key)
}

func parseNotes(v pcommon.Value) (notes usage.Notes) {
	if v.Type() != pcommon.ValueTypeSlice {
		for word := range gjson.Parse(v.Str()).Values() {
			notes |= usage.ParseNote(word.Str)
		}
		return notes
	}
	for _, word := range v.Slice().All() {
		notes |= usage.ParseNote(word.Str())
	}
	return notes
}

// appendAmount gives what strconv's shortest form does. Nearly every amount is a whole number of
// billionths below a dollar, whose digits are those of an integer, and that takes half the time.
func appendAmount(text []byte, amount float64) []byte {
	const billion = 1e9
	n := int64(amount*billion + 0.5)
	if n <= 0 || n >= billion || float64(n)/billion != amount {
		return strconv.AppendFloat(text, amount, 'f', -1, 64)
	}
	point := len(text) + 1
	text = strconv.AppendInt(append(text, '0'), billion+n, 10) // the 1 in front keeps the zeros after the point
	text[point] = '.'
	for text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	return text
}
