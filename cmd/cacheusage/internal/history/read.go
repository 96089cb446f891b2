package history

import (
	"errors"
	"fmt"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/transcript"
)

var errUnknownFormat = errors.New("is not OTLP, an export of Tempo or Jaeger, or the history of Claude Code, Codex or Gemini CLI")

// ErrNothingRead is returned in place of a history that would be empty for no better reason than its files' form.
var ErrNothingRead = errors.New("nothing could be read")

// fileState is what the blocks of a file have shown so far.
type fileState struct {
	number uint32
	// known and foreign say whether it has messages that are read, and JSON that is not.
	known, foreign bool
}

func (h *History) read() error {
	states := make(map[*archive.File]*fileState, len(h.Files))
	for i, file := range h.Files {
		states[file] = &fileState{number: uint32(i)}
	}
	var (
		session transcript.Session
		current *archive.File
	)
	err := archive.Each(h.Files, h.options.Progress, h.readBlock, func(block *archive.Block, b *blockReader) error {
		if block.File != current {
			session, current = transcript.Session{}, block.File
		}
		b.readSession(&session)
		state := states[block.File]
		state.known, state.foreign = state.known || b.known, state.foreign || len(b.strays) > 0
		h.keep(b, state.number)
		for _, d := range b.damage {
			h.Damaged++
			h.options.Damaged(block.File, d.Line, d.Cause)
		}
		blockReaders.Put(b)
		return nil
	})
	if err != nil {
		return err
	}
	return h.checkFiles(states)
}

// keep adds what was read from a block to the history.
func (h *History) keep(b *blockReader, file uint32) {
	labels := func(at extent) uint32 {
		if at == (extent{}) {
			return noLabels
		}
		return h.labels.number(b.text(at))
	}
	for i := range b.records {
		rec := &b.records[i]
		rec.result = h.store.add(b.text(rec.profile), b.text(rec.numbers))
		rec.file, rec.speaker, rec.labels = file, uint32(h.entries.len), labels(rec.labelText)
		if rec.correction != nil {
			h.corrections[h.entries.len] = h.store.put(rec.correction)
		}
		h.entries.add(rec.entry)
		h.facts.add(&rec.fact, rec.start)
		h.agentsIn[rec.signal] = h.agentsIn[rec.signal] || rec.codingAgent != 0
		if !h.options.Report {
			h.asStored.add(rec.before)
			h.counterparts.add(0)
		}
	}
	for _, s := range b.spans {
		s.labels = labels(s.labelText)
		h.others.add(s.span)
	}
	for _, g := range b.gaps {
		g.labels = labels(g.labelText)
		h.gaps = append(h.gaps, g.gap)
	}
	for _, t := range b.subtreeRoots {
		t.file = file
		h.subtreeRoots.add(t)
	}
	if b.exported {
		h.exports[file] = true
	}
}

// checkFiles reports the files that broke off, and refuses input that cannot be used.
func (h *History) checkFiles(states map[*archive.File]*fileState) (err error) {
	readable := false
	for _, file := range h.Files {
		state := states[file]
		readable = readable || state.known
		switch unknown := file.Skipped || state.foreign && !state.known; {
		case file.Broken != nil:
			h.Damaged++
			h.options.Damaged(file, 0, file.Broken)
		case unknown && file.Named:
			err = errors.Join(err, fmt.Errorf("%s %w", file.Name, errUnknownFormat))
		case unknown:
			h.PassedOver = append(h.PassedOver, file.Name)
		}
	}
	switch {
	case err != nil:
		return err
	case h.Damaged > 0 && (!readable || h.options.Report && h.entries.len+h.others.len == 0):
		return fmt.Errorf("%w, because of the damage that is named above", ErrNothingRead)
	case !readable && len(h.PassedOver) > 0:
		return fmt.Errorf("%w: %s %w", ErrNothingRead, h.PassedOver[0], errUnknownFormat)
	case !readable:
		return fmt.Errorf("%w: there is no span, log record or transcript", ErrNothingRead)
	}
	return nil
}
