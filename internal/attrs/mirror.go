package attrs

import (
	"slices"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// field is the value that an attribute should have: a double, or else text.
type field struct {
	text   string
	amount float64
	isText bool
}

func (f field) set(v pcommon.Value) {
	if f.isText {
		v.SetStr(f.text)
	} else {
		v.SetDouble(f.amount)
	}
}

// is reports whether an attribute has the field's value.
func (f field) is(v pcommon.Value) bool {
	if f.isText {
		return v.Type() == pcommon.ValueTypeStr && v.Str() == f.text
	}
	return v.Type() == pcommon.ValueTypeDouble && v.Double() == f.amount
}

// put gives an attribute the field's value. Unless the one that is there is ours, it is kept as the original.
func (f field) put(m pcommon.Map, key string, ours bool) {
	if current, present := m.GetOrPutEmpty(key); !present {
		f.set(current)
	} else if !f.is(current) {
		f.set(replace(m, key, ours))
	}
}

// mirror writes the cost under the names that others read. Before is what an earlier pass showed them.
func (w *Writer) mirror(m pcommon.Map, now, before *view) {
	ours := before.hasCost()
	if w.backends != 0 || ours {
		w.writeBackends(m, *now, *before)
	}
	mirrored.put(m, now, ours)
}

var mirrored = target{key: MirrorKey, share: total}

// writeBackends serves the backends of this collector, and those that an earlier pass wrote for.
func (w *Writer) writeBackends(m pcommon.Map, now, before view) {
	written := writtenFor(m, before)
	served := w.backends | written
	// A cost does not show which MLflow it was written for. The current rule overcounts in neither.
	if w.backends&olderMLflow != 0 {
		served &^= mlflow
	} else if served&mlflow != 0 {
		served &^= olderMLflow
	}
	if written&olderMLflow != 0 {
		written |= mlflow
	}
	kept := now == before
	now.findParts()
	for one, b := range served.all {
		ours := written&one != 0
		for i := range b.targets {
			t := &b.targets[i]
			// A record that keeps its cost keeps what was written from it, which may have more detail.
			if !kept || !ours || !has(m, t.key) || t.outermost && now.duplicate {
				t.put(m, &now, ours)
			}
		}
		for _, steer := range b.hints {
			steer(m, now, before)
		}
	}
}

func has(m pcommon.Map, key string) bool {
	_, present := m.Get(key)
	return present
}

// writtenFor returns the backends whose attributes hold the total that an earlier pass put there.
func writtenFor(m pcommon.Map, before view) (set BackendSet) {
	if !before.hasCost() {
		return 0
	}
	for i := range backends {
		if targets := backends[i].targets; len(targets) > 0 && targets[0].holdsTotal(m, &before) && !hasOnlySome(m, targets[1:]) {
			set |= 1 << i
		}
	}
	return set
}

// hasOnlySome reports whether a record has some of a total's parts and lacks others. A pass writes all of
// them or none, so the total is then an emitter's own, which happens to be right.
func hasOnlySome(m pcommon.Map, parts []target) bool {
	return slices.ContainsFunc(parts, func(t target) bool { return has(m, t.key) }) &&
		slices.ContainsFunc(parts, func(t target) bool { return !has(m, t.key) })
}

// holdsTotal compares totals alone, since the pass that wrote them may have stored no bucket costs.
func (t *target) holdsTotal(m pcommon.Map, r *view) bool {
	current, present := m.Get(t.key)
	if !present || t.outermost && r.duplicate {
		return false
	}
	if len(t.members) > 0 {
		return strings.HasSuffix(current.Str(), t.object(r, t.members[len(t.members)-1:])[1:])
	}
	amount, _ := r.amount(total)
	return field{amount: amount}.is(current)
}

// put writes the target if it has a value, and otherwise gives the attribute back to the emitter.
func (t *target) put(m pcommon.Map, r *view, ours bool) {
	if t.outermost && r.duplicate {
		if has(m, t.key) {
			replace(m, t.key, ours)
			m.Remove(t.key)
		}
	} else if f, known := t.render(r); known {
		f.put(m, t.key, ours)
	} else if ours && has(m, t.key) {
		restore(m, t.key)
	}
}

// render returns the target's value for a record, if it has one.
func (t *target) render(r *view) (f field, known bool) {
	switch {
	case !r.hasCost():
		return field{}, false
	case len(t.members) > 0:
		return field{text: t.object(r, t.members), isText: true}, true
	}
	f.amount, known = r.amount(t.share)
	return f, known
}

// object returns the members as JSON. Their keys need no escapes.
func (t *target) object(r *view, members []figure) string {
	text := append(make([]byte, 0, 256), '{')
	listed := total
	if t.buckets && t.tokens {
		listed = r.seenAs(r.counted)
	} else if t.buckets {
		listed = r.seenAs(r.charged)
	}
	for i := range members {
		member := &members[i]
		if member.share&listed == 0 && member.share != total {
			continue
		}
		named := append(append(append(text, '"'), member.key...), '"', ':')
		if t.tokens {
			text = append(strconv.AppendInt(named, r.count(member.share), 10), ',')
		} else if amount, known := r.amount(member.share); known {
			text = append(appendAmount(named, amount), ',')
		}
	}
	text[len(text)-1] = '}'
	return string(text)
}
