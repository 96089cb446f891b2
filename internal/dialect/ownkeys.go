package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
)

// readUnlistedCounts fills in, from keys that are read by their words, what the listed ones lack.
func (r *Reader) readUnlistedCounts() {
	own := &r.counts
	r.fillCounts(own, prefixed)
	if r.standings == 1<<prefixed || r.kind() == Tool {
		return
	}
	var others merge.Counts
	someKey := r.fillCounts(&others, named)
	isNamed := someKey != ""
	if r.emitter.family == 0 {
		someKey = cmp.Or(someKey, r.fillCounts(&others, loose))
	}
	if own.Has(merge.Input) || own.Has(merge.Output) {
		// Counts that differ from the record's own are another call's, and so are the details beside them.
		if others.Get(merge.Input)+others.Get(merge.Output) == 0 || r.agrees(&others) {
			own.FillAbsent(&others)
		}
		return
	}
	if someKey == "" {
		// The steps before such a count could say anything, so more must show that it is a call's.
		someKey, isNamed = r.fillCounts(&others, nested), true
		if isCall := r.kind() == Call && r.hasLLMKind(); !isCall && !r.findOwnIdentity(someKey) {
			return
		}
	}
	isNamed = isNamed || others.Has(merge.Read) && r.isOfOneResponse() // only a model has a cache of tokens
	if others.Get(merge.Input)+others.Get(merge.Uncached)+others.Get(merge.Read) > 0 && others.Has(merge.Output) && r.mayBeCall(someKey, isNamed) {
		own.FillAbsent(&others)
		r.ownWords = true
	}
}

// keysOfOneResponse are plain names that a call has, and a report or a row of a usage table seldom does.
var keysOfOneResponse = []string{"response_id", "stop_reason", "finish_reason"}

func (r *Reader) isOfOneResponse() bool {
	return slices.ContainsFunc(keysOfOneResponse, func(name string) bool {
		_, has := r.record.Attributes.Get(name)
		return has
	})
}

// fillCounts reads the counts of one standing where counts has none or 0, and returns the key of one.
func (r *Reader) fillCounts(counts *merge.Counts, s standing) (someKey string) {
	if r.standings&(1<<s) == 0 {
		return ""
	}
	uncached := int64(merge.Invalid)
	for _, h := range r.hits {
		k := h.key
		if k.from != 0 {
			k = k.byWords
		}
		if k == nil || k.role != roleCount || k.standing != s {
			continue
		}
		switch n, present := attrs.Count(h.value); {
		case !present || n < 0 || counts.Get(k.field) != 0 || !counts.Valid():
		case k.field == merge.Uncached:
			uncached = n
		default:
			counts.Set(k.field, n)
			someKey = h.key.name
		}
	}
	// Some leave the writes in their uncached count, so it only stands in for an input count.
	if uncached >= 0 && !counts.Has(merge.Input) && !r.counts.Has(merge.Input) {
		counts.Set(merge.Uncached, uncached)
	}
	return someKey
}

// mayBeCall reports whether a record whose only usage is under an unlisted key can be a call, since an
// application's own record can have such keys too. With isNamed the key speaks of usage, and then a
// model that the catalog knows is enough.
func (r *Reader) mayBeCall(usageKey string, isNamed bool) bool {
	switch hasOwnModel := !r.namesModel() && r.findOwnIdentity(usageKey); {
	case r.facts[roleProvider] != 0, r.modelHasNamespace(), r.hasLLMKind():
		return true
	case r.namesModel() && (isNamed || r.facts[rolePlainProvider] != 0), hasOwnModel:
		r.needsKnownModel = r.facts[rolePlainProvider] == 0 && r.underPrefix.Provider == ""
		return true
	}
	return false
}

// findOwnIdentity looks for a model and a provider among the keys that have the first step of a usage key,
// and reports whether it found a model. Of several, the one that is nearest to that key wins.
func (r *Reader) findOwnIdentity(usageKey string) bool {
	prefix := usageKey[:strings.IndexAny(usageKey, ".[")+1]
	if prefix == "" || r.underPrefix.Request != "" {
		return prefix != ""
	}
	var texts [roleCount]string
	var distances [roleCount]int
	for name, value := range r.record.Attributes.All() {
		if fact := ownFact(name); fact != roleIgnored && strings.HasPrefix(name, prefix) {
			if distance := stepsApart(name, usageKey); texts[fact] == "" || distance < distances[fact] {
				texts[fact], distances[fact] = textOf(value), distance
			}
		}
	}
	r.underPrefix.Request, r.underPrefix.Provider = texts[roleRequestModel], texts[roleProvider]
	if metadata := texts[roleMetadata]; metadata != "" {
		r.underPrefix.Request = cmp.Or(r.underPrefix.Request, gjson.Get(metadata, "model").Str)
		r.underPrefix.Provider = cmp.Or(r.underPrefix.Provider, gjson.Get(metadata, "provider").Str)
	}
	return r.underPrefix.Request != ""
}

// ownFact returns the fact that a key under an emitter's own prefix holds, by its end, or roleIgnored.
func ownFact(name string) role {
	switch last := name[len(namespaceOf(name)):]; last {
	case "model", "model_name", "modelName", "model_id", "modelId", "request_model", "response_model":
		return roleRequestModel
	case "name", "id":
		if strings.HasSuffix(namespaceOf(name), ".model.") {
			return roleRequestModel
		}
	case "provider", "model_provider":
		return roleProvider
	case "metadata":
		return roleMetadata
	}
	return roleIgnored
}

// namespaceOf returns a key up to its last dot, with the dot.
func namespaceOf(name string) string { return name[:strings.LastIndexByte(name, '.')+1] }

// stepsApart counts the steps from one key's namespace up to what the two share, and down to the other's.
func stepsApart(a, b string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return strings.Count(a[shared:], ".") + strings.Count(b[shared:], ".")
}
