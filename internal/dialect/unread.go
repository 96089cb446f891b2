package dialect

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// This file is the safety net. It searches all of a record that gave no usage for a call's counts.
// What it finds sets no cost, since nothing shows whose counts they are, and a model may have written them.

// signsOfAModel are the roles of which a record needs one to be searched.
const signsOfAModel = 1<<roleProvider | 1<<roleRequestModel | 1<<roleResponseModel | 1<<roleOwnModel | 1<<roleKind |
	1<<roleCount | 1<<roleCarrier | 1<<roleInEvent

// sighting is what has been seen of a call's counts: a key that holds each, or "".
type sighting struct{ input, output string }

func (s *sighting) add(side side, key string) {
	if side == ofInput && s.input == "" {
		s.input = key
	} else if side == ofOutput && s.output == "" {
		s.output = key
	}
}

func (s *sighting) isWhole() bool { return s.input != "" && s.output != "" }

// noteUnread reports whether a record that gave no usage has a call's counts all the same, and names their keys.
func (r *Reader) noteUnread(record *Record) bool {
	if r.hasNoCallOfItsOwn() || !r.isAboutAModel(record) {
		return false
	}
	var seen sighting
	r.search(record.Attributes, &seen)
	if r.firstOfBody < len(r.hits) {
		r.search(r.body, &seen)
	}
	for i := range record.NumEvents {
		if event := record.Events.At(i); !isRequest(event.Name()) {
			r.search(event.Attributes(), &seen)
		}
	}
	// A total is understood, but has no price without its parts.
	hasTotal := r.roles&(1<<roleCount) != 0 && r.counts.Get(merge.Total) > 0
	if !seen.isWhole() && !hasTotal || failed(record) {
		return false
	}
	// A record that the quick test passes over is read only if it follows a call, which must make no difference.
	if record.NumEvents == 0 && !record.HasBody && !r.table.MayMatter(record.Attributes) {
		return false
	}
	if !r.mayHaveUsage() {
		r.readUsage(record) // it finds none, and so clears what the last record left
	}
	r.events = merge.Stream{}
	if seen.isWhole() {
		// The keys are logged, and those of a body may be anyone's words.
		r.reading.UnknownKeys = slices.DeleteFunc(slices.Compact([]string{seen.input, seen.output}), func(key string) bool { return !isName(key) })
		r.notes |= usage.UnknownUsageKey
	}
	return true
}

// hasNoCallOfItsOwn reports whether any counts that were not read are another record's, or are not billed.
// A coding agent's calls are all in the table. Steps and agents repeat what their calls returned, and so does
// a Mastra step, whose counts are on its parent if not on itself.
func (r *Reader) hasNoCallOfItsOwn() bool {
	kind := r.text(roleKind)
	return r.emitter.family != 0 || r.kind() > Call || kind == "model_step" || runsNoModel(kind) || r.isSet(roleCacheHit)
}

// runsNoModel reports whether a kind of span only handles prompts, documents or the responses of other calls.
func runsNoModel(kind string) bool {
	kind = strings.ToLower(usage.Clip(kind, merge.MaxKeyBytes))
	return slices.ContainsFunc([]string{"retriev", "evaluat", "guardrail", "token"}, func(part string) bool { return strings.Contains(kind, part) })
}

// isAboutAModel reports whether a record has a key that only LLM telemetry has, or names a well-known model or its maker.
func (r *Reader) isAboutAModel(record *Record) bool {
	if r.facts[roleProvider] != 0 || r.modelHasNamespace() || r.hasLLMKind() ||
		isWellKnown(r.text(roleRequestModel)) || isWellKnown(r.text(roleOwnModel)) || isWellKnown(r.text(rolePlainProvider)) ||
		slices.ContainsFunc(r.hits, func(h hit) bool { return h.key.carrier != nil && h.key.carrier.ofModel }) {
		return true
	}
	if r.roles&(1<<roleCount|1<<roleInEvent) == 0 {
		return false
	}
	// Beside counts of tokens, the name may stand anywhere.
	found := isWellKnown(r.name) || hasWellKnown(record.Attributes)
	for i := range record.NumEvents {
		found = found || hasWellKnown(record.Events.At(i).Attributes())
	}
	return found
}

