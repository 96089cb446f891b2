package dialect

import (
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// readEvents merges a span's usage events in their recorded order.
func (r *Reader) readEvents(events ptrace.SpanEventSlice) {
	for i := range events.Len() {
		attributes, flat := events.At(i).Attributes(), false
		for name, value := range attributes.All() {
			if slices.Contains(r.table.chunks, name) {
				r.readChunk(name, value)
				flat = false
				break
			}
			_, isCount := r.flatKey(name)
			flat = flat || isCount
		}
		if flat {
			r.readFlat(events.At(i).Name(), attributes)
		}
	}
}

func (r *Reader) readChunk(name string, value pcommon.Value) {
	if _, err := r.events.AddChunk(textOf(value), &r.frame); err != nil {
		r.notes |= usage.BadChunk
		r.unreadable = r.unreadable || name == ChunkKey
	}
}

// readFlat reads an event that has its counts as attributes.
func (r *Reader) readFlat(event string, attributes pcommon.Map) {
	f := &r.frame
	*f = merge.Frame{Opening: event == "message_start", Bare: event != "message_delta"}
	for name, value := range attributes.All() {
		if k, isCount := r.flatKey(name); isCount {
			if n, present := attrs.Count(value); present {
				f.Set(k.field, n)
				f.Prove(k.says)
			}
			continue
		}
		switch name {
		case "gen_ai.response.model", "model":
			f.Model = value.Str()
		case "gen_ai.response.id":
			f.ID = value.Str()
		case "service_tier":
			f.Tier = value.Str()
		case "speed":
			f.Speed = value.Str()
		case "inference_geo":
			f.Region = value.Str()
		case "type":
			f.Opening, f.Bare = value.Str() == "message_start", false
		}
	}
	if !f.Valid() {
		r.notes |= usage.BadChunk
		return
	}
	r.events.Add(f)
}

// flatKey returns the count that an event's attribute holds, if any.
func (r *Reader) flatKey(name string) (flatKey, bool) {
	flat, isCount := r.table.flat[name]
	if !isCount && mayBeUsage(name) && !r.table.has(name) {
		k := r.learn(name)
		if k != nil && k.role == roleCount && k.standing == prefixed && k.field != merge.Uncached {
			return flatKey{field: k.field}, true
		}
		if k != nil && (k.role == roleCount || k.role == roleOwnModel) {
			r.roles |= 1 << roleInEvent
		}
	}
	return flat, isCount
}
