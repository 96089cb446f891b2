package dialect

import "go.opentelemetry.io/collector/pdata/pcommon"

// hit is an attribute that means something.
type hit struct {
	key   *key
	value pcommon.Value
}

// maxHits is far above the keys of any one dialect. It bounds a record that repeats a key.
const maxHits = 255

// meaning is what an attribute's name stands for.
type meaning struct {
	name string
	key  *key // nil if it means nothing
	// goesByType is set for a name that is a count only if its value is an int.
	goesByType, isInt bool
}

// scan adds the attributes that mean something to the hits. An emitter writes its keys in one order, so
// most are where the last record had them, and comparing with that one saves over a third of the time.
func (r *Reader) scan(attributes pcommon.Map) {
	hits, roles, place, known := r.hits, r.roles, 0, &r.table.known
	for name, value := range attributes.All() {
		if !known.passes(name) && !startsLikeUsage(name) && value.Type() != pcommon.ValueTypeInt {
			continue // as meaningOf would find, in several times as long
		}
		m := &r.recent[place%len(r.recent)]
		if place++; m.name != name || m.goesByType && m.isInt != (value.Type() == pcommon.ValueTypeInt) {
			*m = r.meaningOf(name, value)
		}
		for k := m.key; k != nil; k = k.sameName {
			isListed := k.order <= r.table.size // the others leave half of the room to these
			if k.role != roleIgnored && len(hits) < maxHits && (isListed || len(hits) < maxHits/2) {
				hits, roles = append(hits, hit{k, value}), roles|1<<k.role
			}
		}
	}
	r.hits, r.roles = hits, roles
}

func (r *Reader) meaningOf(name string, value pcommon.Value) meaning {
	m := meaning{name: name, isInt: value.Type() == pcommon.ValueTypeInt}
	if name != "" {
		m.key = r.table.find(name)
	}
	if m.key != nil {
		return m
	}
	if m.goesByType = !mayBeUsage(name); !m.goesByType || m.isInt && mayBeCount(name) {
		m.key = r.learn(name)
	}
	return m
}
