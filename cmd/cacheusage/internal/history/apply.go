package history

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"sync"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/backup"
	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
)

// Changes returns the files that have a change, each with the means to write it anew.
func (h *History) Changes() ([]backup.Change, error) {
	var changes []backup.Change
	for _, number := range h.changedFiles() {
		file := h.Files[number]
		if file.Broken != nil {
			return nil, fmt.Errorf("%s cannot be read to its end, so rewriting it would lose the rest: %w", file.Name, file.Broken)
		}
		if h.exports[number] {
			return nil, fmt.Errorf("%s is an export of a trace store, which cannot be written in its own format: leave it out", file.Name)
		}
		changes = append(changes, backup.Change{Path: file.Path, Info: file.Info, Write: func(w io.Writer) error { return h.rewrite(number, w) }})
	}
	return changes, nil
}

var errFileChanged = errors.New("the file has changed since it was read")

// rewritten holds empty buffers for the new content of blocks.
var rewritten = sync.Pool{New: func() any { return new([]byte) }}

func (h *History) rewrite(number uint32, w io.Writer) error {
	file := h.Files[number]
	out, err := file.Format.Compress(w)
	if err != nil {
		return err
	}
	type written struct {
		data *[]byte
		err  error
	}
	err = archive.Each([]*archive.File{file}, h.options.Progress, func(block *archive.Block) written {
		data, _ := rewritten.Get().(*[]byte)
		for message := range block.Messages() {
			var err error
			if *data, err = h.appendMessage(*data, number, message); err != nil {
				return written{err: err}
			}
		}
		return written{data: data}
	}, func(_ *archive.Block, r written) error {
		if r.err != nil {
			return r.err
		}
		_, err := out.Write(*r.data)
		*r.data = (*r.data)[:0]
		rewritten.Put(r.data)
		return err
	})
	return errors.Join(err, file.Broken, out.Close())
}

// appendMessage adds a message with its changed records written, or as it is if it has none.
func (h *History) appendMessage(out []byte, file uint32, message archive.Message) ([]byte, error) {
	at := place{file, uint32(message.Line)}
	if !h.changedLines[at] {
		return append(out, message.Raw...), nil
	}
	first := sort.Search(h.entries.len, func(i int) bool {
		e := h.entries.at(i)
		return e.file > file || e.file == file && e.line >= at.line
	})
	end := first
	for end < h.entries.len && h.entries.at(end).place == at {
		end++
	}
	for content, damage := range message.Contents() {
		if damage != nil || content.Signal != archive.Traces && content.Signal != archive.Logs {
			out = append(out, content.Raw...)
			continue
		}
		count, err := h.rewriteContent(&content, first, end)
		if err != nil {
			return nil, err
		}
		if out, err = content.AppendTo(out); err != nil {
			return nil, err
		}
		first += count
	}
	if first != end {
		return nil, errFileChanged
	}
	return out, nil
}

// rewriteContent writes the changed records of one batch, whose entries begin at first, and returns how many it has.
func (h *History) rewriteContent(content *archive.Content, first, end int) (count int, err error) {
	batch := h.engine.NewBatch()
	defer batch.Release()
	type spanTotal struct {
		attributes pcommon.Map
		total      once.Subtree
	}
	var totals []spanTotal
	batch.Observe = func(s *engine.Source, _ *dialect.Reading, _ int) {
		if total, changes := h.subtrees[s.Key]; changes {
			totals = append(totals, spanTotal{s.Attributes, total})
		}
	}
	if readMessage(batch, content); first+len(batch.Items) > end {
		return 0, errFileChanged
	}
	for i := range batch.Items {
		if h.entries.at(first + i).changed {
			speaker, _ := h.shouldHold(first+i, &batch.Items[i])
			batch.Marks[i].Merged = speaker.merged
			batch.Write(i, i+1)
		}
	}
	for _, t := range totals {
		attrs.WriteSubtree(t.attributes, t.total)
	}
	return len(batch.Items), nil
}
