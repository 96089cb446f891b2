package history_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/internal/engine"
)

var full = flag.Bool("full", false, "also try the limits that take gigabytes")

// loaded is a history, and the causes of its damage.
type loaded struct {
	*history.History
	damage []error
}

// loadBesideACall loads a file for a report. Another holds one call, so that there always is something to read.
func loadBesideACall(t *testing.T, pieces [][]byte, attributes ...string) (l loaded) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "other"), []byte(otlpCall(2, "")), 0o600))
	file, err := os.Create(filepath.Join(folder, "file"))
	require.NoError(t, err)
	for _, piece := range pieces {
		_, err := file.Write(piece)
		require.NoError(t, err)
	}
	require.NoError(t, file.Close())
	files, err := archive.Find([]string{folder})
	require.NoError(t, err)
	e, err := engine.New(engine.DefaultConfig())
	require.NoError(t, err)
	l.History, err = history.Load(e, files, history.Options{
		Report: true, Attributes: attributes, Progress: func(int) {},
		Damaged: func(_ *archive.File, _ int, cause error) { l.damage = append(l.damage, cause) },
	})
	require.NoError(t, err)
	return l
}

func otlpCall(id int, note string) string {
	return fmt.Sprintf(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"%032d","spanId":"%016[1]d","attributes":[`+
		`{"key":"gen_ai.request.model","value":{"stringValue":"gpt-5"}},{"key":"gen_ai.usage.input_tokens","value":{"intValue":"9"}},`+
		`{"key":"note","value":{"stringValue":"%s"}}]}]}]}]}`, id, note)
}

const claudeCall = `{"isSidechain":false,"type":"assistant","message":{"id":"msg_1","model":"claude-sonnet-5","content":%s,"usage":{"input_tokens":9}}}` + "\n"

// padded returns a text in pieces, with its @ drawn out so that it has this size.
func padded(text string, size int) [][]byte {
	before, after, _ := strings.Cut(text, "@")
	return [][]byte{[]byte(before), bytes.Repeat([]byte("x"), size-len(before)-len(after)), []byte(after)}
}

func protoCall(t *testing.T, size int) []byte {
	traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces([]byte(otlpCall(1, "")))
	require.NoError(t, err)
	marshaler, span := &ptrace.ProtoMarshaler{}, traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0)
	name := strings.Repeat("x", size)
	for span.SetName(name); marshaler.TracesSize(traces) != size; span.SetName(name) {
		name = name[:len(name)-1]
	}
	data, err := marshaler.MarshalTraces(traces)
	require.NoError(t, err)
	return data
}

func TestLimitOnOneMessage(t *testing.T) {
	if !*full {
		t.Skip("make limits runs this")
	}
	// A small batch shows the format.
	afterABatch := func(pieces ...[]byte) [][]byte {
		const empty = `{"resourceSpans":[]}`
		size := 0
		for _, piece := range pieces {
			size += len(piece)
		}
		head := binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(empty))), empty...), uint32(size))
		return append([][]byte{head}, pieces...)
	}
	for name, file := range map[string]func(size int) [][]byte{
		"a line":              func(size int) [][]byte { return append(padded(otlpCall(1, "@")+"\n", size), []byte("\n")) },
		"a line with no end":  func(size int) [][]byte { return padded(otlpCall(1, "@"), size) },
		"a transcript's line": func(size int) [][]byte { return padded(fmt.Sprintf(claudeCall, `"@"`), size) },
		"a document": func(size int) [][]byte {
			return append(padded("{\n  "+otlpCall(1, "@")[1:]+"\n", size), []byte("{\n  \"resourceSpans\": []}"))
		},
		"an export":             func(size int) [][]byte { return padded(`[{"result":`+otlpCall(1, "@")+"}]", size) },
		"an object of protobuf": func(size int) [][]byte { return [][]byte{protoCall(t, size)} },
		"a batch":               func(size int) [][]byte { return afterABatch(padded(otlpCall(1, "@"), size-4)...) },
		"a batch in zstd": func(size int) [][]byte {
			encoder, err := zstd.NewWriter(nil)
			require.NoError(t, err)
			return afterABatch(encoder.EncodeAll(slices.Concat(padded(otlpCall(1, "@"), size)...), nil))
		},
	} {
		t.Run(name, func(t *testing.T) {
			at := loadBesideACall(t, file(archive.MaxMessageBytes))
			assert.Empty(t, at.damage)
			assert.Equal(t, 2, at.Len())
			runtime.GC()
			past := loadBesideACall(t, file(archive.MaxMessageBytes+1))
			assert.Equal(t, []error{archive.ErrTooLarge}, past.damage)
			assert.Equal(t, 1, past.Len())
			runtime.GC()
		})
	}
}

func TestLimitOnNestingInATranscript(t *testing.T) {
	nested := func(depth int) [][]byte {
		return [][]byte{fmt.Appendf(nil, claudeCall, strings.Repeat("[", depth)+strings.Repeat("]", depth))}
	}
	assert.Equal(t, 2, loadBesideACall(t, nested(10_000)).Len())
	for _, depth := range []int{10_001, 5_000_000} {
		assert.Equal(t, []error{archive.ErrNotJSON}, loadBesideACall(t, nested(depth)).damage)
	}
}

func TestLimitOnALabel(t *testing.T) {
	fits := strings.Repeat("é", 256)
	for label, want := range map[string]string{fits: fits, fits + "x": fits, "x" + fits: "x" + fits[:510]} {
		var got []string
		for call := range loadBesideACall(t, [][]byte{[]byte(otlpCall(1, label))}, "note").Calls() {
			got = append(got, call.Attributes...)
		}
		assert.Equal(t, []string{want, ""}, got)
	}
}
