package archive

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Message is one line, document or length-prefixed batch.
type Message struct {
	Line    int
	Raw     []byte // as it stands in the file, with its framing
	framing Framing
}

// Messages yields the block's messages, which joined are the block.
func (b *Block) Messages() iter.Seq[Message] {
	return func(yield func(Message) bool) {
		for rest, line := b.Data, b.Line; len(rest) > 0; {
			size, lines := 0, 1
			switch b.framing {
			case Prefixed:
				size = prefixedSize(rest)
			case Whole:
			case Documents:
				size = bytes.Index(rest, documentBreak) + 1
				lines = bytes.Count(rest[:size], []byte{'\n'})
			default:
				size = bytes.IndexByte(rest, '\n') + 1
			}
			if size == 0 {
				size = len(rest)
			}
			if !yield(Message{line, rest[:size], b.framing}) {
				return
			}
			rest, line = rest[size:], line+lines
		}
	}
}

// Signal is what a message holds.
type Signal uint8

// The signals.
const (
	Other Signal = iota // nothing, or metrics
	Traces
	Logs
	Transcript // JSON that is not telemetry, and so may be from a coding agent's history
)

// Content is a decoded message.
type Content struct {
	Signal Signal
	Traces ptrace.Traces
	Logs   plog.Logs
	Raw    []byte // as it stands in the file
	Text   []byte // the same without its framing
	// Exported is set if it is in a trace store's own format, which Encode cannot write.
	Exported bool

	framing           Framing
	proto, compressed bool
}

// Damage is a line or a batch that cannot be read.
type Damage struct {
	Line  int
	Cause error
}

// The causes of damage. They never quote the message, which may hold a prompt.
var (
	errSignals = errors.New("both traces and logs in one request")
	ErrNotJSON = errors.New("not one whole JSON object")
	errLoneCR  = errors.New("its lines end in CR alone: save it with LF or CRLF")
	errNotOTLP = errors.New("not valid OTLP")
)

var (
	unzstd = sync.OnceValues(func() (*zstd.Decoder, error) { return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxMessageBytes)) })
	enzstd = sync.OnceValues(func() (*zstd.Encoder, error) { return zstd.NewWriter(nil) })
)

// batchStart is how the file exporter begins each batch. Inside a JSON string, its quote would be escaped.
var batchStart = []byte(`{"resource`)

// Contents yields what the message holds, or why that cannot be read. A line holds several batches
// if a collector was killed while it wrote one, and the next run went on from there.
func (m Message) Contents() iter.Seq2[Content, error] {
	return func(yield func(Content, error) bool) {
		content, err := m.decode()
		if m.framing != Lines || !errors.Is(err, ErrNotJSON) {
			yield(content, err)
			return
		}
		for rest := m.Raw; len(rest) > 0; {
			size := nextBatch(rest)
			if !yield(Message{m.Line, rest[:size], m.framing}.decode()) {
				return
			}
			rest = rest[size:]
		}
	}
}

// nextBatch returns where the first batch after the start of a line begins, or else the line's length.
func nextBatch(line []byte) int {
	for at := 1; at < len(line); at++ {
		next := bytes.Index(line[at:], batchStart)
		if next < 0 {
			break
		}
		if at += next; otlpStart.Match(line[at:min(at+headBytes, len(line))]) {
			return at
		}
	}
	return len(line)
}

// decode reads the message. An error means that it is damaged.
func (m Message) decode() (c Content, err error) {
	c.Raw, c.framing = m.Raw, m.framing
	if m.framing == Whole && m.Raw[0] == 0x0A && bytes.Contains(m.Raw, []byte{0x12}) {
		c.Text = m.Raw
		err = c.decodeProto()
		return c, err
	}
	if m.framing != Prefixed {
		if !bytes.HasSuffix(m.Raw, []byte("\n")) && bytes.Contains(m.Raw, []byte("}\r{")) {
			return c, errLoneCR
		}
		if c.Text = bytes.TrimSpace(bytes.TrimPrefix(m.Raw, utf8BOM)); len(c.Text) == 0 {
			return c, nil
		}
		err = c.decodeJSON()
		return c, err
	}
	if prefixedSize(m.Raw) == 0 {
		return c, fmt.Errorf("a batch is cut short, so the last %d bytes of the file cannot be read", len(m.Raw))
	}
	c.Text = m.Raw[prefixBytes:]
	if c.compressed = bytes.HasPrefix(c.Text, zstdMagic); c.compressed {
		decoder, err := unzstd()
		if err != nil {
			return c, err
		}
		if c.Text, err = decoder.DecodeAll(c.Text, nil); err != nil {
			return c, err
		}
	}
	if bytes.HasPrefix(c.Text, []byte("{")) {
		err = c.decodeJSON()
	} else {
		err = c.decodeProto()
	}
	return c, err
}

