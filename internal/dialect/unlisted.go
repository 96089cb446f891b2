package dialect

import (
	"slices"
	"strings"

	"github.com/cacheusage/cacheusage/internal/merge"
)

// usagePrefixes start the keys whose counts are all usage, so one that is not understood is said.
var usagePrefixes = []string{"gen_ai.usage.", "llm.token_count.", "llm.usage.", "ai.usage.", "anthropic.usage."}

// mayBeUsage turns away, at a look, most of the keys that the table does not list.
func mayBeUsage(name string) bool { return startsLikeUsage(name) || tellingEnds.has(name) }

var (
	// usageEnds are the ends of tokens, count, usage, metrics, details, metadata, response, output, outputs and tier.
	usageEnds = []string{"kens", "ount", "sage", "rics", "ails", "data", "onse", "tput", "puts", "tier"}
	// modelEnds are those of ownFact's keys for a model. Six bytes of each are enough.
	modelEnds = []string{".model", "_model", "l_name", "l.name", "elName", "del_id", "del.id", "odelId"}

	bodyEnds, tellingEnds = newEnds(usageEnds), newEnds(slices.Concat(usageEnds, modelEnds))
)

// startsLikeUsage reports whether a key may be under one of the usagePrefixes.
func startsLikeUsage(name string) bool {
	const enough = 8
	if len(name) < enough {
		return false
	}
	switch name[:enough] {
	case "gen_ai.u", "llm.toke", "llm.usag", "ai.usage":
		return true
	case "anthropi":
		return strings.HasPrefix(name, "anthropic.u")
	}
	return false
}

// mayBeCount finds the counts that mayBeUsage misses because "tokens" is not their last word.
func mayBeCount(name string) bool { return strings.Contains(name, "oken") }

// maxLearned bounds the names whose meaning a reader remembers. When they reach it, it starts again.
const maxLearned = 1024

// remembered returns what a name means, and works that out only the first time. The name is at most
// merge.MaxKeyBytes long.
func remembered[Meaning any](known map[string]Meaning, name string, workOut func(string) Meaning) Meaning {
	meaning, found := known[name]
	if !found {
		if len(known) == maxLearned {
			clear(known)
		}
		name = strings.Clone(name)
		meaning = workOut(name)
		known[name] = meaning
	}
	return meaning
}

// learn returns what an unlisted key means, or nil.
func (r *Reader) learn(name string) *key {
	if len(name) > merge.MaxKeyBytes {
		return nil
	}
	return remembered(r.learned, name, func(name string) *key {
		k := keyByWords(name)
		if k != nil {
			k.name, k.order = name, r.table.size+1
		}
		return k
	})
}

