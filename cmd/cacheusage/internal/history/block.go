package history

import (
	"errors"
	"sync"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/transcript"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
)

// blockReader holds what a worker makes of one block.
type blockReader struct {
	engine  *engine.Engine
	options *Options
	keys    *keySet

	records      []record
	spans        []labeledSpan
	gaps         []labeledGap
	subtreeRoots []subtreeRoot
	bytes        []byte // their packed results and labels
	damage       []archive.Damage
	strays       []int // the lines of JSON that is not OTLP, which is damage only among OTLP
	// known is set if it has messages that are read, and exported if some cannot be written back.
	known, exported bool

	// These are of the message at hand.
	batch    *engine.Batch
	line     int
	signal   archive.Signal
	traceIDs map[once.Key]pcommon.TraceID

	lines transcript.Lines
	last  lastLabels
}

var blockReaders = sync.Pool{New: func() any { return new(blockReader) }}

// extent is a place in a blockReader's bytes.
type extent struct{ from, to int }

func (b *blockReader) text(at extent) []byte { return b.bytes[at.from:at.to] }

// extend replaces the bytes with more of them, and returns the place of those that are new.
func (b *blockReader) extend(bytes []byte) extent {
	added := extent{len(b.bytes), len(bytes)}
	b.bytes = bytes
	return added
}

var errNotTelemetry = errors.New("not OTLP")

// readMessage adds a message's records to a batch.
func readMessage(batch *engine.Batch, content *archive.Content) {
	switch content.Signal {
	case archive.Traces:
		batch.ReadTraces(content.Traces)
	case archive.Logs:
		batch.ReadLogs(content.Logs)
	default:
	}
}

func (h *History) readBlock(block *archive.Block) *blockReader {
	b, _ := blockReaders.Get().(*blockReader)
	*b = blockReader{
		engine: h.engine, options: &h.options, keys: &h.keys, lines: b.lines,
		records: b.records[:0], bytes: b.bytes[:0], spans: b.spans[:0], subtreeRoots: b.subtreeRoots[:0], strays: b.strays[:0],
	}
	otlp := false
	for message := range block.Messages() {
		b.line = message.Line
		if text, ok := transcript.Recognize(message.Raw); ok {
			b.addLine(text)
			continue
		}
		for content, err := range message.Contents() {
			switch {
			case err != nil:
				b.damage = append(b.damage, archive.Damage{Line: b.line, Cause: err})
			case content.Signal == archive.Transcript:
				b.addLine(content.Text)
			case content.Signal != archive.Other:
				otlp, b.known, b.exported = true, true, b.exported || content.Exported
				b.read(&content)
			}
		}
	}
	if found := b.readTranscript(b.lines.Read); otlp && !found && !b.lines.NeedSession() {
		for _, line := range b.strays {
			b.damage = append(b.damage, archive.Damage{Line: line, Cause: errNotTelemetry})
		}
	}
	b.damage = append(b.damage, b.lines.Damaged...)
	return b
}

// addLine takes JSON that is not telemetry.
func (b *blockReader) addLine(text []byte) {
	b.strays = append(b.strays, b.line)
	if b.known = b.known || transcript.IsLine(text); b.options.Report {
		b.lines.Add(b.line, text)
	}
}

// readSession reads the lines whose meaning depends on the blocks before this one.
func (b *blockReader) readSession(session *transcript.Session) {
	b.readTranscript(func(sink transcript.Sink) { session.Read(&b.lines, sink) })
	b.lines.Reset()
}

// readTranscript takes the records that a function gives, and reports whether there are any.
func (b *blockReader) readTranscript(read func(transcript.Sink)) (found bool) {
	b.signal, b.batch = archive.Transcript, b.engine.NewBatch()
	defer b.batch.Release()
	b.batch.Observe = b.observe
	read(func(s *engine.Source) {
		found, b.known = true, true
		b.batch.Read(s)
	})
	return found
}

func (b *blockReader) read(content *archive.Content) {
	if b.signal = content.Signal; b.options.Traces {
		b.traceIDs = map[once.Key]pcommon.TraceID{}
		for id := range content.TraceIDs() {
			b.traceIDs[once.TraceKey(id)] = id
		}
	}
	b.batch = b.engine.NewBatch()
	b.batch.Observe = b.observe
	readMessage(b.batch, content)
	b.batch.Release()
}
