package bills

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

var pageStart = regexp.MustCompile(`"data"\s*:\s*\[\s*(\]|\{(?s:.*)"(starting_at|start_time)"\s*:)`)

func isPage(head []byte) bool {
	page := gjson.ParseBytes(head)
	if page.IsArray() {
		page = page.Get("0")
	}
	return page.Get("data").IsArray() && pageStart.Match(head)
}

// readPages reads the answers of a provider's API: one page, pages one after another, or a list of pages.
func readPages(name string, text io.Reader) (exports []*export, err error) {
	limited := &io.LimitedReader{R: text}
	decoder, headers := json.NewDecoder(limited), map[string]*header{}
	for {
		var value json.RawMessage
		limited.N = maxPageBytes + 1
		switch err := decoder.Decode(&value); {
		case len(value) > maxPageBytes || err != nil && limited.N == 0:
			return nil, errLargePage
		case errors.Is(err, io.EOF) && len(exports) > 0:
			return exports, nil
		case errors.Is(err, io.EOF):
			return nil, ErrNotBill
		case errors.Is(err, errExpansion):
			return nil, err
		case err != nil:
			return nil, fmt.Errorf("not valid JSON: %w", err)
		}
		for _, page := range each(gjson.ParseBytes(value)) {
			e := newExport(name)
			if err := e.readPage(page, headers); err != nil {
				return nil, err
			}
			exports = append(exports, e)
		}
	}
}

func (e *export) readPage(page gjson.Result, headers map[string]*header) error {
	if message := page.Get("error.message"); message.Exists() {
		return fmt.Errorf("the file holds the provider's error, and no bill: %.200s", message.String())
	}
	data := page.Get("data")
	if !data.IsArray() {
		return ErrNotBill
	}
	e.Format, e.hasMore = "a page with no results", page.Get("has_more").Bool()
	for i, bucket := range each(data) {
		if err := e.readBucket(bucket, headers); errors.Is(err, ErrNotBill) {
			return err
		} else if err != nil {
			return fmt.Errorf("data[%d]: %w", i, err)
		}
	}
	e.finish(nil)
	return nil
}

// readBucket reads the results of one day, hour or minute, each as a row that also has the bucket's times.
func (e *export) readBucket(bucket gjson.Result, headers map[string]*header) error {
	provider, from, until := Anthropic, "starting_at", "ending_at"
	if !bucket.Get(from).Exists() {
		provider, from, until = OpenAI, "start_time", "end_time"
	}
	results := bucket.Get("results")
	if bucket.Get("cost").IsObject() {
		results = bucket // the analytics report has no list inside a bucket
	}
	if !bucket.Get(from).Exists() || !results.Exists() {
		return ErrNotBill
	}
	start, end := bucket.Get(from).String(), bucket.Get(until).String()
	toRow := func(result gjson.Result) *row {
		names, cells := flatten("", result, []string{from, until}, []string{start, end})
		key := strings.Join(names, "\x00")
		if headers[key] == nil {
			headers[key] = newHeader(names)
		}
		return &row{header: headers[key], cells: cells}
	}
	times := toRow(gjson.Result{})
	if e.cover(times.interval(from, until)); times.err != nil {
		return times.err
	}
	e.providers[provider] = true
	for _, result := range each(results) {
		if len(result.Raw) > maxRowBytes {
			return errLargeRow
		}
		r := toRow(result)
		f := formatOf(r.header)
		if f == nil || f.provider != provider || e.format != nil && e.format.costs != f.costs {
			return ErrNotBill
		}
		e.setFormat(f)
		if err := e.readRow(r); err != nil {
			return err
		}
	}
	return nil
}

// each yields the items of a list without holding them all, or else the one value that is no list.
func each(value gjson.Result) iter.Seq2[int, gjson.Result] {
	return func(yield func(int, gjson.Result) bool) {
		if value.IsArray() {
			value.ForEach(func(i, item gjson.Result) bool { return yield(int(i.Int()), item) })
		} else if value.Type != gjson.Null {
			yield(0, value)
		}
	}
}

// flatten appends the values of an object, and those of the objects directly in it, with their names.
func flatten(prefix string, object gjson.Result, names, cells []string) ([]string, []string) {
	object.ForEach(func(key, value gjson.Result) bool {
		if value.IsObject() && prefix == "" {
			names, cells = flatten(key.String()+".", value, names, cells)
		} else {
			names, cells = append(names, prefix+key.String()), append(cells, value.String())
		}
		return true
	})
	return names, cells
}
