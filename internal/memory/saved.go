package memory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"go.opentelemetry.io/collector/extension/xextension/storage"
)

// FormatVersion is that of saved memory. It covers pages.go, package packed, and the keys and traits of package once.
const FormatVersion = 1

const (
	contentsKey = "contents"
	// setAsidePrefix goes before the keys of what could not be loaded.
	setAsidePrefix = "set-aside/"
)

// contents says which pages are saved.
type contents struct {
	Version int       `json:"version"`
	Records pageRange `json:"records"`
	Spans   pageRange `json:"spans"`
	Aside   pageRange `json:"aside"`
	// Checksum is that of the ranges.
	Checksum uint32 `json:"checksum"`
}

func (c *contents) sum() uint32 {
	return crc32.Checksum(fmt.Append(nil, c.Records, c.Spans, c.Aside), checksums)
}

type pageRange struct {
	First uint64 `json:"first"`
	Count uint64 `json:"count"`
}

// pageKey has the version in it, so that no build writes over the pages of another format.
func pageKey(log string, number uint64) string {
	return fmt.Sprintf("v%d/%s/%d", FormatVersion, log, number)
}

// Save writes what has changed since it last did, in one batch of operations. Settle waits only while
// that is copied, and never for the storage. One goroutine calls it at a time.
func (m *Memory) Save(ctx context.Context, client storage.Client) error {
	var changes changes
	m.mu.Lock()
	saved := contents{
		Version: FormatVersion, Records: m.records.changes("records", &entryCodec, &changes),
		Spans: m.spans.changes("spans", &spanCodec, &changes), Aside: m.aside.changes("aside", &spanCodec, &changes),
	}
	m.mu.Unlock()
	saved.Checksum = saved.sum()
	if len(changes.operations) == 0 {
		return nil
	}
	text, err := json.Marshal(saved)
	if err == nil {
		err = client.Batch(ctx, append(changes.operations, storage.SetOperation(contentsKey, text))...)
	}
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		for _, undo := range changes.undo {
			undo()
		}
	}
	return err
}

// changes are the operations of one save, and what marks them as still to be done if it fails.
type changes struct {
	operations []*storage.Operation
	undo       []func()
}

func (l *log[E]) changes(name string, c *codec[E], all *changes) pageRange {
	before := l.saved
	for number := before.First; number < min(l.firstPage, before.First+before.Count); number++ {
		all.operations = append(all.operations, storage.DeleteOperation(pageKey(name, number)))
	}
	for i, p := range l.pages {
		if p.unsaved {
			all.operations = append(all.operations, storage.SetOperation(pageKey(name, l.firstPage+uint64(i)), c.writePage(p)))
			p.unsaved, all.undo = false, append(all.undo, func() { p.unsaved = true })
		}
	}
	l.saved, all.undo = pageRange{l.firstPage, uint64(len(l.pages))}, append(all.undo, func() { l.saved = before })
	return l.saved
}

// Load fills an empty memory with what was saved. If that is damaged or of an unknown version, it is
// set aside, the memory stays empty and can be saved, and the error says why.
func (m *Memory) Load(ctx context.Context, client storage.Client) error {
	text, err := client.Get(ctx, contentsKey)
	if err != nil || text == nil {
		return err
	}
	var saved contents
	loaded := New(m.limit)
	switch err = json.Unmarshal(text, &saved); {
	case err != nil:
		err = fmt.Errorf("the list of pages is damaged: %w", err)
	case saved.Version != FormatVersion:
		err = fmt.Errorf("its format is version %d, and this build reads version %d", saved.Version, FormatVersion)
	case saved.Checksum != saved.sum():
		err = errors.New("the list of pages is damaged")
	default:
		err = errors.Join(
			loaded.records.load(ctx, client, "records", &entryCodec, saved.Records),
			loaded.spans.load(ctx, client, "spans", &spanCodec, saved.Spans),
			loaded.aside.load(ctx, client, "aside", &spanCodec, saved.Aside),
		)
	}
	if err != nil {
		return errors.Join(err, setAside(ctx, client, &saved))
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.records, m.spans, m.aside, m.scopes = loaded.records, loaded.spans, loaded.aside, loaded.scopes
	m.records.post, m.spans.post, m.aside.post = m.postAgain, m.postSpan, m.postAside
	return nil
}

// maxSavedPages is far more than the largest memory has.
const maxSavedPages = maxPosition / pageLen

func (l *log[E]) load(ctx context.Context, client storage.Client, name string, c *codec[E], saved pageRange) error {
	if saved.Count > maxSavedPages {
		return fmt.Errorf("the list of pages has %d of %s", saved.Count, name)
	}
	l.firstPage, l.saved = saved.First, saved
	for i := range saved.Count {
		key := pageKey(name, saved.First+i)
		data, err := client.Get(ctx, key)
		if err != nil {
			return err
		}
		p := l.addPage()
		bytes, err := c.readPage(data, p)
		if err != nil || len(p.entries) < pageLen && i+1 < saved.Count {
			return fmt.Errorf("the page %s %w", key, errDamaged)
		}
		l.grew(p, bytes)
		l.end += position(len(p.entries))
		l.forget(time.Now()) // the limit may have been lowered
	}
	l.reindex(l.bucketsFor(l.len()))
	return nil
}

// setAside moves a saved memory to other keys, where it replaces the one that was set aside before.
// The pages of another version are left where they are.
func setAside(ctx context.Context, client storage.Client, saved *contents) error {
	move := func(key, to string) error {
		data, err := client.Get(ctx, key)
		if err != nil || data == nil {
			return err
		}
		return client.Batch(ctx, storage.SetOperation(setAsidePrefix+to, data), storage.DeleteOperation(key))
	}
	for name, pages := range map[string]pageRange{"records": saved.Records, "spans": saved.Spans, "aside": saved.Aside} {
		for i := uint64(0); saved.Version == FormatVersion && i < min(pages.Count, maxSavedPages); i++ {
			if err := move(pageKey(name, pages.First+i), pageKey(name, i)); err != nil {
				return err
			}
		}
	}
	return move(contentsKey, contentsKey)
}
