// Package engine is the one path from a record to its cost: read, merge, price, count once, write.
// The Collector processor and the cacheusage command both run it.
package engine

import (
	"errors"
	"fmt"

	"go.opentelemetry.io/collector/config/configopaque"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/rules"
)

// Config holds the settings that reading, pricing and writing need. The processor's Config describes each.
type Config struct {
	Prices     Prices        `mapstructure:"prices"`
	Rules      []rules.Rule  `mapstructure:"rules"`
	Attributes dialect.Names `mapstructure:"attributes"`
	Backends   []string      `mapstructure:"backends"`
	Reprice    bool          `mapstructure:"reprice"`
	Breakdown  bool          `mapstructure:"breakdown"`
}

// DefaultConfig returns what an empty section means.
func DefaultConfig() *Config { return &Config{Breakdown: true} }

// New returns an engine for a configuration.
func New(config *Config) (*Engine, error) {
	e := &Engine{config: config, idle: make(chan *Batch, maxIdleBatches)}
	var errs [4]error
	e.rules, errs[0] = rules.Compile(config.Rules)
	e.table, errs[1] = dialect.NewTable(&config.Attributes)
	e.backends, errs[2] = attrs.ParseBackends(config.Backends)
	errs[3] = e.loadPrices()
	if err := errors.Join(errs[0], under("attributes::", errs[1]), under("backends: ", errs[2]), errs[3]); err != nil {
		return nil, err
	}
	return e, nil
}

func under(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s%w", key, err)
}

// Prices holds the layers above the built-in catalog, lowest first.
type Prices struct {
	// Catalog is the path or the HTTPS URL of a newer catalog. Empty uses the built-in one.
	// A URL may hold a password, so it is left out of a printed configuration.
	Catalog configopaque.String `mapstructure:"catalog"`
	// File is the path of the user's price file.
	File            string `mapstructure:"file"`
	pricing.Changes `mapstructure:",squash"`
}
