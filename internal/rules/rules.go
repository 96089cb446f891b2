// Package rules matches the user's rules to records.
package rules

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// The keys of a match that are not attributes of the incoming record.
const (
	scopeKey    = "scope"
	providerKey = "cache_usage.provider"
	modelKey    = "cache_usage.model"
)

// Rule is one entry of the rules setting. A field that is not set changes nothing.
type Rule struct {
	// Match holds patterns for record or resource attributes, all of which must fit. In a pattern,
	// * stands for any text. Empty matches every record.
	Match map[string]string `mapstructure:"match"`
	// From and Until bound the record's start. From is inside the range and Until is not.
	From  pricing.Date `mapstructure:"from"`
	Until pricing.Date `mapstructure:"until"`

	TTL                string   `mapstructure:"ttl"`
	InputIncludesCache *bool    `mapstructure:"input_includes_cache"`
	Multiplier         *float64 `mapstructure:"multiplier"`
	Count              *bool    `mapstructure:"count"`
	Provider           string   `mapstructure:"provider"`
	Model              string   `mapstructure:"model"`
	Region             string   `mapstructure:"region"`
}

// Effect is what the rules say about one record.
type Effect struct {
	pricing.Overrides
	Provider, Model string
	Input           merge.Inclusion
	Uncounted       bool
}

// Subject is the record that rules are matched to.
type Subject struct {
	Attributes, Resource pcommon.Map
	Scope                string
	Start                int64
	Provider, Model      string // as the catalog names them, once they are known
}

type compiled struct {
	Rule
	keys       []string
	patterns   []pattern
	multiplier *pricing.Multiplier
	ttl        usage.TTL
}

// Set is a list of rules, ready to match.
type Set struct {
	rules []compiled
	index index
	// NeedsModel is set if a rule matches on the provider or model that the catalog gives.
	NeedsModel bool
}

// Compile checks the rules, and reports every fault.
func Compile(rules []Rule) (*Set, error) {
	set := &Set{}
	var errs []error
	for i, rule := range rules {
		c := compiled{Rule: rule, ttl: usage.ParseTTL(strings.ToLower(rule.TTL))}
		c.Region = strings.ToLower(strings.TrimSpace(c.Region))
		for key, text := range rule.Match {
			c.keys = append(c.keys, key)
			c.patterns = append(c.patterns, newPattern(text))
		}
		if err := c.check(); err != nil {
			errs = append(errs, fmt.Errorf("rules::%d%w", i, err))
		} else if rule.Multiplier != nil {
			c.multiplier = pricing.NewMultiplier(*rule.Multiplier)
		}
		set.index.add(i, rule.Match)
		set.rules, set.NeedsModel = append(set.rules, c), set.NeedsModel || rule.needsModel()
	}
	return set, errors.Join(errs...)
}

func (r *Rule) needsModel() bool { return r.Match[providerKey] != "" || r.Match[modelKey] != "" }

func (r *compiled) check() error {
	switch {
	case r.TTL != "" && r.ttl == 0:
		return fmt.Errorf("::ttl: %w", new(usage.TTL).UnmarshalText([]byte(r.TTL)))
	case r.TTL == "" && r.InputIncludesCache == nil && r.Multiplier == nil && r.Count == nil && r.Provider+r.Model+r.Region == "":
		return errors.New(": sets nothing: add ttl, input_includes_cache, multiplier, count, provider, model or region")
	case !r.Until.IsZero() && r.Until.Compare(r.From) <= 0:
		return errors.New("::until: must be after from")
	case r.needsModel() && r.Provider+r.Model != "":
		return fmt.Errorf("::match: a rule that sets the provider or model cannot match on %s or %s", providerKey, modelKey)
	case r.Multiplier != nil:
		if err := pricing.CheckNumber(r.Multiplier); err != nil {
			return fmt.Errorf("::multiplier: %w", err)
		}
	}
	return nil
}

// Empty reports whether there are no rules.
func (s *Set) Empty() bool { return len(s.rules) == 0 }

// Apply returns the effect of every rule that matches, later ones winning.
func (s *Set) Apply(subject *Subject) (e Effect) {
	var room [16]int
	for _, i := range s.index.candidates(subject, room[:0]) {
		r := &s.rules[i]
		if !r.matches(subject) {
			continue
		}
		e.TTL, e.Multiplier = cmp.Or(r.ttl, e.TTL), cmp.Or(r.multiplier, e.Multiplier)
		e.Provider, e.Model, e.Region = cmp.Or(r.Provider, e.Provider), cmp.Or(r.Model, e.Model), cmp.Or(r.Region, e.Region)
		if r.Count != nil {
			e.Uncounted = !*r.Count
		}
		if r.InputIncludesCache != nil {
			if e.Input = merge.Excludes; *r.InputIncludesCache {
				e.Input = merge.Includes
			}
		}
	}
	return e
}

func (r *compiled) matches(s *Subject) bool {
	if r.From.After(s.Start) || !r.Until.IsZero() && !r.Until.After(s.Start) {
		return false
	}
	for i, key := range r.keys {
		if value, ok := s.get(key); !ok || !r.patterns[i].fits(value) {
			return false
		}
	}
	return true
}

func (s *Subject) get(key string) (string, bool) {
	switch key {
	case scopeKey:
		return s.Scope, true
	case providerKey:
		return s.Provider, s.Provider != ""
	case modelKey:
		return s.Model, s.Model != ""
	}
	value, ok := s.Attributes.Get(key)
	if !ok {
		if value, ok = s.Resource.Get(key); !ok {
			return "", false
		}
	}
	return value.AsString(), true
}
