// Package packed stores a call and its cost in a few bytes. A packed result has two halves.
// Its profile holds the names, the notes and the rates, which many calls share, and so is stored once.
// Its numbers are the counts, and any amount that is not a count times a rate.
//
// Saved memory holds this format. A change to it needs a new version in package memory.
package packed

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// The flags of a profile.
const (
	totalIsSum = 1 << iota // the total is the sum of the amounts that have a rate
	priced
	hasMax
	hasList
	hasBilled
	hasSavings
	hasSearches
	hasParts
	hasMultiplier
	gatewayCache
	tierReported
)

// rateUnits is how many units of a stored rate make a dollar.
const rateUnits = 1e12

// Append adds a result's halves to two buffers.
func Append(profile, numbers []byte, r *pricing.Result) (newProfile, newNumbers []byte) {
	call, cost := &r.Call, &r.Cost
	head := len(profile)
	profile = append(profile, 0, 0, 0, 0, 0, 0, 0, 0)
	var counted, charged, sum uint64
	for b, n := range &cost.Tokens {
		if n != 0 {
			counted, numbers = counted|1<<b, binary.AppendVarint(numbers, n)
		}
	}
	for item, amount := range &cost.Items {
		if amount == 0 {
			continue
		}
		rate := uint64(0)
		if item < len(cost.Tokens) {
			rate = rateOf(amount, cost.Tokens[item])
			sum += rate * uint64(cost.Tokens[item])
		}
		if charged, profile = charged|1<<item, binary.AppendUvarint(profile, rate); rate == 0 {
			numbers = AppendAmount(numbers, amount)
		}
	}
	flags := flagsOf(r)
	if float64(sum)/rateUnits == cost.Total {
		flags |= totalIsSum
	} else {
		numbers = AppendAmount(numbers, cost.Total)
	}
	binary.LittleEndian.PutUint64(profile[head:], counted|charged<<16|flags<<48)

	for i, amount := range otherAmounts(r) {
		if flags&otherFlags[i] != 0 {
			numbers = AppendAmount(numbers, *amount)
		}
	}
	if flags&hasSearches != 0 {
		numbers = binary.AppendVarint(numbers, call.Searches)
	}
	if flags&hasParts != 0 {
		numbers = appendParts(numbers, call.Parts)
	}
	if flags&hasMultiplier != 0 {
		profile = AppendAmount(profile, r.Overrides.Multiplier.Value())
	}
	profile = append(binary.AppendUvarint(profile, uint64(cost.Notes)), byte(cost.Split), byte(call.TTL), byte(r.Overrides.TTL))
	for _, name := range names(r) {
		if *name == "" { // as most are, and a call costs more than the byte
			profile = append(profile, 0)
		} else {
			profile = AppendText(profile, *name)
		}
	}
	return profile, numbers
}

// rateOf returns the rate that gives exactly this amount for this count, or 0 if there is none.
func rateOf(amount float64, count int64) uint64 {
	const exactFloats = 1 << 53
	rate := math.RoundToEven(amount * rateUnits / float64(count))
	if units := rate * float64(count); count <= 0 || rate <= 0 || units >= exactFloats || units/rateUnits != amount {
		return 0
	}
	return uint64(rate)
}

func flagsOf(r *pricing.Result) uint64 {
	flag := func(set bool, bit uint64) uint64 {
		if set {
			return bit
		}
		return 0
	}
	call, cost := &r.Call, &r.Cost
	return flag(cost.Priced, priced) | flag(cost.HasMax, hasMax) | flag(cost.HasList, hasList) | flag(call.HasBilled, hasBilled) |
		flag(cost.Savings != 0, hasSavings) | flag(call.Searches != 0, hasSearches) | flag(len(call.Parts) > 0, hasParts) |
		flag(r.Overrides.Multiplier != nil, hasMultiplier) | flag(call.GatewayCache, gatewayCache) | flag(call.TierReported, tierReported)
}

var otherFlags = [...]uint64{hasSavings, hasMax, hasList, hasBilled}

func otherAmounts(r *pricing.Result) []*float64 {
	return []*float64{&r.Cost.Savings, &r.Cost.Max, &r.Cost.List, &r.Call.Billed}
}

