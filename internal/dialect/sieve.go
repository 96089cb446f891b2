package dialect

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
)

// MayMatter is false for most attributes that have no usage and name no kind of span.
// It is quicker than reading them.
func (t *Table) MayMatter(attributes pcommon.Map) bool {
	for name := range attributes.All() {
		if t.counted.passes(name) && t.isCounted(name) || tellingEnds.has(name) {
			return true
		}
	}
	return false
}

// isCounted checks a name that the sieve has let through, so that a key which only starts like
// a listed one and has its length does not make every span of its kind be read.
func (t *Table) isCounted(name string) bool {
	for k := t.find(name); k != nil; k = k.sameName {
		if k.isCounted() {
			return true
		}
	}
	return name[0] == 'g' || name[0] == 'l' || startsLikeUsage(name) // any key under gen_ai or llm may be read by its words
}

func (k *key) isCounted() bool {
	switch k.role {
	case roleKind, roleRequestModel, roleResponseModel, roleProvider:
		return true
	default:
		return k.role >= roleCount && k.role != roleIgnored
	}
}

// sieve has, for each first byte, a bit for the length modulo 64 of each key that starts with it.
// It turns away most other keys after one look at them.
type sieve [256]uint64

func (s *sieve) add(name string) { s[name[0]] |= 1 << (len(name) & 63) }

func (s *sieve) passes(name string) bool { return name != "" && s[name[0]]>>(len(name)&63)&1 != 0 }
