package pricing

import "github.com/cacheusage/cacheusage/internal/usage"

// Quote holds what each item costs under the conditions of one call.
type Quote struct {
	Label      string
	card       *card
	multiplier *Multiplier
}

// Quote returns the rates that Price would use for a call with these tokens in one part.
func (p *Pricer) Quote(call *usage.Call, overrides *Overrides) Quote {
	listing := p.Lookup(&call.Identity)
	var t tally
	t.open(p, call, listing, overrides, &Cost{})
	if c := t.card(listing, &call.Tokens, call.Tier, t.cost.Speed); c != nil && c.complete {
		return Quote{c.label, c, overrides.Multiplier}
	}
	return Quote{card: &card{}}
}

// Rate returns the US dollars for one token, or for one of a fee, if the item has a rate.
func (q Quote) Rate(item Item) (float64, bool) {
	return q.multiplier.dollars(q.card.rates[item]), q.card.priced.has(item)
}

// ListedRate is Rate as price lists state it: per million tokens, or per thousand of a fee.
func (q Quote) ListedRate(item Item) (float64, bool) {
	per := int64(1e6)
	if item.IsFee() {
		per = 1e3
	}
	return q.multiplier.dollars(q.card.rates[item].times(per)), q.card.priced.has(item)
}

// Line is one product in a bill.
type Line struct {
	Model        string
	Item         Item
	Count        int64
	Rate, Amount float64 // the rate is a Quote.ListedRate
}

// Lines returns the products that Price adds up for a call.
func (p *Pricer) Lines(call *usage.Call, overrides *Overrides) (lines []Line) {
	listing := p.Lookup(&call.Identity)
	var t tally
	t.open(p, call, listing, overrides, &Cost{})
	t.charged = func(c *card, item Item, n int64, amount money) {
		rate, _ := Quote{card: c, multiplier: overrides.Multiplier}.ListedRate(item)
		lines = append(lines, Line{c.row.ID, item, n, rate, overrides.Multiplier.dollars(amount)})
	}
	t.run(listing)
	return lines
}