func names(r *pricing.Result) []*string {
	call, cost := &r.Call, &r.Cost
	return []*string{&cost.Provider, &cost.Model, &cost.Region, &cost.Speed, &cost.Router, &cost.Label, &call.Tier, &call.Window, &call.Refusal, &r.Overrides.Region}
}

// Amounts are the first things in a packed result, and can be read without the rest.
type Amounts struct {
	Tokens usage.Tokens
	Items  [pricing.NumItems]float64
	Total  float64
}

// Read reads the amounts, and leaves the readers at what follows them.
func (a *Amounts) Read(profile *Reader[string], numbers *Reader[[]byte]) (flags uint64) {
	*a = Amounts{}
	head := profile.Fixed(8)
	counted, charged, flags := uint16(head), uint32(head>>16)&(1<<pricing.NumItems-1), head>>48
	for ; counted != 0; counted &= counted - 1 {
		a.Tokens[bits.TrailingZeros16(counted)] = numbers.Int()
	}
	var sum uint64
	for ; charged != 0; charged &= charged - 1 {
		item := bits.TrailingZeros32(charged)
		if rate := profile.Uint(); rate == 0 || item >= len(a.Tokens) {
			a.Items[item] = numbers.Amount()
		} else {
			units := rate * uint64(a.Tokens[item])
			a.Items[item], sum = float64(units)/rateUnits, sum+units
		}
	}
	if a.Total = float64(sum) / rateUnits; flags&totalIsSum == 0 {
		a.Total = numbers.Amount()
	}
	return flags
}

// Read reads a result, with the call that pricing.Result.RecoverCall gives and no start time.
// Bytes that Append did not write give a result that is meaningless but safe to use.
func Read(profile *Reader[string], numbers *Reader[[]byte], r *pricing.Result) {
	var amounts Amounts
	flags := amounts.Read(profile, numbers)
	*r = pricing.Result{}
	call, cost := &r.Call, &r.Cost
	cost.Tokens, cost.Items, cost.Total = amounts.Tokens, amounts.Items, amounts.Total
	cost.Priced, cost.HasMax, cost.HasList = flags&priced != 0, flags&hasMax != 0, flags&hasList != 0
	call.HasBilled, call.GatewayCache, call.TierReported = flags&hasBilled != 0, flags&gatewayCache != 0, flags&tierReported != 0
	for i, amount := range otherAmounts(r) {
		if flags&otherFlags[i] != 0 {
			*amount = numbers.Amount()
		}
	}
	if !usage.IsBilledAmount(call.Billed) {
		call.Billed, call.HasBilled = 0, false
	}
	if flags&hasSearches != 0 {
		call.Searches = numbers.Int()
	}
	if flags&hasParts != 0 {
		call.Parts = readParts(numbers)
	}
	if flags&hasMultiplier != 0 {
		if factor := profile.Amount(); pricing.CheckNumber(&factor) == nil {
			r.Overrides.Multiplier = pricing.NewMultiplier(factor)
		}
	}
	cost.Notes = usage.Notes(profile.Uint()) & (1<<len(usage.NoteNames) - 1)
	cost.Split = min(usage.Split(profile.Fixed(1)), usage.Reported)
	call.TTL, r.Overrides.TTL = ttl(profile.Fixed(1)), ttl(profile.Fixed(1))
	for _, name := range names(r) {
		*name = profile.Text()
	}
	r.RecoverCall()
}

func ttl(bucket uint64) usage.TTL { return usage.TTL(min(usage.Bucket(bucket), usage.CacheWrite12h)) }

// Whole is a result that has its profile to itself.
type Whole string

// NewWhole packs a result.
func NewWhole(r *pricing.Result) Whole {
	profile, numbers := Append(make([]byte, 0, 256), make([]byte, 0, 128), r)
	return Whole(append(append(binary.AppendUvarint(make([]byte, 0, 384), uint64(len(profile))), profile...), numbers...))
}

// Read unpacks the result.
func (w Whole) Read(r *pricing.Result) {
	in := NewReader(string(w))
	profile := NewReader(in.Text())
	numbers := NewReader([]byte(in.Rest()))
	Read(&profile, &numbers, r)
}
