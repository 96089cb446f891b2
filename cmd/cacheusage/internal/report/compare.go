package report

import (
	"maps"
	"slices"
	"time"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/table"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// Comparison says why spend differs from that of the period before. Its four causes add up to Change.
type Comparison struct {
	Period
	Calls    int     `json:"calls"`
	Total    float64 `json:"total"`
	Change   float64 `json:"change"`
	Volume   float64 `json:"volume"`
	ModelMix float64 `json:"model_mix"`
	HitRate  float64 `json:"cache_hit_rate"`
	Rate     float64 `json:"rate"`
	Falls    []Fall  `json:"hit_rate_falls"`
}

// The kinds of volume. Each is compared apart, so that longer answers are not taken for dearer ones.
const (
	promptTokens = iota
	outputTokens
	callsWithFees
	unitemizedTokens // of calls that have only a total
	numVolumes
)

// purchase is one kind of volume of one model, by class. Only a prompt has several classes.
type purchase struct{ amount, cost [numClasses]float64 }

func (p *purchase) size() (size float64) {
	for _, amount := range p.amount {
		size += amount
	}
	return size
}

// unitCost is the cost of one unit with this purchase's mix of classes, at the first rates that have each.
func (p *purchase) unitCost(rates ...*purchase) (cost float64) {
	for class, amount := range p.amount {
		if at := slices.IndexFunc(rates, func(r *purchase) bool { return r.amount[class] != 0 }); at >= 0 {
			cost += share(amount, p.size()) * rates[at].cost[class] / rates[at].amount[class]
		}
	}
	return cost
}

// comparer gathers both periods. In its arrays of two, the earlier comes first.
type comparer struct {
	*labeler
	periods  [2]Period
	spend    [2]Spend
	models   map[string]*[numVolumes][2]purchase
	services [2]*grouping
	versions *grouping
}

func newComparer(l *labeler) *comparer {
	return &comparer{
		labeler: l, periods: [2]Period{l.before(), l.Period}, models: map[string]*[numVolumes][2]purchase{},
		services: [2]*grouping{l.groupBy("service"), l.groupBy("service")}, versions: l.groupBy("service", versionKey),
	}
}

func (c *comparer) add(call *history.Call) {
	at := time.Unix(0, call.Call.Start)
	period := slices.IndexFunc(c.periods[:], func(p Period) bool { return p.covers(at) })
	if period < 0 {
		return
	}
	c.spend[period].add(call)
	c.services[period].add(call)
	if c.versions.add(call); call.Status == usage.Unpriced {
		return
	}
	cost := &call.Cost
	name := cost.Provider + " " + cost.Model
	if c.models[name] == nil {
		c.models[name] = new([numVolumes][2]purchase)
	}
	buy := func(volume, class int, amount int64, dollars float64) {
		p := &c.models[name][volume][period]
		p.amount[class], p.cost[class] = p.amount[class]+float64(amount), p.cost[class]+dollars
	}
	if !cost.Itemized() {
		buy(unitemizedTokens, otherClass, max(cost.Tokens.Prompt()+cost.Tokens.Outputs(), 1), cost.Total)
		return
	}
	for item := range pricing.NumItems {
		switch class := classOf(item); {
		case class == outputClass:
			buy(outputTokens, class, cost.Tokens[item], cost.Items[item])
		case class != otherClass:
			buy(promptTokens, class, cost.Tokens[item], cost.Items[item])
		case cost.Items[item] != 0:
			buy(callsWithFees, class, int64(1+call.Others), cost.Items[item])
		}
	}
}

// result changes one thing at a time, from the earlier period to the later: the volume, each model's
// share of it, the shares of reads and writes in each model's prompts, and last the rates.
func (c *comparer) result() *Comparison {
	r := &Comparison{Period: c.periods[0], Calls: c.spend[0].Calls, Total: c.spend[0].Total, Change: c.spend[1].Total - c.spend[0].Total, Falls: c.falls()}
	names := slices.Sorted(maps.Keys(c.models))
	for volume := range numVolumes {
		var sizes [2]float64
		var was, atOldUnits, atOldRates, is float64
		for _, name := range names {
			before, now := &c.models[name][volume][0], &c.models[name][volume][1]
			oldUnit := before.unitCost(before)
			if before.size() == 0 { // a new model is all a change of mix
				oldUnit = now.unitCost(now)
			}
			sizes[0], sizes[1], was = sizes[0]+before.size(), sizes[1]+now.size(), was+before.size()*oldUnit
			atOldUnits, atOldRates, is = atOldUnits+now.size()*oldUnit, atOldRates+now.size()*now.unitCost(before, now), is+now.size()*now.unitCost(now)
		}
		atOldMix := atOldUnits
		if sizes[0] != 0 {
			atOldMix = was * sizes[1] / sizes[0]
		}
		r.Volume, r.ModelMix, r.HitRate = r.Volume+atOldMix-was, r.ModelMix+atOldUnits-atOldMix, r.HitRate+atOldRates-atOldUnits
		r.Rate += is - atOldRates
	}
	for _, amount := range []*float64{&r.Change, &r.Volume, &r.ModelMix, &r.HitRate, &r.Rate} {
		*amount = table.RoundDifference(*amount)
	}
	table.RoundSums(&r.Total)
	return r
}
