package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// decode reads the message. An error means that it is damaged.
func (m Message) decode() (c Content, err error) {
	c.Raw, c.framing = m.Raw, m.framing
	switch {
	case m.framing == Prefixed:
		err = c.decodeBatch()
	case m.framing == Whole && isProto(m.Raw):
		c.Text = m.Raw
		err = c.decodeProto()
	case !bytes.HasSuffix(m.Raw, []byte("\n")) && bytes.Contains(m.Raw, []byte("}\r{")):
		err = errLoneCR
	default:
		if c.Text = bytes.TrimSpace(bytes.TrimPrefix(m.Raw, utf8BOM)); len(c.Text) > 0 {
			err = c.decodeJSON()
		}
	}
	return c, err
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) { return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxMessageBytes)) })

// decodeBatch reads a message that follows its length.
func (c *Content) decodeBatch() error {
	if Prefixed.firstSize(c.Raw) == 0 {
		return fmt.Errorf("a batch is cut short, so the last %d bytes of the file cannot be read", len(c.Raw))
	}
	c.Text = c.Raw[prefixBytes:]
	if c.compressed = bytes.HasPrefix(c.Text, zstdMagic); c.compressed {
		decoder, err := zstdDecoder()
		if err != nil {
			return err
		}
		if c.Text, err = decoder.DecodeAll(c.Text, nil); errors.Is(err, zstd.ErrDecoderSizeExceeded) {
			return ErrTooLarge
		} else if err != nil {
			return err
		}
	}
	if bytes.HasPrefix(c.Text, []byte("{")) {
		return c.decodeJSON()
	}
	return c.decodeProto()
}

var otlpStart = regexp.MustCompile(`^\{\s*"resource_?(?i:(spans|logs|metrics|profiles))"`)

// shallowBytes is a size up to which JSON cannot nest deep enough to exhaust the stack. Above it, encoding/json bounds the depth.
const shallowBytes = 1 << 20

// headBytes reaches past the first keys of a message.
const headBytes = 128

// IsWhole reports whether a text is one JSON value. The OTLP decoder stops after the first object,
// and a rewrite would lose what follows.
func IsWhole(text []byte) bool {
	if len(text) > shallowBytes {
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
	var other string // the signal that the decoder would drop
	switch string(bytes.ToLower(match[1])) {
	case "spans":
		c.Signal, other = Traces, "Logs"
		c.Traces, err = (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(text)
	case "logs":
		c.Signal, other = Logs, "Spans"
		c.Logs, err = (&plog.JSONUnmarshaler{}).UnmarshalLogs(text)
	}
	if err != nil || c.Signal == Traces && c.Traces.SpanCount() == 0 && bytes.Contains(text, []byte(`"instrumentationLibrary`)) {
		return c.decodeExport()
	}
	if other != "" && bytes.Contains(text, []byte(other+`"`)) && gjson.GetBytes(text, "resource"+other+".0").Exists() {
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
