package archive

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"sync"

	"github.com/klauspost/compress/zstd"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

var zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) { return zstd.NewWriter(nil) })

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

// AppendTo adds the message with its traces or logs as they now are, in its own encoding and framing.
func (c *Content) AppendTo(out []byte) ([]byte, error) {
	text, err := c.marshal()
	if err != nil {
		return nil, err
	}
	if c.framing == Prefixed {
		if c.compressed {
			encoder, err := zstdEncoder()
			if err != nil {
				return nil, err
			}
			text = encoder.EncodeAll(text, nil)
		}
		return append(binary.BigEndian.AppendUint32(out, uint32(len(text))), text...), nil
	}
	if c.proto {
		return append(out, text...), nil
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
	return append(append(append(out, c.Raw[:start]...), text...), c.Raw[start+len(c.Text):]...), nil
}
