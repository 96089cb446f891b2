package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// readCounts reads the token attributes into r.counts.
func (r *Reader) readCounts() {
	r.counts, r.ownWords, r.needsKnownModel, r.underPrefix = merge.Counts{}, false, false, usage.Identity{}
	var winners [merge.NumFields]uint16 // each one's order
	unlisted := false
	for i, h := range r.hits {
		k := h.key
		if k.role != roleCount {
			continue
		}
		if k.standing != listed && k.from&r.emitter.family == 0 {
			unlisted = true
			continue
		}
		n, present := attrs.Count(h.value)
		if k.fix && i < r.firstOfBody {
			stated := attrs.Stated{Key: k.name, Value: merge.Invalid, Field: k.field}
			if h.value.Type() == pcommon.ValueTypeInt {
				stated.Value = n
			}
			r.reading.Stated = append(r.reading.Stated, stated)
		}
		order := uint16(k.order)
		if n == 0 {
			order |= 1 << 15
		}
		if present && (winners[k.field] == 0 || order < winners[k.field]) {
			winners[k.field] = order
			r.counts.Set(k.field, n)
			r.ownWords = r.ownWords || k.isProvidersName
		}
		r.turn = r.turn || r.emitter.family == Codex && strings.HasPrefix(k.name, "codex.turn.")
	}
	if unlisted {
		r.readUnlistedCounts()
	}
	r.counts.RaiseWriteToSplit()
	if r.facts[roleCorrected] != 0 || r.text(roleSemantics) == "inclusive" {
		r.counts.Inclusion = merge.Includes
	}
}

// readUnlistedCounts fills in, from keys that are read by their words, what the listed ones lack.
func (r *Reader) readUnlistedCounts() {
	r.fillCounts(&r.counts, prefixed)
	if r.kind() == Tool {
		return
	}
	var others merge.Counts
	someKey := r.fillCounts(&others, named)
	isNamed := someKey != ""
	if r.emitter.family == 0 {
		someKey = cmp.Or(someKey, r.fillCounts(&others, loose))
	}
	own := &r.counts
	if own.Has(merge.Input) || own.Has(merge.Output) {
		// Counts that differ from the record's own are another call's, and so are the details beside them.
		if others.Get(merge.Input)+others.Get(merge.Output) == 0 || r.agrees(&others) {
			own.FillAbsent(&others)
		}
		return
	}
	if someKey == "" {
		// The steps before such a count could say anything, so the model must be named under the same ones.
		if someKey, isNamed = r.fillCounts(&others, nested), true; !r.findModelUnder(namespaceOf(someKey)) {
			return
		}
	}
	if others.Get(merge.Input)+others.Get(merge.Read) > 0 && others.Has(merge.Output) && r.mayBeCall(someKey, isNamed) {
		own.FillAbsent(&others)
		r.ownWords = true
	}
}

// namespaceOf returns a key up to its last dot, with the dot.
func namespaceOf(name string) string { return name[:strings.LastIndexByte(name, '.')+1] }

// findModelUnder looks for a model and a provider under an emitter's own prefix, and reports whether it found a model.
func (r *Reader) findModelUnder(prefix string) bool {
	if prefix == "" {
		return false
	}
	text := func(name string) string {
		if value, ok := r.attributes.Get(prefix + name); ok {
			return textOf(value)
		}
		return ""
	}
	metadata := text("metadata")
	r.underPrefix.Request = cmp.Or(text("model"), gjson.Get(metadata, "model").Str)
	r.underPrefix.Provider = cmp.Or(text("provider"), gjson.Get(metadata, "provider").Str)
	return r.underPrefix.Request != ""
}

