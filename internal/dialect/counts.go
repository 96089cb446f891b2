package dialect

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// readCounts reads the token attributes into r.counts.
func (r *Reader) readCounts() {
	r.counts = merge.Counts{}
	r.ownWords, r.needsKnownModel, r.underPrefix = false, false, usage.Identity{}
	var winners [merge.NumFields]uint16 // each one's order
	r.standings = 0
	for i, h := range r.hits {
		k := h.key
		if k.role != roleCount {
			continue
		}
		if k.standing != listed && k.from&r.emitter.family == 0 {
			r.standings |= 1 << k.standing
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
	if r.standings != 0 {
		r.readUnlistedCounts()
	}
	r.counts.RaiseWriteToSplit()
	if r.facts[roleCorrected] != 0 || r.text(roleSemantics) == "inclusive" {
		r.counts.Inclusion = merge.Includes
	}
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

// findUnknownKeys names the positive counts that were not read, and do not just repeat one that was.
func (r *Reader) findUnknownKeys(out *Reading) {
	add := func(name string, n int64) {
		repeats := false
		for _, counts := range [...]*merge.Counts{&r.counts, &r.events.Counts} {
			input, output := counts.Get(merge.Input), counts.Get(merge.Output)
			repeats = repeats || n == input || n == output || n == input+output || n == counts.Get(merge.Total) || n == counts.AllReasoning()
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
