package pricing

import (
	"math"
	"slices"

	"github.com/cacheusage/cacheusage/internal/usage"
)

const (
	// tolerance is how near, in dollars, a stated cost must be met. A looser match would invent facts.
	tolerance = 1e-9
	// maxSearches is the most web searches that a difference in cost is put down to.
	maxSearches = 50
)

// Reconcile gives a call the facts that its record lacks, if they lead to the cost that its emitter
// worked out at list price: the split of its writes, US inference, or a number of web searches.
func (p *Pricer) Reconcile(call *usage.Call, stated float64) {
	if p.list == nil {
		p.list = NewPricer(p.catalog.list)
	}
	if p.list.fit(call, stated) || call.Region != "" {
		return
	}
	inUS := *call
	if inUS.Region = "us"; p.list.fit(&inUS, stated) {
		*call = inUS
	}
}

// fit reports whether the call has the stated cost, or has been given the split or searches that make it so.
func (p *Pricer) fit(call *usage.Call, stated float64) bool {
	var cost Cost
	overrides := Overrides{TTL: usage.TTL(usage.CacheWrite5m)}
	if p.Price(call, p.Lookup(&call.Identity), &overrides, &cost); !cost.Priced {
		return false
	}
	gap, open := stated-cost.Total, call.Tokens[usage.CacheWrite]
	step := max(cost.Max-cost.Total, 0) / float64(max(open, 1))
	long, fits := wholeSteps(gap, step, open)
	if !fits && call.Searches == 0 {
		fee, _ := p.Quote(call, &overrides).Rate(WebSearch)
		// With searches the writes are all of one TTL, and the one that was asked for goes first.
		longs := []int64{0, open}
		if usage.Bucket(call.TTL) == usage.CacheWrite1h {
			slices.Reverse(longs)
		}
		for i := 0; i < len(longs) && !fits; i++ {
			long = longs[i]
			call.Searches, fits = wholeSteps(gap-float64(long)*step, fee, maxSearches)
		}
	}
	if fits && open > 0 && step > 0 {
		call.Tokens.SetWrites(&usage.Tokens{usage.CacheWrite5m: open - long, usage.CacheWrite1h: long})
		call.Split = usage.Derived
	}
	return fits
}

// wholeSteps returns the number of steps, from 0 to most, that make up the gap, if there is one.
func wholeSteps(gap, step float64, most int64) (steps int64, found bool) {
	if n := math.Round(gap / step); n >= 1 && n <= float64(most) && math.Abs(n*step-gap) <= tolerance {
		return int64(n), true
	}
	return 0, math.Abs(gap) <= tolerance
}