func hasWellKnown(values pcommon.Map) bool {
	for _, value := range values.All() {
		if isWellKnown(value.Str()) {
			return true
		}
	}
	return false
}

// wellKnown are parts of the names of the commonest models and their makers.
var wellKnown = []string{"gpt", "claude", "gemini", "llama", "mistral", "deepseek", "qwen", "grok", "kimi", "openai", "anthropic", "bedrock"}

func isWellKnown(name string) bool {
	if name == "" || len(name) > usage.MaxIDBytes {
		return false
	}
	name = strings.ReplaceAll(strings.ToLower(name), "ngrok", "") // a tunnel, and no model
	return slices.ContainsFunc(wellKnown, func(part string) bool { return strings.Contains(name, part) })
}

// search looks for counts in each value, and for an input and an output together inside each text, map or list.
func (r *Reader) search(values pcommon.Map, seen *sighting) {
	for name, value := range values.All() {
		if n, _ := attrs.Count(value); n > 0 {
			if side := r.sideOf(name); side != ofNeither && !r.table.ignores(name) && !isArgument(name) {
				seen.add(side, name)
			}
		} else if text := contentOf(value); !seen.isWhole() && speaksOfUsage(text) && !isRequest(name) && !r.table.ignores(name) && r.hasCounts(text) {
			*seen = sighting{name, name}
		}
	}
}

// contentOf is textOf, without the work of printing a number or a flag.
func contentOf(value pcommon.Value) string {
	if t := value.Type(); t == pcommon.ValueTypeInt || t == pcommon.ValueTypeDouble || t == pcommon.ValueTypeBool {
		return ""
	}
	return textOf(value)
}

func speaksOfUsage(text string) bool {
	return strings.Contains(text, "oken") || strings.Contains(text, "usage") || strings.Contains(text, "Usage")
}

// isRequest reports whether a key or an event holds what went into a call or came from a tool. Any counts there are other calls'.
func isRequest(name string) bool {
	return len(name) > merge.MaxKeyBytes || slices.ContainsFunc(merge.Words(name), func(word string) bool {
		return slices.Contains([]string{"input", "inputs", "prompt", "prompts", "request", "args", "arguments", "history", "messages", "user", "system", "tool",
			"db", "documents"}, word)
	})
}

// hasCounts reports whether a text has an input and an output count, as JSON, a printed object or a line of a log has them.
func (r *Reader) hasCounts(text string) bool {
	if strings.HasPrefix(strings.TrimLeft(text, `{"' `), "messages") {
		return false // a conversation, whose earlier answers keep their counts
	}
	var seen sighting
	for name := range namesOfNumbers(text) {
		if seen.add(r.sideOf(name), name); seen.isWhole() {
			return true
		}
	}
	return false
}

// side says which of a call's two main counts a name stands for.
type side uint8

const (
	ofNeither side = iota
	ofInput
	ofOutput
)

func (r *Reader) sideOf(name string) side {
	if len(name) > merge.MaxKeyBytes || !speaksOfUsage(name) {
		return ofNeither
	}
	return remembered(r.sides, name, sideByWords)
}

// sideByWords goes by the longest end of a name that has the words of a count.
func sideByWords(name string) side {
	words := merge.Words(name)
	if slices.ContainsFunc(words, isNotOfOneCall) {
		return ofNeither
	}
	if last := merge.Words(name[len(namespaceOf(name)):]); len(last) > 1 {
		words = last // the steps before it are the emitter's own
	}
	for i := range words {
		switch m := merge.MeaningOf(words[i:]); {
		case m.Sense == merge.Unknown:
		case m.Sense == merge.Counted && m.Field == merge.Output:
			return ofOutput
		case m.Sense == merge.Counted && m.Field == merge.Input, m.OfUncached:
			return ofInput
		default:
			return ofNeither
		}
	}
	return ofNeither
}
