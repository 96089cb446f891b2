package engine

import (
	"cmp"
	"strings"
	"time"

	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// storableID returns a response id that is worth keeping, apart from the content that it came in.
func storableID(id string) string {
	if len(id) < once.MinIDLength || len(id) > usage.MaxIDBytes {
		return ""
	}
	return strings.Clone(usage.Clip(id, usage.MaxIDBytes))
}

// describe fills in what counting once needs to know of an item besides its cost. Its key may still be 0.
func describe(item *once.Item, s *Source, r *dialect.Reading, handles *attrs.Handles) {
	item.Span, item.DuplicateOf = s.Span(r.Kind), item.Counterpart
	item.IDs[0], item.IDs[1] = once.NewID(cmp.Or(r.ResponseID, handles.ID)), once.NewID(r.RequestID)
	item.End, item.Length = max(s.End, s.Start), once.TicksOf(time.Duration(s.End-s.Start))
	item.Scope, item.Process = s.origin()
	item.Traits |= once.TraitsIf(s.IsLog, once.Log) | once.TraitsIf(item.Call.GatewayCache, once.Free)
	item.Key = cmp.Or(item.Key, handles.Record)
}

// describeCost fills in the rest, once the item has its cost.
func describeCost(item *once.Item) {
	item.Traits |= once.TraitsIf(item.Cost.Notes.Has(usage.Rollup), once.Agent) |
		once.TraitsIf(item.Cost.Notes.Has(usage.PartialStream), once.InexactOutput)
	item.DescribeCall()
}

// keyFromContent names a record that has no span id, by what is the same each time it is delivered.
func (b *Batch) keyFromContent(s *Source, event string, r *once.Record) once.Key {
	key := once.Combine(once.TextKey(event), once.Key(r.Scope), once.TextKey(s.Service()), once.Key(s.Start),
		once.Key(r.Counts.Prompt)<<32|once.Key(r.Counts.Output))
	if r.IDs[0].Links() || r.IDs[1].Links() {
		key = once.Combine(key, once.Key(r.IDs[0]), once.Key(r.IDs[1]))
	} else {
		// One prompt that is sent to several models, or from several processes, starts in one instant.
		key = once.Combine(key, s.Trace, s.Within, once.Key(r.Model), once.Key(r.Counts.Read), once.Key(r.Process), once.TextKey(s.Conversation()))
	}
	// Two that look alike in one message are two records.
	if b.alike == nil {
		b.alike = map[once.Key]once.Key{}
	}
	b.alike[key]++
	return key + b.alike[key]
}
