package pricing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// conditions are all that picks a card among those of one model.
type conditions struct {
	row                 *Model
	tier, speed, window string
	region              string // its key in row.Regions, or ""
	long                *Long
	peak                bool
}

// card holds the rates of one model under one set of conditions, for one token or fee each.
type card struct {
	conditions
	rates      [NumItems]money
	saved      [usage.NumBuckets]money // beside the same token with no caching
	toDearest  [usage.NumBuckets]money // what the dearest TTL would add to a write
	priced     itemSet                 // the items with a rate
	apart      itemSet                 // the buckets that the model bills apart, with a known rate or not
	varies     itemSet                 // the items whose rate depends on something that usage does not show
	shortest   usage.Bucket
	dearest    usage.Bucket
	searchOnce bool
	complete   bool // every tier in the conditions has a price
	label      string
	// multiplied is the label under the multiplier that the card was last used with.
	multiplied string
	multiplier *Multiplier
}

func (m *Model) regionKey(region string) string {
	switch {
	case region == "" || region == usage.GlobalRegion:
		return ""
	case m.Regions[region] != nil:
		return region
	case m.Regions[anyRegion] != nil:
		return anyRegion
	}
	return ""
}

func (p *Peak) contains(nanos int64) bool {
	t := time.Unix(0, nanos).UTC()
	day := t.Truncate(24 * time.Hour)
	if p.Weekdays && (t.Weekday() == time.Saturday || t.Weekday() == time.Sunday) ||
		slices.ContainsFunc(p.Except, func(d Date) bool { return d.t.Equal(day) }) {
		return false
	}
	now := t.Sub(day)
	return slices.ContainsFunc(p.Hours, func(hours string) bool {
		from, until, _ := parseHours(hours) // checked when the file was read
		if from <= until {
			return from <= now && now < until
		}
		return from <= now || now < until
	})
}

// card returns the listing's card for these conditions. Only complete cards are kept, so the names
// of tiers in telemetry cannot make the list grow.
func (l *Listing) card(want *conditions, catalog *Catalog) *card {
	for _, c := range l.cards {
		if c.conditions == *want {
			return c
		}
	}
	c := newCard(want, catalog)
	if c.complete {
		l.cards = append(l.cards, c)
	}
	return c
}

func newCard(want *conditions, catalog *Catalog) *card {
	row := want.row
	c := &card{conditions: *want, apart: row.Rates.items(), searchOnce: row.Rates[groundedPrompt] != nil}
	for _, name := range []*string{&c.tier, &c.speed, &c.window, &c.region} {
		*name = strings.Clone(*name) // they may be slices of a large frame
	}
	for _, name := range row.Lacks {
		c.apart |= 1 << itemsByRateName[name]
	}
	for _, name := range row.Varies {
		c.varies |= 1 << itemsByRateName[name]
	}
	label := []string{cmp.Or(row.origin, catalog.label)}
	if !row.From.IsZero() {
		label = append(label, "from "+row.From.String())
	}
	rates, factor, modifiers := c.tokenRates()
	c.complete = rates != nil
	c.label = strings.Join(append(label, modifiers...), ", ")

	var exact [NumItems]udecimal.Decimal
	set := func(item Item, rate udecimal.Decimal) {
		exact[item], c.rates[item], c.priced = rate, newMoney(rate), c.priced|1<<item
	}
	for name, rate := range rates {
		if item := itemsByRateName[name]; !item.IsFee() {
			set(item, Exact(*rate).Mul(factor))
		}
	}
	for name, rate := range row.Rates {
		if item := itemsByRateName[name]; name == routing {
			set(item, Exact(*rate))
		} else if item.IsFee() {
			set(item, Exact(*rate).Mul64(1000))
		}
	}
	for b := usage.CacheWrite12h; b >= usage.CacheWrite5m; b-- {
		if c.apart.has(Item(b)) {
			c.shortest = b
		}
		if c.priced.has(Item(b)) && (c.dearest == 0 || exact[b].GreaterThan(exact[c.dearest])) {
			c.dearest = b
		}
	}
	for b := range usage.NumBuckets {
		plain := b.WithoutCache()
		if !c.priced.has(Item(plain)) {
			plain = usage.Uncached
		}
		c.saved[b], c.toDearest[b] = newMoney(exact[plain].Sub(exact[b])), newMoney(exact[c.dearest].Sub(exact[b]))
	}
	return c
}

// labelWith adds a multiplier to the label of a cost, with no allocation if that is the card's. The card may be nil.
func (c *card) labelWith(label string, m *Multiplier) string {
	if c == nil || label != c.label {
		return label + m.label
	}
	if c.multiplier != m {
		c.multiplier, c.multiplied = m, label+m.label
	}
	return c.multiplied
}

// tokenRates applies the conditions to the row. It returns no rates if one of them has no price.
func (c *card) tokenRates() (rates Rates, factor udecimal.Decimal, modifiers []string) {
	rates, factor = c.row.Rates, udecimal.One
	if c.long != nil {
		rates = c.long.Rates
		modifiers = append(modifiers, fmt.Sprintf("above %d", c.long.Above))
	}
	names := []string{c.tier, c.speed, c.window}
	if c.peak {
		names = append(names, PeakTier)
	}
	replaced := false
	for _, name := range slices.Compact(names) {
		tier, known := c.row.Tiers[name]
		switch {
		case name == "":
			continue
		case known && tier.Multiplier != nil:
			factor = factor.Mul(Exact(*tier.Multiplier))
		case !known || replaced || c.long != nil && c.long != c.row.Long: // a tier has rates for one long size only
			return nil, factor, nil
		case c.long != nil:
			rates, replaced = tier.Long, true
		default:
			rates, replaced = tier.Rates, true
		}
		modifiers = append(modifiers, name)
	}
	if c.region != "" {
		premium := Exact(*c.row.Regions[c.region])
		factor = factor.Mul(premium)
		modifiers = append(modifiers, "region x"+premium.String())
	}
	return rates, factor, modifiers
}
