// Package reconcile sets a bill beside traced calls, and splits the difference into causes that sum to it.
//
// Data flows one way: the bill's lines and the calls go into a ledger of cells, one for each day,
// provider and model; each cell is explained on its own; and the explanations give the fixes.
package reconcile

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/bills"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// Causes are the parts of billed minus traced, in US dollars.
type Causes struct {
	Untraced    float64 `json:"untraced"`
	Overcounted float64 `json:"overcounted"`
	TTL         float64 `json:"ttl"`
	Cache       float64 `json:"cache"`
	Rate        float64 `json:"rate"`
	Unpriced    float64 `json:"unpriced"`
	NotUsage    float64 `json:"not_usage"`
	Unexplained float64 `json:"unexplained"`
}

const numCauses = 8

var causeNames = [numCauses]string{"untraced", "overcounted", "ttl", "cache", "rate", "unpriced", "not_usage", "unexplained"}

// amounts returns the causes in the order of causeNames.
func (c *Causes) amounts() [numCauses]*float64 {
	return [...]*float64{&c.Untraced, &c.Overcounted, &c.TTL, &c.Cache, &c.Rate, &c.Unpriced, &c.NotUsage, &c.Unexplained}
}

// Balance is billed beside traced, in US dollars.
type Balance struct {
	Billed float64 `json:"billed"`
	Traced float64 `json:"traced"`
	Gap    float64 `json:"gap"`
	// Estimated is the part of Billed that is the tokens of a usage export at our rates, for want of a cost export.
	Estimated float64 `json:"estimated"`
	Calls     int     `json:"calls"`
	Causes    Causes  `json:"causes"`
}

func (b *Balance) add(other *Balance) {
	b.Billed, b.Traced, b.Estimated, b.Calls = b.Billed+other.Billed, b.Traced+other.Traced, b.Estimated+other.Estimated, b.Calls+other.Calls
	for i, amount := range other.Causes.amounts() {
		*b.Causes.amounts()[i] += *amount
	}
}

// close rounds the amounts, and leaves what no other cause accounts for as unexplained.
func (b *Balance) close() {
	b.Billed, b.Traced, b.Estimated = round(b.Billed), round(b.Traced), round(b.Estimated)
	b.Gap, b.Causes.Unexplained = round(b.Billed-b.Traced), 0
	rest := b.Gap
	for _, amount := range b.Causes.amounts() {
		*amount = round(*amount)
		rest -= *amount
	}
	b.Causes.Unexplained = round(rest)
}

func round(dollars float64) float64 { return table.RoundDifference(dollars) }

// Row is the balance of one day, provider and model.
type Row struct {
	Day      string `json:"day"`
	Provider string `json:"provider"`
	Model    string `json:"model"`
	Balance
}

// LeftOut is the calls that the bill cannot hold, for one reason.
type LeftOut struct {
	Reason   string  `json:"reason"`
	Provider string  `json:"provider"`
	Calls    int     `json:"calls"`
	Traced   float64 `json:"traced"`
}

// Result is a bill, reconciled.
type Result struct {
	Balance
	Rows  []Row `json:"rows"`
	Fixes []Fix `json:"fixes"`
	// Config is YAML for the cache_usage section that closes a part of the gap, or empty.
	Config  string    `json:"config"`
	LeftOut []LeftOut `json:"left_out"`
	// MovedCalls is how many calls crossed midnight and are counted on their other day.
	MovedCalls int                     `json:"moved_calls"`
	Periods    map[string]bills.Period `json:"periods"`
	Bills      []bills.Source          `json:"bills"`
	CutShort   bool                    `json:"cut_short"`
	Damaged    int                     `json:"damaged"`
	Warnings   []string                `json:"warnings"`
}

// New reconciles a bill with the calls of a history that was loaded for a report.
func New(bill *bills.Bill, parts history.Parts) (*Result, error) {
	var l *ledger
	for h, err := range parts {
		if err != nil {
			return nil, err
		}
		if l == nil {
			l = newLedger(bill, h.Catalog())
		}
		l.addCalls(h)
	}
	for biller, crossings := range l.crossings {
		l.settleCrossings(biller, crossings)
	}
	r := &Result{
		Rows: []Row{}, LeftOut: []LeftOut{}, Warnings: append([]string{}, bill.Warnings...),
		Periods: bill.Periods, Bills: bill.Sources, CutShort: bill.CutShort, Damaged: l.damaged, MovedCalls: l.moved,
	}
	explained := l.explain()
	for _, e := range explained {
		r.add(&e.Balance)
		row := Row{e.day.Format(time.DateOnly), e.provider, e.model, e.Balance}
		if row.close(); row.Balance != (Balance{}) {
			r.Rows = append(r.Rows, row)
		}
	}
	r.close()
	for _, out := range slices.SortedFunc(maps.Values(l.leftOut), func(a, b *LeftOut) int {
		return cmp.Or(cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Provider, b.Provider))
	}) {
		out.Traced = pricing.RoundSum(out.Traced)
		r.LeftOut = append(r.LeftOut, *out)
	}
	r.Warnings = append(r.Warnings, estimateWarnings(explained)...)
	r.Fixes, r.Config = fixes(&r.Balance, explained)
	return r, nil
}

// GapShare returns the size of the gap as a fraction of what was billed. It is infinite if only traces have a cost.
func (b *Balance) GapShare() float64 {
	if b.Gap == 0 {
		return 0
	}
	return math.Abs(b.Gap / b.Billed)
}
