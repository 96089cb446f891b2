package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/bills"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Why calls are left out.
const (
	otherProvider = "no bill is of that provider"
	otherTime     = "the bill does not cover that time"
	noTime        = "the time is not known"
	notBilled     = "a rule or a gateway's cache leaves nothing to pay"
)

// ledger sorts the lines of a bill, and then the calls, into cells.
type ledger struct {
	bill    *bills.Bill
	history *history.History // the part at hand
	pricer  *pricing.Pricer
	namer   *namer

	cells     map[key]*cell
	rates     map[uint32]*byClass // by the calls' profile
	crossings map[string][]crossing
	leftOut   map[[2]string]*LeftOut
	moved     int
	damaged   int
}

func newLedger(bill *bills.Bill, catalog *pricing.Catalog) *ledger {
	pricer := pricing.NewPricer(catalog)
	l := &ledger{
		bill: bill, pricer: pricer, namer: newNamer(pricer, bill),
		cells: map[key]*cell{}, rates: map[uint32]*byClass{}, crossings: map[string][]crossing{}, leftOut: map[[2]string]*LeftOut{},
	}
	for i := range bill.Lines {
		l.addLine(&bill.Lines[i])
	}
	return l
}

func (l *ledger) addCalls(h *history.History) {
	l.history, l.damaged = h, l.damaged+h.Damaged
	for call := range h.Calls() {
		for piece := range h.ByModel(call) {
			l.addCall(piece)
		}
	}
}

func (l *ledger) cell(k key) *cell {
	if l.cells[k] == nil {
		l.cells[k] = &cell{key: k}
	}
	return l.cells[k]
}

func (l *ledger) addLine(line *bills.Line) {
	k := key{line.Start.Truncate(bills.Day), line.Provider, noModel}
	var model name
	if line.Model != "" {
		model = l.namer.of(line.Provider, line.Model)
	}
	switch {
	case line.Kind == bills.NotUsage:
		k.model = otherItems
	case line.Kind == bills.Searches:
		k.model = webSearch
	case model.known || line.Model != "" && !line.FromProse:
		k.model = model.model
	}
	b := &l.cell(k).billed
	if b.add(line); model.known && b.listed == (byClass{}) {
		call := usage.Call{Identity: usage.Identity{Provider: sellerOf(line.Provider), Request: model.model}, Start: line.Start.UnixNano()}
		b.listed = ratesOf(l.pricer.Quote(&call, &pricing.Overrides{Region: line.Terms.Region}))
	}
}

// cellFor returns the cell for a call's model at a time, or nil if the bill does not cover that time.
// On a day with money that names no model, that money is for the models with no lines of their own.
func (l *ledger) cellFor(biller, model string, at time.Time) *cell {
	if !l.bill.Periods[biller].Contains(at) {
		return nil
	}
	day := at.Truncate(bills.Day)
	if c := l.cells[key{day, biller, model}]; c != nil {
		return c
	}
	if c := l.cells[key{day, biller, noModel}]; c != nil && c.billed.hasMoney() {
		return c
	}
	return l.cell(key{day, biller, model})
}

func (l *ledger) leaveOut(reason, provider string, calls int, dollars float64) {
	k := [2]string{reason, provider}
	if l.leftOut[k] == nil {
		l.leftOut[k] = &LeftOut{Reason: reason, Provider: provider}
	}
	l.leftOut[k].Calls += calls
	l.leftOut[k].Traced += dollars
}

func (l *ledger) addCall(call *history.Call) {
	cost, biller, calls := &call.Cost, billerOf(call.Cost.Provider), 1
	if call.Status == usage.Duplicate {
		calls = 0 // a correction, or another model's part of a call
	}
	switch {
	case l.bill.Periods[biller] == nil:
		l.leaveOut(otherProvider, cost.Provider, calls, cost.Total)
	case call.Call.Start <= 0:
		l.leaveOut(noTime, biller, calls, cost.Total)
	case cost.Notes.Has(usage.GatewayCache) || cost.Priced && cost.Total == 0 && cost.HasList:
		l.leaveOut(notBilled, biller, calls, 0)
	default:
		tokens, searches := l.sharesOf(call)
		tokens.calls = float64(calls)
		l.addShare(call, biller, cost.Model, &tokens)
		if searches != (traced{}) {
			l.addShare(call, biller, webSearch, &searches)
		}
	}
}

func (l *ledger) addShare(call *history.Call, biller, model string, s *traced) {
	model = cmp.Or(model, noModel)
	if model != noModel && model != webSearch {
		model = l.namer.of(biller, model).model
	}
	start := time.Unix(0, call.Call.Start).UTC()
	own, other := l.cellFor(biller, model, start), (*cell)(nil)
	at, crosses := otherDay(start, call.Duration)
	if crosses {
		other = l.cellFor(biller, model, at)
	}
	for _, c := range [...]*cell{own, other} {
		if c != nil && call.Status == usage.Unpriced && model != webSearch {
			if c.unpricedIDs == nil {
				c.unpricedIDs = map[[2]string]bool{}
			}
			c.unpricedIDs[[2]string{call.Cost.Provider, call.Cost.Model}] = true
		}
	}
	if own != nil {
		own.traced.add(s, 1)
	}
	if crosses && own != other {
		l.crossings[biller] = append(l.crossings[biller], crossing{own, other, *s, false})
	} else if own == nil {
		l.leaveOut(otherTime, biller, int(s.calls), s.dollars)
	}
}

// explain returns the explanation of every cell, in the order of day, provider and model.
func (l *ledger) explain() []*explanation {
	cells := slices.SortedFunc(maps.Values(l.cells), func(a, b *cell) int {
		return cmp.Or(a.day.Compare(b.day), cmp.Compare(a.provider, b.provider), cmp.Compare(a.model, b.model))
	})
	// Tokens with no money of their own are valued at our rates, and that comes off a day's total.
	estimated := map[*cell]float64{}
	for _, c := range cells {
		c.foldWrites()
		total := l.cells[key{c.day, c.provider, noModel}]
		hasTotal := total != nil && total.billed.hasMoney()
		if !c.billed.hasMoney() && c.billed.counted() != nil && (hasTotal || !l.bill.HasCosts[c.provider]) {
			if estimated[c] = c.estimate(); hasTotal {
				total.billed.dollars -= estimated[c]
				total.billed.isRemainder = true
			}
		}
	}
	all := make([]*explanation, len(cells))
	for i, c := range cells {
		if all[i] = explain(c); !l.bill.HasCosts[c.provider] {
			all[i].Estimated = estimated[c]
		}
	}
	return all
}
