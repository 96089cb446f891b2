package pricing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// Listing is a model at a provider, as far as a record's ids tell.
type Listing struct {
	Provider string // empty if it is not known
	Model    string // the catalog's id, or the id as seen if the model is not known

	identity      usage.Identity // what it was looked up by
	history       history        // nil if the model is not known
	region, speed string
	router        string // the requested model, if that is a router
	regionUnsure  bool
	ttl           usage.TTL // the provider's default
	notes         usage.Notes
	cards         []*card // those used so far
}

// Known reports whether the catalog has the model.
func (l *Listing) Known() bool { return l.history != nil }

// Row returns the model's prices at a time in Unix nanoseconds, or nil.
func (l *Listing) Row(nanos int64) *Model { return l.history.at(nanos) }

// HasCacheRate reports whether the model has a rate for cache reads at a time in Unix nanoseconds.
func (l *Listing) HasCacheRate(nanos int64) bool {
	row := l.Row(nanos)
	return row != nil && row.Rates["cache_read"] != nil
}

// HasOutputRate reports whether the model bills its output at a time in Unix nanoseconds.
func (l *Listing) HasOutputRate(nanos int64) bool {
	row := l.Row(nanos)
	return row != nil && row.Rates["output"] != nil && *row.Rates["output"] > 0
}

// protocols are the provider names that SDKs also report for any server that speaks their API.
var protocols = []string{"", "openai", "anthropic", "gcp.gen_ai", "gcp.gemini"}

// modelName is one of a record's model ids, taken apart.
type modelName struct {
	seen      string
	aliased   bool
	spellings []string // longest first
	routed    string   // the provider that a gateway prefix names
	hints
}

func (c *Catalog) modelName(id string) modelName {
	n := modelName{seen: fold(id)}
	if id = n.seen; id == "" {
		return n
	}
	if target, ok := c.aliases[id]; ok {
		id, n.aliased = target, true
	}
	for {
		spellings, h := undress(id)
		n.spellings = append(n.spellings, spellings...)
		n.fill(h)
		prefix, rest, found := strings.Cut(id, "/")
		p := c.providers[providerSpelling(prefix)]
		switch {
		case found && prefix == "litellm_proxy":
		case found && p != nil && n.routed != "openrouter":
			n.routed = cmp.Or(n.routed, p.ID)
		default:
			return n
		}
		if target, ok := c.aliases[rest]; ok && !n.aliased {
			rest, n.aliased = target, true
		}
		id = rest
	}
}

func (c *Catalog) findAny(provider string, n *modelName) history {
	for _, spelling := range n.spellings {
		if rows := c.find(provider, spelling); rows != nil {
			return rows
		}
	}
	return nil
}

// listing works out the provider and the model. The model that answered wins, but the requested
// id and the host say where it ran.
func (c *Catalog) listing(id usage.Identity) *Listing {
	request, response := c.modelName(id.Request), c.modelName(id.Response)
	model := &response
	if response.seen == "" {
		model = &request
	}
	// An earlier pass may have read the model from content that is gone. Its word stands, unless
	// the user has since named the id, or the id is a longer spelling that may have its own price.
	if stored := fold(id.Stored); stored != "" && !model.aliased && !slices.Contains(model.spellings, stored) {
		response = c.modelName(stored)
		model, response.region = &response, "" // the region was stored too
	}

	l := &Listing{Model: model.seen}
	l.Provider = c.providerID(fold(id.Provider))
	where := request.hints
	where.fill(response.hints)
	where.fill(c.endpoint(id.Host))
	where.fill(c.endpoint(id.Provider))
	stated := l.Provider
	// A name that no price mentions may be a framework's or a proxy's, which says nothing of the seller.
	open := slices.Contains(protocols, stated) || c.providers[providerSpelling(stated)] == nil && !c.usersProviders[stated]
	if open && where.provider != "" && request.routed != "openrouter" {
		l.Provider, open = where.provider, false
	}
	if l.Provider == where.provider || where.provider == "" {
		l.region = where.region
	}

	if l.history = c.findAny(l.Provider, model); l.history == nil && open && len(model.spellings) > 0 {
		other := cmp.Or(request.routed, response.routed, c.infer(model.spellings[len(model.spellings)-1]), c.infer(model.seen))
		if l.history = c.findAny(other, model); stated == "" || l.history != nil {
			l.Provider = other
		}
		if l.history != nil && stated != "" && cmp.Or(request.routed, response.routed) == "" {
			l.notes |= usage.ProviderAssumed
		}
	}
	if asked := c.findAny(l.Provider, &request); asked != nil && asked[0].Rates[routing] != nil {
		l.router = asked[0].ID
	} else if l.history == nil && request.aliased && model != &request {
		id.Response, id.Stored = "", ""
		return c.listing(id)
	}
	c.finish(l, model, where.speed)
	return l
}

func (c *Catalog) finish(l *Listing, model *modelName, speed string) {
	if p := c.providers[providerSpelling(l.Provider)]; p != nil {
		l.ttl = p.TTL
		l.regionUnsure = p.Regional && (l.region == "" || l.region == someRegion)
	}
	switch {
	case l.history != nil:
		l.Model, l.speed = l.history[0].ID, speed
	case model.seen == "":
		l.notes |= usage.NoModel
	default:
		l.notes |= usage.UnknownModel
	}
}
