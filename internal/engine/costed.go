package engine

import "github.com/cacheusage/cacheusage/internal/usage"

// passCosted gives OnCosted a record as an earlier pass left it, and reports whether one has.
func (b *Batch) passCosted(s *Source) bool {
	r := b.reader.ReadStored(&s.Record)
	if r == nil || r.Stored.Status == usage.NoStatus {
		return false
	}
	item := &b.costed
	item.Result, item.Outcome, item.Traits = r.Stored.Result, r.Stored.Outcome, r.Traits
	describe(item, s, r, &r.Stored.Handles)
	if describeCost(item); item.Key == 0 {
		item.Key = b.keyFromContent(s, r.Event, &item.Record)
	}
	if s.IsLog {
		item.Parent = s.Within
	}
	b.OnCosted(s, item)
	return true
}