// mayBeCall reports whether a record whose only usage is under an unlisted key can be a call, since an
// application's own record can have such keys too. With isNamed the key speaks of usage, and then a
// model that the catalog knows is enough.
func (r *Reader) mayBeCall(usageKey string, isNamed bool) bool {
	if firstStep := usageKey[:strings.IndexByte(usageKey, '.')+1]; !r.namesModel() && !r.findModelUnder(namespaceOf(usageKey)) {
		r.findModelUnder(firstStep)
	}
	switch {
	case r.facts[roleProvider] != 0, r.modelHasNamespace(), r.hasLLMKind():
		return true
	case r.namesModel() && (isNamed || r.facts[rolePlainProvider] != 0), r.underPrefix.Request != "":
		r.needsKnownModel = r.facts[rolePlainProvider] == 0 && r.underPrefix.Provider == ""
		return true
	}
	return false
}

// agrees reports whether counts from an unlisted key are surely those of the record's call:
// the input and the output that both state are the same, however each counts the cache and reasoning.
func (r *Reader) agrees(c *merge.Counts) bool {
	own := &r.counts
	same := func(field merge.Field, apart ...int64) bool {
		gap := own.Get(field) - c.Get(field)
		return own.Get(field) == 0 || c.Get(field) == 0 || gap == 0 || slices.Contains(apart, max(gap, -gap))
	}
	read, write := max(own.Get(merge.Read), c.Get(merge.Read)), max(own.Get(merge.Write), c.Get(merge.Write))
	const placeholder = 1 // the output of a stream's first frame, which some add
	return r.corroborates(c) && same(merge.Input, read, write, read+write) && same(merge.Output, placeholder, own.AllReasoning(), c.AllReasoning())
}

func (r *Reader) namesModel() bool { return r.facts[roleRequestModel]|r.facts[roleResponseModel] != 0 }

func (r *Reader) isKeyOf(fact role, name string) bool {
	return r.facts[fact] != 0 && r.hits[r.facts[fact]-1].key.name == name
}

func (r *Reader) modelHasNamespace() bool {
	return r.hasNamespace(roleRequestModel) || r.hasNamespace(roleResponseModel)
}

// hasNamespace reports whether a fact is under a key such as "gen_ai.request.model", and not a plain one such as "model".
func (r *Reader) hasNamespace(fact role) bool {
	return r.facts[fact] != 0 && strings.Contains(r.hits[r.facts[fact]-1].key.name, ".")
}

// fillCounts reads the counts of one standing where counts has none or 0, and returns the key of one.
func (r *Reader) fillCounts(counts *merge.Counts, s standing) (someKey string) {
	for _, h := range r.hits {
		k := h.key
		if k.from != 0 {
			k = k.byWords
		}
		if k == nil || k.role != roleCount || k.standing != s {
			continue
		}
		if n, present := attrs.Count(h.value); present && n >= 0 && counts.Get(k.field) == 0 && counts.Valid() {
			counts.Set(k.field, n)
			someKey = h.key.name
		}
	}
	return someKey
}

// findUnknownKeys names the positive counts that were not read, and do not just repeat one that was.
func (r *Reader) findUnknownKeys(out *Reading) {
	add := func(name string, n int64) {
		repeats := false
		for _, counts := range [...]*merge.Counts{&r.counts, &r.events.Counts} {
			input, output := counts.Get(merge.Input), counts.Get(merge.Output)
			repeats = repeats || n == input || n == output || n == input+output || n == counts.Get(merge.Total)
		}
		if n > 0 && !repeats && len(out.UnknownKeys) < merge.MaxUnknownKeys && !r.table.has(name) && !slices.Contains(out.UnknownKeys, name) {
			out.UnknownKeys, r.notes = append(out.UnknownKeys, name), r.notes|usage.UnknownUsageKey
		}
	}
	for _, h := range r.hits {
		if h.key.role == roleUnknown && (h.key.standing == prefixed || r.events.Any()) {
			n, _ := attrs.Count(h.value)
			add(h.key.name, n)
		}
	}
	for _, member := range slices.Concat(r.events.Unknown, r.unknown) {
		add(member.Key, member.Count)
	}
}
