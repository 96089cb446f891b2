package pricing

import (
	"cmp"
	"math/bits"
	"strings"
	"time"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// Cost is the bill of one call, in US dollars. The amounts are set only if Priced.
type Cost struct {
	Provider, Model string
	Unknown         string // the model, of the call or of an iteration, that the catalog lacks
	Region, Speed   string // what was taken, wherever it was said; empty for the default
	Router          string // the catalog's id of the model router that the call went through
	Label           string // which price was used
	Tokens          usage.Tokens
	Items           [NumItems]float64
	Total           float64
	Savings         float64
	Max             float64 // with every write at the dearest TTL, if HasMax
	List            float64 // without the multiplier, if HasList
	Notes           usage.Notes
	Split           usage.Split
	Priced          bool
	HasMax, HasList bool
}

// bill is a Cost before it is rounded.
type bill struct {
	items          [NumItems]money
	used           itemSet
	savings, worst money // worst is what the dearest TTL would add
}

// Price works out the cost of a call to the listing that Lookup gave for it.
func (p *Pricer) Price(call *usage.Call, listing *Listing, overrides *Overrides, cost *Cost) {
	var t tally
	t.open(p, call, listing, overrides, cost)
	if !call.Notes.Has(usage.InvalidUsage) {
		t.run(listing)
	}
}

func (t *tally) run(listing *Listing) {
	call, cost := t.call, t.cost
	var main *card
	if len(call.Parts) == 0 {
		cost.Tokens = call.Tokens
		if row := listing.Row(t.at); row != nil && row.Assume != nil && assumeModality(row, call, &cost.Tokens) {
			cost.Notes |= usage.ModalityAssumed
		}
		main = t.part(listing, &cost.Tokens, call.Refusal, call.Tier, cost.Speed)
	}
	searches, responses := call.Searches, 0
	for i := range call.Parts {
		part, partListing, tier, speed := call.Parts[i], listing, call.Tier, cost.Speed
		if part.Model != "" {
			partListing = t.pricer.Lookup(&usage.Identity{Provider: listing.Provider, Request: part.Model})
		}
		if part.Response {
			tier, speed = part.Tier, cmp.Or(part.Speed, listing.speed)
		}
		c := t.part(partListing, &part.Tokens, part.Refusal, tier, speed)
		if main == nil || partListing.Model == listing.Model {
			main = c
		}
		if cost.Tokens.Add(&part.Tokens); part.Response && c != nil {
			t.fees(c, part.Searches)
			searches, responses = searches-part.Searches, responses+1
		}
	}
	if main != nil && (responses == 0 || searches > 0) {
		t.fees(main, searches)
	}
	if cost.Router != "" && main != nil {
		t.routingFee(listing)
	}
	if writes := cost.Tokens.Writes(); writes > cost.Tokens[usage.CacheWrite] {
		cost.Split = cmp.Or(cost.Split, call.Split)
	}
	t.settle(main)
}

// tally is the state of one Price.
type tally struct {
	bill
	pricer        *Pricer
	call          *usage.Call
	overrides     *Overrides
	cost          *Cost
	at            int64
	regionAssumed bool
	charged       func(*card, Item, int64, money) // if set, it is told of each product
}

func (t *tally) open(p *Pricer, call *usage.Call, listing *Listing, overrides *Overrides, cost *Cost) {
	*cost = Cost{}
	cost.Provider, cost.Model, cost.Speed, cost.Notes = listing.Provider, listing.Model, cmp.Or(call.Speed, listing.speed), call.Notes|listing.notes
	t.pricer, t.call, t.overrides, t.cost = p, call, overrides, cost
	cost.Router = cmp.Or(call.Router, listing.router)
	// A default is named only where it overrules the model's id, so that a reprice does the same.
	if cost.Speed == usage.StandardSpeed && listing.speed == "" && call.Stored == "" {
		cost.Speed = ""
	}
	cost.Region, t.regionAssumed = listing.regionOf(call, overrides)
	if cost.Region == usage.GlobalRegion && (call.Region != usage.GlobalRegion || !listing.regionUnsure) {
		cost.Region = ""
	}
	if t.at = call.Time(); call.Start <= 0 {
		cost.Notes |= usage.TimeAssumed
	}
}

// part arranges the tokens of the call, or of one iteration, and adds them to the bill.
func (t *tally) part(listing *Listing, tokens *usage.Tokens, refusal, tier, speed string) *card {
	c := t.card(listing, tokens, tier, speed)
	t.arrange(tokens, c, listing)
	if c == nil || refusal != "" && !t.billsRefusal(refusal) {
		return c
	}
	for b, n := range tokens {
		if n == 0 {
			continue
		}
		bucket := usage.Bucket(b)
		t.charge(c, Item(b), n)
		if !t.pricer.TotalOnly && bucket.WithoutCache() != bucket {
			t.savings = t.savings.plus(c.saved[b].times(n))
		}
		if bucket.IsWrite() && c.dearest != 0 && (len(t.call.Parts) > 0 || !t.call.Split.IsEvidence()) {
			t.worst = t.worst.plus(c.toDearest[b].times(n))
		}
	}
	return c
}

func (t *tally) charge(c *card, item Item, n int64) {
	if !c.priced.has(item) {
		t.cost.Notes |= usage.MissingRate
	}
	if c.varies.has(item) {
		t.cost.Notes |= usage.RateAssumed
	}
	amount := c.rates[item].times(n)
	if t.charged != nil {
		t.charged(c, item, n, amount)
	}
	t.items[item], t.used = t.items[item].plus(amount), t.used|1<<item
}

// card returns the rates for these tokens, or nil with a note.
func (t *tally) card(listing *Listing, tokens *usage.Tokens, tier, speed string) *card {
	row := listing.Row(t.at)
	if row == nil {
		t.cost.Notes |= cmp.Or(listing.notes&(usage.UnknownModel|usage.NoModel), usage.MissingRate)
		if !listing.Known() {
			t.cost.Unknown = listing.Model
		}
		return nil
	}
	if t.regionAssumed && len(row.Regions) > 0 {
		t.cost.Notes |= usage.RegionAssumed
	}
	if !row.Confirmed.IsZero() && !row.Confirmed.After(t.at-int64(24*time.Hour)) {
		t.cost.Notes |= usage.PriceUnconfirmed
	}
	want := conditions{
		row: row, tier: tier, speed: speed, window: t.call.Window,
		region: row.regionKey(t.cost.Region),
		peak:   row.Peak != nil && row.Peak.contains(t.at),
	}
	// A roll-up sums many prompts, so its size says nothing of any one of them.
	for long := row.Long; long != nil && tokens.Prompt() > long.Above && !t.call.Notes.Has(usage.Rollup); long = long.Then {
		want.long = long
	}
	if want.tier == usage.StandardTier {
		want.tier = ""
	}
	if want.speed == usage.StandardSpeed || want.speed != "" && strings.HasSuffix(listing.Model, "-"+want.speed) {
		want.speed = "" // a gateway lists the fast model under its own id, at its own rates
	}
	c := listing.card(&want, t.pricer.catalog)
	if !c.complete {
		t.cost.Notes |= usage.MissingRate
	}
	return c
}

// arrange puts tokens into the buckets that the model bills, and assumes a TTL where none is known.
// Without a card nothing is folded, so that a later price finds every count.
func (t *tally) arrange(tokens *usage.Tokens, c *card, listing *Listing) {
	usual := listing.ttl
	if c != nil {
		for b := usage.UncachedAudio; b < usage.NumBuckets; b++ {
			if tokens[b] != 0 && !c.apart.has(Item(b)) {
				tokens[b.Text()], tokens[b] = tokens[b.Text()]+tokens[b], 0
			}
		}
		if c.apart.has(Item(usage.CacheWrite)) {
			tokens.MoveWrites(usage.CacheWrite)
			return
		}
		usual = usage.TTL(c.shortest)
	}
	if tokens[usage.CacheWrite] == 0 || usual == 0 {
		return
	}
	// A TTL that only another provider has, such as 1h at OpenAI, says nothing about this call.
	ttl := usual
	for _, asked := range [...]usage.TTL{t.call.TTL, t.overrides.TTL} {
		if asked != 0 && isAnthropicTTL(asked) == isAnthropicTTL(usual) {
			ttl = asked
		}
	}
	tokens[ttl], tokens[usage.CacheWrite] = tokens[ttl]+tokens[usage.CacheWrite], 0
	t.cost.Split = usage.Assumed
}

func isAnthropicTTL(ttl usage.TTL) bool {
	return usage.Bucket(ttl) == usage.CacheWrite5m || usage.Bucket(ttl) == usage.CacheWrite1h
}

func (t *tally) billsRefusal(category string) bool {
	billed, byCategory := t.pricer.catalog.billsRefusal(category, t.at)
	if byCategory && category == usage.RefusalUnknownCategory {
		t.cost.Notes |= usage.RefusalAssumed
		return true
	}
	if !billed {
		t.cost.Notes |= usage.RefusalUnbilled
	}
	return billed
}

func (t *tally) fees(c *card, searches int64) {
	if searches > 0 {
		if c.searchOnce {
			searches = 1
		}
		t.charge(c, WebSearch, searches)
	}
	if c.priced.has(Request) {
		t.charge(c, Request, 1)
	}
}

// routingFee adds what a model router charges for each token of the prompt.
func (t *tally) routingFee(answerer *Listing) {
	router := t.pricer.Lookup(&usage.Identity{Provider: answerer.Provider, Request: t.cost.Router})
	if row := router.Row(t.at); row != nil && row.Rates[routing] != nil {
		t.charge(router.card(&conditions{row: row}, t.pricer.catalog), Request, t.cost.Tokens.Prompt())
	} else {
		t.cost.Notes |= usage.MissingRate
	}
}

// settle rounds the bill into the cost.
func (t *tally) settle(c *card) {
	const unpriced = usage.UnknownModel | usage.NoModel | usage.MissingRate
	cost, m := t.cost, t.overrides.Multiplier
	var total money
	switch {
	case t.call.GatewayCache:
		cost.Label, m = "gateway cache", nil
		cost.Notes = cost.Notes&^usage.PricingNotes | usage.GatewayCache
	case t.call.Notes.Has(usage.NotInference) && cost.Notes.Has(unpriced):
		cost.Label, m = "not inference", nil
		cost.Notes &^= usage.PricingNotes
	case t.call.HasBilled:
		cost.Label, total = "billed", newMoney(Exact(t.call.Billed).Mul64(1e6))
		cost.Notes &^= usage.PricingNotes
	case cost.Notes&unpriced == usage.MissingRate && m != nil && m.factor.IsZero():
		// Reserved capacity has no rate, and the user has said that it costs nothing by the call.
		cost.Priced, cost.Label, cost.Notes = true, "rule"+m.label, cost.Notes&^unpriced
		return
	case cost.Notes.Has(unpriced):
		return
	default:
		for used := t.used; used != 0; used &= used - 1 {
			item := bits.TrailingZeros32(uint32(used))
			if total = total.plus(t.items[item]); !t.pricer.TotalOnly {
				cost.Items[item] = m.dollars(t.items[item])
			}
		}
		cost.Label, cost.Savings = c.label, m.dollars(t.savings)
		if cost.HasMax = cost.Split == usage.Assumed || cost.Split == usage.Apportioned; cost.HasMax {
			cost.Max = m.dollars(total.plus(t.worst))
		}
	}
	cost.Priced, cost.Total = true, m.dollars(total)
	if m != nil {
		cost.List, cost.HasList, cost.Label = atList.dollars(total), true, c.labelWith(cost.Label, m)
	}
}
