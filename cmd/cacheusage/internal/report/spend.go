package report

import (
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/doubts"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Spend is what some calls cost, in US dollars.
type Spend struct {
	Calls   int                `json:"calls"`
	Total   float64            `json:"total"`
	Tokens  map[string]int64   `json:"tokens"`
	Cost    map[string]float64 `json:"cost"`     // by bucket and fee; what is not itemized is under "other"
	HitRate float64            `json:"hit_rate"` // cache reads over all prompt tokens
	Savings float64            `json:"savings"`
	// The exact and the doubtful calls are all those that are priced.
	ExactCalls    int     `json:"exact_calls"`
	Exact         float64 `json:"exact"`
	DoubtfulCalls int     `json:"doubtful_calls"`
	Doubtful      float64 `json:"doubtful"`
	// Assumed is the part of Doubtful whose write TTL was assumed or apportioned, and MaxTotal is
	// Total if all of that had the dearest TTL.
	AssumedCalls   int     `json:"assumed_calls"`
	Assumed        float64 `json:"assumed"`
	MaxTotal       float64 `json:"max_total"`
	UnpricedCalls  int     `json:"unpriced_calls"`
	UnpricedTokens int64   `json:"unpriced_tokens"`

	tokens   usage.Tokens
	items    [pricing.NumItems]float64
	other    float64
	list     float64 // Total without any multiplier
	searches int64
}

const otherItem = "other"

func (s *Spend) add(call *history.Call) {
	cost := &call.Cost
	calls := 1 + call.Others
	if call.Status == usage.Duplicate { // a correction is no call
		calls = 0
	}
	s.Calls += calls
	s.tokens.Add(&cost.Tokens)
	if call.Status == usage.Unpriced {
		s.UnpricedCalls += calls
		s.UnpricedTokens += cost.Tokens.Prompt() + cost.Tokens.Outputs()
		return
	}
	s.Total, s.Savings, s.MaxTotal = s.Total+cost.Total, s.Savings+cost.Savings, s.MaxTotal+cost.Total
	s.list, s.searches = s.list+cost.AtList(), s.searches+int64(min(calls, 1))*call.Call.Searches
	if doubts.Doubtful(cost) {
		s.DoubtfulCalls, s.Doubtful = s.DoubtfulCalls+calls, s.Doubtful+cost.Total
	} else {
		s.ExactCalls, s.Exact = s.ExactCalls+calls, s.Exact+cost.Total
	}
	if cost.HasMax {
		s.AssumedCalls, s.Assumed, s.MaxTotal = s.AssumedCalls+calls, s.Assumed+cost.Total, s.MaxTotal+max(cost.Max-cost.Total, 0)
	}
	itemized := false
	for item, amount := range &cost.Items {
		s.items[item], itemized = s.items[item]+amount, itemized || amount != 0
	}
	if !itemized {
		s.other += cost.Total
	}
}

func (s *Spend) merge(part *Spend) {
	s.Calls, s.AssumedCalls, s.UnpricedCalls = s.Calls+part.Calls, s.AssumedCalls+part.AssumedCalls, s.UnpricedCalls+part.UnpricedCalls
	s.Total, s.Savings, s.MaxTotal, s.Assumed = s.Total+part.Total, s.Savings+part.Savings, s.MaxTotal+part.MaxTotal, s.Assumed+part.Assumed
	s.UnpricedTokens, s.other = s.UnpricedTokens+part.UnpricedTokens, s.other+part.other
	s.ExactCalls, s.DoubtfulCalls, s.Exact, s.Doubtful = s.ExactCalls+part.ExactCalls, s.DoubtfulCalls+part.DoubtfulCalls, s.Exact+part.Exact, s.Doubtful+part.Doubtful
	s.list, s.searches = s.list+part.list, s.searches+part.searches
	s.tokens.Add(&part.tokens)
	for item, amount := range part.items {
		s.items[item] += amount
	}
}

func (s *Spend) finish() {
	s.Tokens, s.Cost = map[string]int64{}, map[string]float64{}
	for b, n := range s.tokens {
		if n != 0 {
			s.Tokens[usage.Bucket(b).String()] = n
		}
	}
	for item, amount := range s.items {
		if amount != 0 {
			s.Cost[pricing.Item(item).String()] = pricing.RoundSum(amount)
		}
	}
	if s.other != 0 {
		s.Cost[otherItem] = pricing.RoundSum(s.other)
	}
	s.HitRate = s.hitRate()
	table.RoundSums(&s.Total, &s.Savings, &s.Exact, &s.Doubtful, &s.Assumed, &s.MaxTotal)
}

func (s *Spend) hitRate() float64 {
	return share(float64(s.tokens.Reads()), float64(s.tokens.Prompt()))
}

// share returns a part's share of a whole, or 0 of nothing.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// itemNames returns the names of the buckets and fees that the calls have, in the order of a bill.
func (s *Spend) itemNames() (names []string) {
	for item := range pricing.NumItems {
		if name := item.String(); s.Tokens[name] != 0 || s.Cost[name] != 0 {
			names = append(names, name)
		}
	}
	if s.other != 0 {
		names = append(names, otherItem)
	}
	return names
}

// classNames are the parts of a bill that a chart or a narrow table shows.
var classNames = [numClasses]string{"uncached", "cache reads", "cache writes", "output", "fees and other"}

// The classes.
const (
	uncachedClass = iota
	readClass
	writeClass
	outputClass
	otherClass
	numClasses
)

func classOf(item pricing.Item) int {
	switch b := usage.Bucket(item); {
	case item.IsFee():
		return otherClass
	case b.IsWrite():
		return writeClass
	case b.Text() == usage.Uncached:
		return uncachedClass
	case b.Text() == usage.CacheRead:
		return readClass
	}
	return outputClass
}

func (s *Spend) byClass() []float64 {
	classes := [numClasses]float64{otherClass: s.other}
	for item := range pricing.NumItems {
		classes[classOf(item)] += s.items[item]
	}
	return classes[:]
}
