package pricing

import (
	"cmp"
	"strings"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// maxOffers bounds what a Pricer remembers. When it is full, it starts again.
const maxOffers = 4096

// Pricer prices calls from one catalog, and remembers its lookups. It is for one goroutine.
type Pricer struct {
	// TotalOnly leaves the Items and the Savings of a Cost at 0, which halves the arithmetic.
	TotalOnly bool

	catalog *Catalog
	offers  map[usage.Identity]*Offer
	recent  map[string]*Offer // the last one for each model id
	list    *Pricer           // for the catalog without the user's changes
}

// NewPricer returns a pricer with nothing remembered.
func NewPricer(catalog *Catalog) *Pricer {
	return &Pricer{catalog: catalog, offers: map[usage.Identity]*Offer{}, recent: map[string]*Offer{}}
}

// Catalog returns the catalog that the pricer uses.
func (p *Pricer) Catalog() *Catalog { return p.catalog }

// Lookup returns the model and provider that these ids mean.
func (p *Pricer) Lookup(id *usage.Identity) *Offer {
	// One model id mostly comes with the same others, and one string is quicker to hash than five.
	if o := p.recent[modelID(id)]; o != nil && o.identity == *id {
		return o
	}
	if o := p.offers[*id]; o != nil {
		p.recent[modelID(&o.identity)] = o
		return o
	}
	key := *id
	o := p.catalog.offer(key)
	for _, s := range []*string{&key.Provider, &key.Request, &key.Response, &key.Host, &key.Stored} {
		if len(*s) > usage.MaxIDBytes {
			return o
		}
		*s = strings.Clone(*s) // it may be a slice of a large frame
	}
	if len(p.offers) >= maxOffers {
		clear(p.offers)
		clear(p.recent)
	}
	o.identity, p.offers[key] = key, o
	return o
}

func modelID(id *usage.Identity) string {
	if id.Response != "" {
		return id.Response
	}
	return id.Request
}

// Terms are what the user's rules say about a call. The zero value says nothing.
type Terms struct {
	Multiplier *Multiplier
	Region     string
	TTL        usage.TTL // for writes whose TTL is not known
}

// regionOf puts the user's word first, then the id and the host, then the provider's usage.
func (o *Offer) regionOf(call *usage.Call, terms *Terms) (region string, assumed bool) {
	if o.regionUnsure {
		region = cmp.Or(terms.Region, call.Region, o.region)
		return region, region == "" || region == someRegion
	}
	return cmp.Or(terms.Region, o.region, call.Region), false
}
