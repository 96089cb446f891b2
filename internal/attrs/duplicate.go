package attrs

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

func (w *Writer) writeDuplicate(t *Target, item *once.Item, before view) {
	out := sparse{t.Attributes}
	out.PutStr(statusKey, item.Status.String())
	w.mirror(out.Map, new(viewOf(&item.Outcome, &item.Cost)), &before)
	out.key(duplicateOfKey, item.Counterpart)
	addNotes(out, item.DuplicateNotes)
	if item.Correction == nil {
		return
	}
	d := &item.Correction.Difference
	out.str(providerKey, d.Provider)
	out.str(modelKey, d.Model)
	for b, n := range &d.Tokens {
		out.count(tokenKeys[b], n)
	}
	amounts := pricing.Cost{Total: d.Total, Items: d.Items, Savings: d.Savings, List: d.List, HasList: d.HasList}
	addCost(out, &amounts, w.breakdown && d.Itemized())
	if item.Correction.HasCall {
		out.PutStr(correctedKey, w.encodeCall(&item.Result))
		addHandles(out, &t.Handles)
	}
}

// encodeCall returns the attributes that a call would have on a priced record, as a JSON object
// whose keys lack the prefix.
func (w *Writer) encodeCall(r *pricing.Result) string {
	w.scratch.RemoveIf(func(string, pcommon.Value) bool { return true })
	addCall(sparse{w.scratch}, r)
	addCost(sparse{w.scratch}, &r.Cost, w.breakdown)
	addNotes(sparse{w.scratch}, r.Cost.Notes)
	object := append(make([]byte, 0, 1024), '{')
	for key, v := range w.scratch.All() {
		object = append(append(append(object, '"'), key[len(prefix):]...), `":`...)
		switch v.Type() {
		case pcommon.ValueTypeStr:
			object = gjson.AppendJSONString(object, v.Str())
		case pcommon.ValueTypeInt:
			object = strconv.AppendInt(object, v.Int(), 10)
		case pcommon.ValueTypeDouble:
			object = appendAmount(object, v.Double())
		default:
			object = append(object, v.AsString()...)
		}
		object = append(object, ',')
	}
	object[len(object)-1] = '}'
	return string(object)
}

// readDuplicate moves the notes and amounts that were read from a duplicate to its outcome, and reads
// the call that a correction has with it. It reports whether that call can be used.
func (s *Stored) readDuplicate(m pcommon.Map, correctedCall string) (sound bool) {
	if s.DuplicateNotes = s.Cost.Notes; s.Cost.Notes.Has(usage.Correction) && s.Cost.Priced {
		s.Correction = &once.Correction{Difference: s.Cost}
		s.Correction.Difference.Notes = 0
		if shown, has := m.Get(MirrorKey); has {
			amount, _ := Amount(shown)
			s.Correction.ForBackends = max(amount, 0)
		}
	}
	s.Result, s.HasCounts = pricing.Result{}, false
	// What is cut short by a limit on the length of attributes must not pass for a cheaper call.
	if s.Correction == nil || !strings.HasSuffix(correctedCall, "}") || !gjson.Valid(correctedCall) {
		return false
	}
	sound = true
	gjson.Parse(correctedCall).ForEach(func(key, value gjson.Result) bool {
		if name := prefix + key.Str; name != statusKey {
			sound = s.read(name, pcommon.NewValueStr(value.String())) && sound
		}
		return true
	})
	dropUnrealAmounts(&s.Cost)
	s.Correction.HasCall = sound && s.Cost.Priced
	return s.Correction.HasCall
}
