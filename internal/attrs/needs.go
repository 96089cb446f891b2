package attrs

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// StatusKey is on every record that a pass has costed.
const StatusKey = statusKey

// CallIDKey holds a response id that would otherwise go with the events and content.
const CallIDKey = idKey

// Written reports whether a pass can write an attribute that is not a token count, and whether it
// is one of the amounts that backends read. Those are known for its own only while they are doubles.
func Written(key string) (written, amount bool) {
	if original, isOriginal := strings.CutPrefix(key, OriginalPrefix); isOriginal {
		_, amount = Written(original)
		return true, amount
	}
	for _, b := range backends {
		if i := slices.IndexFunc(b.targets, func(t target) bool { return t.key == key }); i >= 0 {
			return true, len(b.targets[i].members) == 0
		}
	}
	return key == MirrorKey || IsOfSubtree(key), key == MirrorKey
}

// IsOfSubtree reports whether an attribute holds a total of the calls below its span.
func IsOfSubtree(key string) bool { return strings.HasPrefix(key, subtreePrefix) }

// AmountKeys returns the stored attributes that can be added up over records with the same FactKeys.
// ReadSum then takes the sums as one record.
func AmountKeys() []string {
	return slices.Concat(tokenKeys[:], costKeys[:], []string{totalKey, savingsKey, maxKey, listKey, searchesKey})
}

// ChangesKind reports whether records that have one of the AmountKeys must be added up apart from those that lack it.
// A cost with parts has one for its output or its plain input.
func ChangesKind(key string) bool {
	return slices.Contains([]string{maxKey, listKey, costKeys[usage.Output], costKeys[usage.Uncached], costKeys[pricing.WebSearch], costKeys[pricing.Request]}, key)
}

// ReadSum reads attributes that have been added up. It adds the total if that was left out for being 0.
func ReadSum(m pcommon.Map, s *Stored) {
	if status, _ := m.GetOrPutEmpty(statusKey); usage.ParseStatus(status.Str()) != usage.Unpriced && !has(m, totalKey) {
		m.PutDouble(totalKey, 0)
	}
	Read(m, s)
}

// FactKeys returns the stored attributes that say what a record's amounts are for, and how sure they are.
func FactKeys() []string { return []string{statusKey, providerKey, modelKey, splitKey, notesKey} }
