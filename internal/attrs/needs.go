package attrs

import (
	"slices"
	"strings"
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
	return key == MirrorKey || strings.HasPrefix(key, subtreePrefix), key == MirrorKey
}
