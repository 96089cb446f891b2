package cacheusageprocessor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

const maxLoggedModels = 1000

// unknownModels logs each model without a price once, by its provider and id.
type unknownModels struct{ *firstWarnings[[2]string] }

func newUnknownModels(logger *zap.Logger) *unknownModels {
	return &unknownModels{newFirstWarnings[[2]string](logger, maxLoggedModels, "Too many unknown models to log; find the rest by the note unknown_model")}
}

func (u *unknownModels) log(items []once.Item) {
	for i := range items {
		if item := &items[i]; item.Status == usage.Unpriced && item.Cost.Notes.Has(usage.UnknownModel) {
			u.logOnce(&item.Result)
		}
	}
}

func (u *unknownModels) logOnce(r *pricing.Result) {
	provider, model := r.Cost.Provider, cmp.Or(r.Cost.Unknown, r.Cost.Model)
	if !u.isDue([2]string{provider, model}) {
		return
	}
	u.logger.Warn("Unknown model: its calls have no cost. Add its rates per million tokens, or name the model that it stands for",
		zap.String("provider", provider),
		zap.String("model", model),
		zap.String("rates", ratesConfig(cmp.Or(provider, "custom"), model, r)),
		zap.String("alias", aliasConfig(provider, model)),
	)
}

// ratesConfig has a blank for each rate that this call needs, and for those that the model's next ones will.
func ratesConfig(provider, model string, r *pricing.Result) string {
	needed := r.Cost.Tokens
	needed[usage.Uncached], needed[usage.CacheRead], needed[usage.Output] = 1, 1, 1
	if needed[usage.CacheWrite5m]+needed[usage.CacheWrite1h] > 0 || strings.Contains(model, "claude") {
		needed[usage.CacheWrite5m], needed[usage.CacheWrite1h] = 1, 1
	}
	if needed.Writes() > needed[usage.CacheWrite] {
		needed[usage.CacheWrite] = 0 // a model has one write rate, or rates by TTL
	}
	var rates, tiers []string
	for b, n := range needed {
		if n > 0 {
			rates = append(rates, pricing.Item(b).RateName()+": USD")
		}
	}
	if r.Call.Searches > 0 {
		rates = append(rates, pricing.WebSearch.RateName()+": USD_PER_1000")
	}
	for _, tier := range slices.Compact([]string{r.Call.Tier, r.Cost.Speed, r.Call.Window}) {
		if tier != "" && tier != usage.StandardTier {
			tiers = append(tiers, quoted(tier)+": {multiplier: FACTOR}")
		}
	}
	row := fmt.Sprintf("provider: %s, id: %s, rates: {%s}", quoted(provider), quoted(model), strings.Join(rates, ", "))
	if tiers != nil {
		row += ", tiers: {" + strings.Join(tiers, ", ") + "}"
	}
	return "prices: {models: [{" + row + "}]}"
}

func aliasConfig(provider, model string) string {
	if strings.Contains(model, "::") { // the Collector would cut a key there
		return fmt.Sprintf("prices: {models: [{provider: %s, id: KNOWN_MODEL, aliases: [%s]}]}", quoted(cmp.Or(provider, "ITS_PROVIDER")), quoted(model))
	}
	return fmt.Sprintf("prices: {aliases: {%s: KNOWN_MODEL}}", quotedKey(model))
}
