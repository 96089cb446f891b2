// Package doubts says which calls have a cost that may be wrong, by how much, and what mends it.
package doubts

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// harmless are the notes that explain a cost without putting it in doubt.
const harmless = usage.RefusalUnbilled | usage.GatewayCache | usage.Correction | usage.MatchedByCounts | usage.NotCounted | usage.NotInference

// explanation is what a doubt means and what mends it. Its setting is a line for the cache_usage
// section, in which {match}, {provider}, {model} and {key} stand for those of a call.
type explanation struct{ meaning, fix, setting string }

const useTap = "Wrap the HTTP client with a tap (docs/taps.md), which records the provider's own usage."

// explanations has a row for each note, each split that is not exact, and each gap.
var explanations = map[string]explanation{
	"assumed": {
		"The TTL of the cache writes is not recorded, so they took the default or a rule's.",
		useTap + " Or, if the application always asks for 1h, say so.", "rules: [{match: {match}, ttl: 1h}]",
	},
	"apportioned": {"An agent's total of 1h writes was shared out among its calls. Their sum is exact.", useTap, ""},

	"unknown_model": {
		"The catalog lacks the model.", "Give its rates in dollars a million tokens, or an alias (docs/prices.md).",
		"prices: {models: [{provider: {provider}, id: {model}, rates: {input: RATE, output: RATE}}]}",
	},
	"no_model": {"The record names no model.", "Name the model.", "rules: [{match: {match}, model: MODEL}]"},
	"missing_rate": {
		"No rate is known for a bucket, a fee, the tier or the date.",
		"Compare the call with `cacheusage prices MODEL --tier TIER`, and add the rate (docs/prices.md).", "",
	},
	"invalid_usage": {"A count is negative, fractional, too large or not a number.", "Mend the emitter. `cacheusage explain` gives the cause.", ""},

	"unknown_usage_key": {
		"A token count was not understood, and is not in the cost.",
		"Say what it is: cache_read, cache_write, input or output, or ignore if it is part of another count.", "attributes: {cache_read: [{key}]}",
	},
	"cache_unreported":    {"A cache count is missing, so that input was priced as uncached.", useTap, ""},
	"partial_stream":      {"The closing usage of the reply, or the count of its input, is missing, so the cost may be too low.", "Read streams to their end. For a transcript, add the agent's logs.", ""},
	"bad_chunk":           {"A frame of the stream could not be read.", "Raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT in the application.", ""},
	"events_dropped":      {"The SDK dropped span events, and attributes filled the gaps.", "Raise OTEL_SPAN_EVENT_COUNT_LIMIT, or record only usage frames.", ""},
	"output_incomplete":   {"The output may lack the thinking, and then the cost is too low.", useTap + " For Gemini CLI, use its logs.", ""},
	"thoughts_assumed":    {"The total exceeds its parts, and the rest was priced as output.", useTap, ""},
	"compaction_uncached": {"Compaction input has no breakdown, and was priced as uncached.", useTap, ""},
	"advisor_omitted":     {"An advisor ran on a model that the record does not name, and is not in the cost.", useTap, ""},
	"tier_assumed":        {"Only the tier that was asked for is known.", useTap, ""},
	"refusal_assumed":     {"A refusal's category is not recorded, and it was taken as billed.", useTap, ""},
	"time_assumed":        {"The record has no time, so today's price was used.", "Have the emitter set timestamps.", ""},
	"rollup":              {"An agent's totals were priced as one, with no long-context tier.", "Instrument the model client too, so that each call has a span.", ""},
	"modality_assumed":    {"The counts name no modality, and were taken as the model's own: image or audio.", useTap, ""},
	"rate_assumed":        {"The rate depends on something that usage does not show, so the listed one was used.", "Compare with the bill, and give your own rate (docs/prices.md).", ""},
	"price_unconfirmed":   {"The rate is a promotion that may have ended.", "Use a newer catalog, or give your own rate (docs/prices.md).", ""},
	"input_assumed": {
		"Nothing shows whether the input includes the cache.", "Say whether it does.", "rules: [{match: {match}, input_includes_cache: TRUE_OR_FALSE}]",
	},
	"input_conflict": {
		"The input is too small to include the cache, as it should.", "Say that it leaves the cache out.",
		"rules: [{match: {match}, input_includes_cache: false}]",
	},
	"provider_assumed": {
		"The stated provider does not sell the model, so its maker's price was used.", "Name who bills these calls.",
		"rules: [{match: {match}, provider: {provider}}]",
	},
	"region_assumed": {"The price depends on the region, which is not recorded.", "Name the region, or global.", "rules: [{match: {match}, region: REGION}]"},

	string(history.CallsMissing): {
		"An agent used more tokens than its calls show, and the rest is not in the cost.", "Price before sampling, and give all the files of a trace.", "",
	},
	string(history.Compaction): {
		"A conversation was summarized, and a transcript may leave out the call that did it.", "Report on the agent's logs too, which have every call.", "",
	},
	string(history.NoUsage): {
		"A span says that a model or an agent ran in it, but has no token counts that were understood.",
		useTap + " Or, if the span has counts, name them.", "attributes: {input: [KEY], output: [KEY]}",
	},
}

// explain returns a doubt's explanation, with its setting filled in for one of its calls.
func explain(word string, call *history.Call) explanation {
	e := explanations[word]
	e.meaning, e.fix = cmp.Or(e.meaning, "The processor noted a doubt."), cmp.Or(e.fix, "See docs/troubleshooting.md.")
	match := "{scope: " + quoted(call.Scope) + "}"
	if call.Scope == "" {
		match = "{service.name: " + quoted(cmp.Or(call.Service, "SERVICE")) + "}"
	}
	key := "KEY"
	if word == "unknown_usage_key" && len(call.UnknownKeys) > 0 {
		key = quoted(call.UnknownKeys[0])
		e.meaning += " It is under " + strings.Join(call.UnknownKeys, ", ") + "."
	}
	e.setting = strings.NewReplacer("{match}", match, "{key}", key,
		"{provider}", quoted(cmp.Or(call.Cost.Provider, "PROVIDER")), "{model}", quoted(call.Cost.Model)).Replace(e.setting)
	return e
}

// quoted returns text as a string of the Collector's YAML, in which a dollar sign would start a variable.
func quoted(text string) string {
	out, _ := json.Marshal(strings.ReplaceAll(text, "$", "$$")) // a string always encodes
	return string(out)
}
