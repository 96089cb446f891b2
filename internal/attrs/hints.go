package attrs

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/usage"
)

// hint steers a backend that prices or counts a record by itself. Before is what an earlier pass showed it.
type hint func(m pcommon.Map, now, before view)

const openInferenceModelKey = "llm.model_name"

// hideModel gives a duplicate an empty model under the key that a backend prefers to all others,
// which leaves the backend nothing to price it by.
func hideModel(key string) hint {
	return func(m pcommon.Map, now, before view) {
		if now.duplicate {
			field{isText: true}.put(m, key, false)
		} else if before.duplicate {
			if model, present := m.Get(key); present && model.Str() == "" {
				restore(m, key)
			}
		}
	}
}

// showAsLLM gives a priced call the kind and the model without which Phoenix would not price it.
// A call with no output may be an embedding, which is another kind, unless its output is known to be missing.
func showAsLLM(m pcommon.Map, now, _ view) {
	if now.duplicate || now.status != usage.Priced || now.cost.Tokens.Outputs() == 0 && !now.cost.Notes.Has(usage.PartialStream) {
		return
	}
	if kind, present := m.GetOrPutEmpty("openinference.span.kind"); !present {
		kind.SetStr("LLM")
	}
	if model, present := m.GetOrPutEmpty(openInferenceModelKey); !present {
		model.SetStr(now.cost.Model)
	}
}

// addOlderWriteKey repeats the cache writes under their former name. Once that is there, it is set
// right like any token attribute.
func addOlderWriteKey(m pcommon.Map, now, _ view) {
	if written := now.cost.Tokens.Writes(); written > 0 && !now.duplicate && !now.cost.Notes.Has(usage.InvalidUsage) {
		if count, present := m.GetOrPutEmpty(OlderWriteKey); !present {
			count.SetInt(written)
		}
	}
}
