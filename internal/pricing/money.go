package pricing

import (
	"math"
	"strconv"

	"github.com/quagmt/udecimal"
)

// Money is worked out in millionths of a dollar, so that it is tokens times the rate per million.
const (
	microDigits = 6
	maxDecimals = 19 // of a udecimal.Decimal
)

// Exact returns the decimal that a person wrote to get f.
func Exact(f float64) udecimal.Decimal {
	d, err := udecimal.NewFromFloat64(f)
	if err != nil {
		return udecimal.MustParse(strconv.FormatFloat(f, 'f', maxDecimals, 64))
	}
	return d
}

// dollars rounds millionths of a dollar, once, to the nearest float64 of dollars.
func dollars(micro udecimal.Decimal) float64 {
	negative, hi, lo, decimals, ok := micro.ToHiLo()
	// Both operands are exact in a float64 within these bounds, so one division rounds correctly.
	if exponent := int(decimals) + microDigits; ok && hi == 0 && lo < exactFloats && exponent <= exactPowers {
		if negative {
			return -float64(lo) / math.Pow10(exponent)
		}
		return float64(lo) / math.Pow10(exponent)
	}
	f, _ := strconv.ParseFloat(micro.String()+"e-6", 64) // a decimal always parses
	return f
}

// money is an exact amount. Nearly every amount is a whole number of trillionths of a dollar, and
// in those a call is priced in about three fifths of the time that decimals take.
type money struct {
	trillionths int64             // below exactFloats, either way from 0
	micro       *udecimal.Decimal // in its place, for an amount that is finer or larger
}

const (
	exactFloats = 1 << 53 // a float64 holds every integer below this
	exactPowers = 22      // and every power of ten up to this
	trillion    = 1e12
)

func newMoney(micro udecimal.Decimal) money {
	scaled := micro.Mul64(1e6)
	if n, err := scaled.Int64(); err == nil && max(n, -n) < exactFloats && scaled.Equal(scaled.Trunc(0)) {
		return money{trillionths: n}
	}
	return money{micro: new(micro)}
}

func (a money) decimal() udecimal.Decimal {
	if a.micro != nil {
		return *a.micro
	}
	return udecimal.MustFromInt64(a.trillionths, 12-microDigits)
}

func (a money) plus(b money) money {
	if sum := a.trillionths + b.trillionths; a.micro == nil && b.micro == nil && max(sum, -sum) < exactFloats {
		return money{trillionths: sum}
	}
	return money{micro: new(a.decimal().Add(b.decimal()))}
}

// times takes a count that is not negative.
func (a money) times(n int64) money {
	if a.micro == nil && math.Abs(float64(a.trillionths)*float64(n)) < exactFloats {
		return money{trillionths: a.trillionths * n}
	}
	return money{micro: new(a.decimal().Mul64(uint64(n)))}
}

// Multiplier is an exact factor on a whole bill. A nil one changes nothing.
type Multiplier struct {
	value  float64
	factor udecimal.Decimal
	label  string
	// The factor is digits over a power of ten, and divisor is that power times a trillion.
	// Both are exact in a float64, unless divisor is 0.
	digits, divisor float64
}

// atList is the multiplier that changes nothing.
var atList *Multiplier

// NewMultiplier returns the multiplier f, which must pass CheckNumber.
func NewMultiplier(f float64) *Multiplier {
	factor := Exact(f)
	m := &Multiplier{value: f, factor: factor, label: ", x" + factor.String()}
	if _, hi, lo, decimals, ok := factor.ToHiLo(); ok && hi == 0 && lo < exactFloats && 12+decimals <= exactPowers {
		m.digits, m.divisor = float64(lo), math.Pow10(12+int(decimals))
	}
	return m
}

// Value returns the factor as it was given.
func (m *Multiplier) Value() float64 { return m.value }

// dollars rounds an amount, after the multiplier if there is one.
func (m *Multiplier) dollars(amount money) float64 {
	if m == nil && amount.micro == nil {
		return float64(amount.trillionths) / trillion
	}
	return m.otherDollars(amount)
}

func (m *Multiplier) otherDollars(amount money) float64 {
	if m == nil {
		return dollars(amount.decimal())
	}
	if product := float64(amount.trillionths) * m.digits; amount.micro == nil && m.divisor != 0 && math.Abs(product) < exactFloats {
		return product / m.divisor
	}
	return dollars(amount.decimal().Mul(m.factor))
}

// RoundSum removes the noise that adding many amounts in floating point leaves.
func RoundSum(sum float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(sum, 'g', 12, 64), 64) // a float always parses
	return rounded
}
