package dialect

import (
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/merge"
)

// carrier describes an attribute that holds usage as JSON, Python repr or a map.
type carrier struct {
	words merge.Vocabulary
	// own is set if it holds the emitter's counts, and not the provider's raw usage.
	own bool
	// unsure is set if its names do not tell whether the input includes the cache.
	unsure bool
	// freeForm is set if it has disjoint buckets of any name.
	freeForm bool
	// response is set if it holds a whole response, which is JSON and may be large.
	response bool
	// orAnswer is set if it can also hold the model's answer, which must never set a cost.
	orAnswer bool
	// byProvider is set if each of its members is one provider's metadata.
	byProvider bool
	// details is the name of the count that it has the details of, if that is all that it has.
	details string
	// onlyOnKind, if set, is the end of the kinds of span on which it is a call's.
	onlyOnKind string
	// found is set if only its key's words suggest that it holds usage.
	found bool
	// ofModel is set if those words also say that it holds what a model returned.
	ofModel bool
	// hasSiblings is set if the keys beside it hold the response's other fields.
	hasSiblings bool
}

var (
	rawUsage = &carrier{words: merge.Providers}
	// providersField is LiteLLM's llm.<provider>.usage.
	providersField      = &carrier{words: merge.Providers, hasSiblings: true}
	foundUsage          = &carrier{words: merge.Providers, found: true}
	foundResponse       = &carrier{response: true, orAnswer: true, found: true}
	foundModelsResponse = &carrier{response: true, orAnswer: true, found: true, ofModel: true}
)

var carrierKeys = map[string]*carrier{
	"gen_ai.usage.raw":                   rawUsage, // Logfire
	"metadata.usage_object":              rawUsage, // LiteLLM
	"ai.response.providerMetadata":       {response: true, byProvider: true},
	"gcp.vertex.agent.llm_response":      {response: true},
	"genkit:output":                      {response: true, onlyOnKind: "model"},
	"haystack.component.output":          {response: true, onlyOnKind: "Generator"},
	"haystack.agent.step.llm.output":     {response: true},
	"output.value":                       {response: true, orAnswer: true}, // OpenInference
	"mlflow.spanOutputs":                 {response: true, orAnswer: true},
	"gen_ai.completion":                  foundResponse, // LangSmith
	"mlflow.chat.tokenUsage":             {words: merge.Providers, own: true, unsure: true},
	"gen_ai.usage.input_token_details":   {details: "input_token_details", own: true, unsure: true}, // LangSmith
	"gen_ai.usage.output_token_details":  {details: "output_token_details", own: true, unsure: true},
	"langfuse.observation.usage_details": {words: merge.Langfuse, own: true, freeForm: true},
}

// textOf returns an attribute as text, with a map as JSON. It copies only bytes and maps.
func textOf(v pcommon.Value) string {
	switch v.Type() {
	case pcommon.ValueTypeStr:
		return v.Str()
	case pcommon.ValueTypeBytes:
		return string(v.Bytes().AsRaw())
	default:
		return v.AsString()
	}
}

// readCarriers reads the record's own carriers into r.counts, then the others into r.raw.
func (r *Reader) readCarriers() {
	for _, own := range [...]bool{true, false} {
		for i, h := range r.hits {
			if c := h.key.carrier; c != nil && c.own == own {
				r.readCarrier(h, i >= r.firstOfBody)
			}
		}
	}
	if raw := &r.raw; r.emitter.rawMayBePart && len(raw.Iterations) == 0 && raw.Has(merge.Output) &&
		r.counts.Get(merge.Output) > raw.Get(merge.Output)+raw.Get(merge.Thoughts) {
		part := raw.Counts
		if raw.Counts = r.counts; r.counts.Get(merge.Write) == part.Get(merge.Write) {
			raw.Fill(&part)
		}
	}
}

func (r *Reader) readCarrier(h hit, inBody bool) {
	c := h.key.carrier
	switch {
	case c.onlyOnKind != "" && !strings.HasSuffix(r.text(roleKind), c.onlyOnKind):
	case c.byProvider:
		gjson.Parse(textOf(h.value)).ForEach(func(_, metadata gjson.Result) bool {
			r.readResponse(metadata.Raw, true)
			return true
		})
	case c.orAnswer:
		mime, kind := r.text(roleMIME), r.kind()
		if (inBody || r.counts.Any()) && (kind == Call || c.found && kind == Unsaid) && (mime == "" || mime == "application/json" || c.found) {
			if text := textOf(h.value); !c.found || strings.HasPrefix(text, "{") && strings.Contains(text, "oken") {
				r.readAnswer(c, text, inBody && !r.counts.Any() && h.value.Type() != pcommon.ValueTypeStr)
			}
		}
	case c.response:
		r.readResponse(textOf(h.value), c.onlyOnKind == "")
	default:
		r.readUsageObject(h, inBody)
	}
}

func (r *Reader) addRaw(raw *merge.Stream, isProvidersOwn bool) {
	r.providersOwn = r.providersOwn || isProvidersOwn && raw.Has(merge.Input)
	r.raw.Combine(raw)
}

// servedFromCache reads LiteLLM's hidden_params. A hit has a cache key and costs nothing there.
func servedFromCache(hiddenParams string) bool {
	if hiddenParams == "" {
		return false
	}
	cost := gjson.Get(hiddenParams, "response_cost")
	return gjson.Get(hiddenParams, "cache_hit").Bool() ||
		cost.Type == gjson.Number && cost.Num == 0 && gjson.Get(hiddenParams, "cache_key").Str != ""
}
