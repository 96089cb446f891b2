package engine

import (
	"github.com/cacheusage/cacheusage/internal/once"
	"github.com/cacheusage/cacheusage/internal/pricing"
)

// runLen is how many items go through one stage before the next stage takes them. Reading and pricing
// take a seventh less time in two short loops than in one long one.
const runLen = 64

// toPrice is what pricing needs of an item that has been read.
type toPrice struct {
	listing   *pricing.Listing
	totalOnly bool
}

// priceRun prices the items that have been read since it last did.
func (b *Batch) priceRun() {
	items := b.Items[len(b.Items)-len(b.run):]
	for i, next := range b.run {
		item := &items[i]
		if !item.Is(once.Kept) {
			b.Pricer.TotalOnly = next.totalOnly
			b.Pricer.Price(&item.Call, next.listing, &item.Overrides, &item.Cost)
		}
		describeCost(item)
	}
	b.Pricer.TotalOnly, b.run = false, b.run[:0]
}
