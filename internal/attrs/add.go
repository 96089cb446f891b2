package attrs

import (
	"strconv"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// sparse is a record's attributes, with writes that leave a zero value out.
type sparse struct{ pcommon.Map }

func (m sparse) str(key, s string) {
	if s != "" {
		m.PutStr(key, s)
	}
}

func (m sparse) key(name string, key once.Key) {
	if key != 0 {
		m.PutStr(name, strconv.FormatUint(uint64(key), 16))
	}
}

func (m sparse) count(key string, n int64) {
	if n != 0 {
		m.PutInt(key, n)
	}
}

func (m sparse) amount(key string, f float64) {
	if f != 0 {
		m.PutDouble(key, f)
	}
}

func addCall(out sparse, r *pricing.Result) {
	call, cost := &r.Call, &r.Cost
	out.str(providerKey, cost.Provider)
	out.str(modelKey, cost.Model)
	for b, n := range &cost.Tokens {
		out.count(tokenKeys[b], n)
	}
	out.str(splitKey, cost.Split.String())
	out.str(tierKey, call.Tier)
	out.str(speedKey, cost.Speed)
	out.str(windowKey, call.Window)
	out.str(regionKey, cost.Region)
	out.str(routerKey, cost.Router)
	out.str(refusalKey, call.Refusal)
	out.count(searchesKey, call.Searches)
	if call.TTL != 0 && !cost.Split.IsEvidence() && cost.Tokens.Writes() > 0 {
		out.str(ttlKey, call.TTL.String())
	}
	if call.HasBilled {
		out.PutDouble(billedKey, call.Billed)
	}
	if call.GatewayCache {
		out.PutBool(cacheHitKey, true)
	}
	if len(call.Parts) > 0 {
		out.str(iterationsKey, encodeParts(call.Parts))
	}
}

func addCost(out sparse, cost *pricing.Cost, breakdown bool) {
	out.PutDouble(totalKey, cost.Total)
	if breakdown {
		for item, amount := range &cost.Items {
			out.amount(costKeys[item], amount)
		}
		out.amount(savingsKey, cost.Savings)
	}
	if cost.HasMax {
		out.PutDouble(maxKey, cost.Max)
	}
	if cost.HasList {
		out.PutDouble(listKey, cost.List)
	}
	out.str(priceKey, cost.Label)
}

func addNotes(out sparse, notes usage.Notes) {
	if notes != 0 {
		list := out.PutEmptySlice(notesKey)
		for _, note := range notes.All() {
			list.AppendEmpty().SetStr(note)
		}
	}
}

func addHandles(out sparse, h *Handles) {
	out.str(idKey, h.ID)
	out.key(recordKey, h.Record)
}
