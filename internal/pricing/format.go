// Package pricing holds the price catalog, matches model ids exactly and works out costs.
// It knows nothing of pdata.
package pricing

import "github.com/cacheusage/cacheusage/internal/usage"

// FormatVersion is the version of the price file format.
const FormatVersion = 1

// File is a price file. With a Catalog date it is a whole catalog and replaces the one below it;
// without one it changes only what it names.
type File struct {
	Version   int        `json:"version"`
	Catalog   Date       `json:"catalog,omitzero"`
	Credit    string     `json:"credit,omitempty"`
	Providers []Provider `json:"providers,omitempty"`
	Refusals  []Refusals `json:"refusals,omitempty"`
	Changes   `yaml:",inline"`
}

// Changes are the user's prices, in a file or inline.
type Changes struct {
	Models []Model `json:"models" mapstructure:"models"`
	// Aliases maps a name in telemetry to the model id that it stands for.
	Aliases map[string]string `json:"aliases,omitempty" mapstructure:"aliases"`
}

// Provider describes a seller of models.
type Provider struct {
	ID      string    `json:"id"`
	Aliases []string  `json:"aliases,omitempty"`
	Resells []string  `json:"resells,omitempty"` // providers whose models it sells at their prices
	Infer   []string  `json:"infer,omitempty"`   // prefixes of the model ids that leave no doubt
	TTL     usage.TTL `json:"ttl,omitempty"`     // of a write to a model that is not listed
	// Regional is set where a call has a region even if its record does not name one.
	Regional bool `json:"regional,omitempty"`
}

// Refusals says which refusals before any output are billed, from a date on.
// Before the first such date all are.
type Refusals struct {
	From   Date     `json:"from"`
	Billed []string `json:"billed"`
	Source string   `json:"source,omitempty"`
}

// Model is one model's prices from one date on.
type Model struct {
	Provider string   `json:"provider" mapstructure:"provider"`
	ID       string   `json:"id" mapstructure:"id"`
	Aliases  []string `json:"aliases,omitempty" mapstructure:"aliases"`
	From     Date     `json:"from,omitzero" mapstructure:"from"`
	Rates    Rates    `json:"rates,omitempty" mapstructure:"rates"`
	// Lacks lists modalities that are billed apart from text, at a rate that is not known.
	Lacks []string `json:"lacks,omitempty" mapstructure:"lacks"`
	// Varies lists the rates that depend on something that usage does not show. The usual one is given.
	Varies []string `json:"varies,omitempty" mapstructure:"varies"`
	// Confirmed is the last day on which a promotional rate is known to hold.
	Confirmed Date `json:"confirmed,omitzero" mapstructure:"confirmed"`
	// Assume lists the rates at which input and output are taken where a record does not give their modality.
	Assume []string `json:"assume,omitempty" mapstructure:"assume"`
	Long   *Long    `json:"long,omitempty" mapstructure:"long"`
	// Tiers is keyed by service tier, speed or completion window, and by "peak".
	Tiers map[string]Tier `json:"tiers,omitempty" mapstructure:"tiers"`
	// Regions holds the multiplier on token rates by region. "any" covers all but global.
	Regions map[string]*float64 `json:"regions,omitempty" mapstructure:"regions"`
	Peak    *Peak               `json:"peak,omitempty" mapstructure:"peak"`
	Source  string              `json:"source,omitempty" mapstructure:"source"`

	origin string // the file or config that last changed it, or "" for the catalog
}

// Rates holds US dollars per million tokens, or per thousand for a fee, by Item.RateName.
// The pointer tells a rate that was left blank from 0.
type Rates map[string]*float64

// Long holds the rates of a whole request whose prompt is above a size. Above 0 means no such tier.
type Long struct {
	Above int64 `json:"above" mapstructure:"above"`
	Rates Rates `json:"rates,omitempty" mapstructure:"rates"`
	Then  *Long `json:"then,omitempty" mapstructure:"then"` // the next larger size
}

// Tier is a multiplier on the token rates, or rates of its own. With neither it has no known price.
type Tier struct {
	Multiplier *float64 `json:"multiplier,omitempty" mapstructure:"multiplier"`
	Rates      Rates    `json:"rates,omitempty" mapstructure:"rates"`
	Long       Rates    `json:"long,omitempty" mapstructure:"long"`
}

// PeakTier is the tier that applies during a model's Peak.
const PeakTier = "peak"

// Peak says when PeakTier applies. With no Hours it never does.
type Peak struct {
	Hours    []string `json:"hours" mapstructure:"hours"` // such as "01:00-04:00", in UTC
	Weekdays bool     `json:"weekdays,omitempty" mapstructure:"weekdays"`
	Except   []Date   `json:"except,omitempty" mapstructure:"except"`
}