// keyByWords works out what a key means from its words alone.
func keyByWords(name string) *key {
	if k := detailsByWords(name); k != nil {
		return k
	}
	for _, prefix := range usagePrefixes {
		if rest, under := strings.CutPrefix(name, prefix); under {
			return countByWords(rest, prefixed)
		}
	}
	if ownFact(name) == roleRequestModel {
		return &key{role: roleOwnModel}
	}
	words := merge.Words(name)
	if len(words) == 0 || isArgument(name) || slices.ContainsFunc(words, isNotOfOneCall) {
		return nil
	}
	steps := strings.Split(name, ".")
	last, isOfAModel := words[len(words)-1], slices.Contains([]string{"gen_ai", "llm", "ai", "openai", "anthropic"}, steps[0]) && len(steps) > 1
	switch tail := strings.Join(words[max(len(words)-2, 0):], " "); {
	case tail == "service tier" && isOfAModel && slices.Contains(words, "request"):
		return &key{role: roleRequestTier}
	case tail == "service tier" && isOfAModel:
		return &key{role: roleTier}
	case last == "usage" && steps[0] == "llm" && len(steps) == 3, tail == "usage metadata" && steps[0] == "llm" && len(steps) == 3:
		return &key{role: roleCarrier, carrier: providersField}
	case tail == "total usage":
		return nil
	case tail == "tokens output", tail == "token output", tail == "tokens response":
		// It is a count, although it ends as a response's key does.
	case last == "usage", last == "metrics", tail == "usage metadata", tail == "usage details":
		return &key{role: roleCarrier, carrier: foundUsage}
	case last == "response", last == "output", last == "outputs", tail == "response data", tail == "response metadata":
		if slices.Contains(words, "llm") {
			return &key{role: roleCarrier, carrier: foundModelsResponse}
		}
		return &key{role: roleCarrier, carrier: foundResponse}
	}
	if rest, under := strings.CutPrefix(name, "gen_ai.response."); under {
		return countByWords(rest, named)
	}
	if i := slices.IndexFunc(steps, func(step string) bool { return strings.HasSuffix(step, "usage") }); i >= 0 {
		return countByWords(strings.Join(steps[i+1:], "."), named)
	}
	// The first steps are the emitter's own names, unless they are words of the count.
	for i := range steps {
		s := nested
		if i <= 1 || steps[i-1] == "llm" {
			s = loose
		}
		if k := countByWords(strings.Join(steps[i:], "."), s); k != nil {
			return k
		}
	}
	return nil
}

// detailsByWords finds a member of a flattened usage object that is an object itself, as "usage.prompt_tokens_details" is.
func detailsByWords(name string) *key {
	namespace := namespaceOf(name)
	if member := name[len(namespace):]; strings.HasSuffix(namespace, "usage.") && strings.Contains(member, "oken") && strings.HasSuffix(member, "etails") {
		return &key{role: roleCarrier, carrier: &carrier{details: member, own: true, unsure: true, found: true}}
	}
	return nil
}

// isArgument reports whether a key is deep inside what a function was given, where any counts are an earlier call's.
func isArgument(name string) bool {
	return (strings.HasPrefix(name, "input.") || strings.HasPrefix(name, "inputs.")) && strings.Count(name, ".") > 1 &&
		merge.MeaningOf(merge.Words(name)).Sense == merge.Unknown // "input.tokens.cached" is all one count
}

// isNotOfOneCall reports whether a word shows that a key is about many calls, or about what a call may use.
func isNotOfOneCall(word string) bool {
	switch word {
	case "aggregated", "aggregate", "cumulative", "accumulated", "session", "conversation", "previous", "original", "messages",
		"hourly", "daily", "weekly", "monthly", "lifetime", "tenant", "account",
		"estimated", "estimate", "limit", "limits", "ratelimit", "quota", "budget", "remaining", "max":
		return true
	}
	return false
}

// standing is how surely a count's key is about the usage of the record's call.
type standing uint8

const (
	listed   standing = iota
	prefixed          // it is under a usage prefix
	named             // it is under a name of the emitter's own that has "usage" in it
	loose             // its words are those of a count, wherever it stands
	nested            // only its last steps have the words of a count
)

func countByWords(name string, s standing) *key {
	words := merge.Words(name)
	switch m := merge.MeaningOf(words); {
	case m.Field == merge.Total && s >= loose && !slices.Contains(words, "total"): // "tokens" alone is a total only among usage
	case !m.OfTokens && (s != prefixed || strings.HasSuffix(name, "hit")): // "cache_hit" is a flag
	case m.OfUncached:
		return &key{role: roleCount, field: merge.Uncached, standing: s}
	case m.Sense == merge.Counted && m.Field == merge.Thoughts:
		// An attribute's name does not show whether the emitter has added them to its output count.
		return &key{role: roleCount, field: merge.Reasoning, standing: s}
	case m.Sense == merge.Counted && m.Field != merge.ToolPrompt:
		return &key{role: roleCount, field: m.Field, standing: s}
	case m.Sense == merge.Unknown && s < loose:
		return &key{role: roleUnknown, standing: s}
	}
	return nil
}