var otlpStart = regexp.MustCompile(`^\{\s*"resource_?(?i:(spans|logs|metrics|profiles))"`)

// checkedBytes is the size above which JSON could nest deep enough to exhaust the decoder's stack.
const checkedBytes = 1 << 20

// headBytes reaches past the first keys of a message.
const headBytes = 128

// IsWhole reports whether a text is one JSON value. The OTLP decoder stops after the first object,
// and a rewrite would lose what follows.
func IsWhole(text []byte) bool {
	if len(text) > checkedBytes {
		return json.Valid(text)
	}
	return gjson.ValidBytes(text)
}

func (c *Content) decodeJSON() error {
	text := c.Text
	if ends := string([]byte{text[0], text[len(text)-1]}); ends != "{}" && (ends != "[]" || c.framing != Whole) {
		return ErrNotJSON
	}
	var match [][]byte
	head := text[:min(len(text), headBytes)]
	if bytes.HasPrefix(bytes.TrimSpace(head[1:]), batchStart[1:]) {
		match = otlpStart.FindSubmatch(head)
	}
	if match == nil {
		return c.decodeOther(head)
	}
	if !IsWhole(text) {
		return ErrNotJSON
	}
	var err error
	var other string // the decoder would drop it
	switch match[1][0] | 0x20 {
	case 's':
		c.Signal, other = Traces, "resourceLogs"
		c.Traces, err = (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(text)
	case 'l':
		c.Signal, other = Logs, "resourceSpans"
		c.Logs, err = (&plog.JSONUnmarshaler{}).UnmarshalLogs(text)
	}
	if err != nil || c.Signal == Traces && c.Traces.SpanCount() == 0 && bytes.Contains(text, []byte(`"instrumentationLibrary`)) {
		return c.decodeExport()
	}
	if other != "" && bytes.Contains(text, []byte(other[len("resource"):]+`"`)) && gjson.GetBytes(text, other+".0").Exists() {
		return errSignals
	}
	return nil
}

// decodeProto tries each signal. Their records give one field number different types, so one fits.
func (c *Content) decodeProto() (err error) {
	c.proto = true
	if c.Traces, err = (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(c.Text); err == nil {
		c.Signal = Traces
	} else if c.Logs, err = (&plog.ProtoUnmarshaler{}).UnmarshalLogs(c.Text); err == nil {
		c.Signal = Logs
	} else if _, err = (&pmetric.ProtoUnmarshaler{}).UnmarshalMetrics(c.Text); err != nil {
		return errNotOTLP
	}
	return nil
}

func (c *Content) marshal() ([]byte, error) {
	switch {
	case c.Signal == Traces && c.proto:
		return (&ptrace.ProtoMarshaler{}).MarshalTraces(c.Traces)
	case c.Signal == Traces:
		return (&ptrace.JSONMarshaler{}).MarshalTraces(c.Traces)
	case c.proto:
		return (&plog.ProtoMarshaler{}).MarshalLogs(c.Logs)
	default:
		return (&plog.JSONMarshaler{}).MarshalLogs(c.Logs)
	}
}

// Encode returns the message with its traces or logs as they now are, in its own encoding and framing.
func (c *Content) Encode() ([]byte, error) {
	text, err := c.marshal()
	if err != nil {
		return nil, err
	}
	if c.framing == Prefixed {
		if c.compressed {
			encoder, err := enzstd()
			if err != nil {
				return nil, err
			}
			text = encoder.EncodeAll(text, nil)
		}
		return append(binary.BigEndian.AppendUint32(nil, uint32(len(text))), text...), nil
	}
	if c.proto {
		return text, nil
	}
	if c.framing == Documents {
		var indented bytes.Buffer
		if err := json.Indent(&indented, text, "", "  "); err != nil {
			return nil, err
		}
		if text = indented.Bytes(); bytes.Contains(c.Text, []byte("\r\n")) {
			text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
		}
	}
	start := bytes.IndexByte(c.Raw, '{')
	return slices.Concat(c.Raw[:start], text, c.Raw[start+len(c.Text):]), nil
}

// TraceIDs yields the trace id of each span or log record that has one.
func (c *Content) TraceIDs() iter.Seq[pcommon.TraceID] {
	return func(yield func(pcommon.TraceID) bool) {
		if c.Signal == Logs {
			for _, resource := range c.Logs.ResourceLogs().All() {
				for _, scope := range resource.ScopeLogs().All() {
					for _, record := range scope.LogRecords().All() {
						if id := record.TraceID(); !id.IsEmpty() && !yield(id) {
							return
						}
					}
				}
			}
			return
		}
		for _, resource := range c.Traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					if id := span.TraceID(); !id.IsEmpty() && !yield(id) {
						return
					}
				}
			}
		}
	}
}
