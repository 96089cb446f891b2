package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/cacheusage/cacheusage/internal/pricing"
)

const (
	catalogKey = "prices::catalog: "
	fileKey    = "prices::file: "
)

// priceLayers holds what the prices in force were made from, so that one layer can change alone.
type priceLayers struct {
	feed *pricing.Feed // nil unless the catalog is at a URL

	mu       sync.Mutex
	fetched  *pricing.Catalog // the feed's last good catalog, or nil
	files    *priceFiles      // what the files held when they were last read
	filesErr error            // what was wrong with that
	goodFile []byte           // what the user's file held when it was last good
}

type priceFiles struct{ catalog, user []byte }

// loadPrices puts the first prices in force, with no use of the network.
func (e *Engine) loadPrices() (err error) {
	if e.layers.feed, err = pricing.NewFeed(string(e.config.Prices.Catalog)); err != nil {
		return under(catalogKey, err)
	}
	if _, err = e.ReloadPrices(); e.layers.feed != nil && errors.Is(err, pricing.ErrUnknownModel) {
		// The catalog at the URL may have the model. Until it is taken, ReloadPrices repeats the fault.
		e.catalog.Store(pricing.Embedded())
		e.layers.goodFile = e.layers.files.user
		return nil
	}
	return err
}

// ReloadPrices reads the price files, and puts them in force if they changed and are good.
// It compares what they hold, so it sees a swapped symlink too.
func (e *Engine) ReloadPrices() (changed bool, err error) {
	prices, l := &e.config.Prices, &e.layers
	var files priceFiles
	hasCatalogFile := prices.Catalog != "" && l.feed == nil
	if hasCatalogFile {
		if files.catalog, err = pricing.ReadFile(string(prices.Catalog)); err != nil {
			return false, under(catalogKey, err)
		}
	}
	if prices.File != "" {
		if files.user, err = pricing.ReadFile(prices.File); err != nil {
			return false, under(fileKey, err)
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.files != nil && bytes.Equal(files.catalog, l.files.catalog) && bytes.Equal(files.user, l.files.user) {
		return false, l.filesErr
	}
	l.files = &files
	base := cmp.Or(l.fetched, pricing.Embedded())
	if hasCatalogFile {
		base, err = base.WithFile(string(prices.Catalog), files.catalog)
	}
	if l.filesErr = under(catalogKey, err); err == nil {
		l.filesErr = e.putInForce(base, files.user)
	}
	return l.filesErr == nil, l.filesErr
}

// putInForce lays the user's file and inline prices over a catalog. After a fault nothing has changed.
func (e *Engine) putInForce(catalog *pricing.Catalog, file []byte) (err error) {
	prices := &e.config.Prices
	if prices.File != "" {
		if catalog, err = catalog.WithFile(prices.File, file); err != nil {
			return under(fileKey, err)
		}
	}
	if catalog, err = catalog.With(&prices.Changes, "config"); err != nil {
		return under("prices::", err)
	}
	e.catalog.Store(catalog)
	e.layers.goodFile = file
	return nil
}

// Feed returns the URL that the catalog comes from, or nil if there is none.
func (e *Engine) Feed() *pricing.Feed { return e.layers.feed }

// FetchCatalog puts the feed's catalog in force, and returns its text if that changed the prices.
// One goroutine calls it at a time.
func (e *Engine) FetchCatalog(ctx context.Context) (taken []byte, err error) {
	data, err := e.layers.feed.Fetch(ctx)
	if err != nil {
		return nil, under(catalogKey, err)
	}
	if changed, err := e.TakeCatalog(data); !changed {
		return nil, err
	}
	return data, nil
}

// TakeCatalog puts a text that came from the feed in force, unless it is broken, is older than the
// catalog in force, or lacks a model that the user's prices name. One goroutine calls it at a time.
func (e *Engine) TakeCatalog(data []byte) (changed bool, err error) {
	l := &e.layers
	next, err := l.feed.Parse(data)
	if err != nil {
		return false, under(catalogKey, err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	current := cmp.Or(l.fetched, pricing.Embedded())
	switch {
	case next == current:
		return false, nil
	case next.Date().Compare(current.Date()) < 0:
		return false, fmt.Errorf("%s%s is of %s, and the one in force of %s", catalogKey, l.feed, next.Date(), current.Date())
	}
	// The user's file may have been waiting for this catalog, or be broken for another reason.
	if err = e.putInForce(next, l.files.user); err == nil {
		l.filesErr = nil
	} else if e.putInForce(next, l.goodFile) != nil {
		return false, fmt.Errorf("%syour prices do not fit %s: %w", catalogKey, l.feed, err)
	}
	l.fetched = next
	return true, nil
}
