package history

import (
	"slices"
	"strings"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// needsOtherConfig reports whether a stored cost came from settings that this run lacks, so that
// working it out again would erase them. With dropOverrides, only a price that is gone altogether counts.
func needsOtherConfig(stored, now *pricing.Result, dropOverrides bool) bool {
	switch was, is := &stored.Cost, &now.Cost; {
	case !was.Priced:
		return false
	case !is.Priced:
		return true
	case dropOverrides:
		return false
	default:
		lostTTL := stored.Overrides.TTL != 0 && now.Overrides.TTL == 0 && is.Split == usage.Assumed
		return was.HasList && !is.HasList || hasOwnPrice(was) && !hasOwnPrice(is) || lostTTL
	}
}

// hasOwnPrice reports whether a cost names the user's file or config as the source of its rates.
func hasOwnPrice(cost *pricing.Cost) bool {
	source, _, _ := strings.Cut(cost.Label, ",")
	return !slices.Contains([]string{"", "billed", "gateway cache", "not inference"}, source) && !strings.HasPrefix(source, "catalog ")
}

// keepOwnPrice replaces the cost of copies that were merged with the dearest that is stored on them,
// if working it out has lost the settings that those came from.
func (s *settler) keepOwnPrice(call *once.Call, merged *pricing.Result) {
	var best *pricing.Result
	for _, i := range call.Copies {
		if !s.entryOf(i).kept {
			continue
		}
		stored := new(pricing.Result)
		s.load(int(s.members[i]), stored)
		if needsOtherConfig(stored, merged, s.options.DropOverrides) && (best == nil || stored.Cost.Total > best.Cost.Total) {
			best = stored
		}
	}
	if best != nil {
		*merged = *best
	}
}
