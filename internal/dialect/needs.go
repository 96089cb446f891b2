package dialect

import (
	"slices"
	"strings"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
)

// Need says what reading a record takes from an attribute, so that a store can send no more.
// It is 0 for an attribute that is never looked at.
type Need uint8

// The parts of a need.
const (
	Wanted     Need = 1 << iota
	Numeric         // it is a count or an amount, also where a store has made text of it
	ShowsUsage      // a record with none of these has no usage
	ShowsKind       // it can show that a model or an agent ran, even if the record has no usage
	NamesCall       // it is the id of a response or a request
	// InContent is set for a request or a response, of which only the counts and settings are read.
	InContent
)

// Has reports whether the need has any of these parts.
func (n Need) Has(parts Need) bool { return n&parts != 0 }

// NeedOf returns the need for an attribute of a span or a log record.
func (t *Table) NeedOf(name string) (need Need) {
	if name == "" {
		return 0
	}
	for k := t.find(name); k != nil; k = k.sameName {
		need |= k.need()
	}
	if !t.has(name) && len(name) <= merge.MaxKeyBytes && (mayBeUsage(name) || mayBeCount(name)) {
		if k := keyByWords(name); k != nil {
			need = k.need()
		}
	}
	// Some keys are looked up by name: by findOwnIdentity, readSiblings and failed.
	switch steps := strings.Split(name, "."); {
	case len(steps) > 1 && ownFact(name) == roleMetadata:
		need |= Wanted | InContent
	case ownFact(name) == roleRequestModel, ownFact(name) == roleProvider, name == errorKey, slices.Contains(keysOfOneResponse, name),
		len(steps) == 3 && steps[0] == "llm" && slices.Contains([]string{"modelVersion", "id", "responseId", "service_tier"}, steps[2]):
		need |= Wanted
	}
	if name == attrs.CallIDKey {
		need |= NamesCall
	}
	return need
}

func (k *key) need() Need {
	switch k.role {
	case roleIgnored:
		return 0
	case roleCount, roleUnknown:
		return Wanted | Numeric | ShowsUsage
	case roleStored:
		return Wanted | ShowsUsage
	case roleKind:
		return Wanted | ShowsKind
	case roleResponseID, roleRequestID:
		return Wanted | NamesCall
	case roleRequest, roleParameters, roleMetadata, roleHiddenParams:
		return Wanted | InContent
	case roleCarrier:
		if k.carrier.orAnswer && !k.carrier.found { // it is read only beside counts
			return Wanted | InContent
		} else if k.carrier.response {
			return Wanted | InContent | ShowsUsage
		}
		return Wanted | ShowsUsage
	default:
		return Wanted
	}
}

// FailureEvent is the name of the event that shows that a span failed.
const FailureEvent = "exception"

// NeedOfEvent returns the need for an attribute of a span's event.
func (t *Table) NeedOfEvent(name string) Need {
	if slices.Contains(t.chunks, name) {
		return Wanted | InContent | ShowsUsage
	}
	if _, isCount := NewReader(t).flatKey(name); isCount {
		return Wanted | Numeric | ShowsUsage
	}
	switch need := t.NeedOf(name); { // by noteUnread
	case need.Has(Numeric) && need.Has(ShowsUsage):
		return need
	case ownFact(name) == roleRequestModel:
		return Wanted
	}
	if slices.Contains([]string{"gen_ai.response.id", "service_tier", "speed", "inference_geo", "type"}, name) {
		return Wanted // by readFlat
	}
	return 0
}
