package once

// Links finds the ways in which the records of a set can bear on one another, so that a set which is too
// large to decide at once can be taken apart. The zero value has seen no record.
type Links struct {
	scope                                     uint32
	seen, traces, ids, earlier, severalScopes bool
}

// Link gives a record's keys for one way of bearing on others. Zero is no key.
type Link func(*Record) [2]Key

// See takes note of one record of the set.
func (l *Links) See(r *Record) {
	l.traces = l.traces || r.Trace != 0
	l.ids = l.ids || r.IDs[0].Links() || r.IDs[1].Links()
	l.earlier = l.earlier || r.DuplicateOf != 0
	l.severalScopes = l.severalScopes || l.seen && r.Scope != l.scope
	l.scope, l.seen = r.Scope, true
}

// All returns the links that the set can have. Records that no chain of shared keys connects get the same
// verdicts whether they are decided together or apart, so each step of Decide has its link here.
func (l *Links) All() (links []Link) {
	if l.traces {
		links = append(links, func(r *Record) [2]Key { return [2]Key{Key(r.Trace)} })
	}
	if l.ids {
		links = append(links, (*Record).IDKeys)
	}
	if l.earlier {
		links = append(links, (*Record).CounterpartKeys)
	}
	if l.severalScopes {
		links = append(links, asTwins(0), asTwins(1))
	}
	return links
}

// IDKeys returns those of the ids that can link a record to its copies.
func (r *Record) IDKeys() (keys [2]Key) {
	for i, id := range r.IDs {
		if id.Links() {
			keys[i] = Key(id)
		}
	}
	return keys
}

// CounterpartKeys returns the keys that link an earlier pass's duplicate to the record that it names.
func (r *Record) CounterpartKeys() [2]Key { return [2]Key{r.Key, r.DuplicateOf} }

// asTwins links by one of a record's TwinKeys. Twins end in one window of time, or in two that touch.
func asTwins(which int) Link {
	return func(r *Record) [2]Key {
		key, window := r.TwinKey(which), Key(r.End/TwinWindow)
		if key == 0 {
			return [2]Key{}
		}
		return [2]Key{key + window, key + window + 1}
	}
}
