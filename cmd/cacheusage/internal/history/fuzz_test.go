package history_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/report"
	"github.com/cacheusage/cacheusage/internal/engine"
)

// FuzzHistory checks that any file can be reported on, and that a reprice of it settles at once.
func FuzzHistory(f *testing.F) {
	for _, name := range []string{"claude-code/transcript.jsonl", "codex/logs.jsonl", "strands/traces.jsonl", "vercel-7/traces.jsonl"} {
		data, err := os.ReadFile(filepath.Join("../../../../testdata/recorded", name))
		require.NoError(f, err)
		f.Add(data)
		first, _, _ := bytes.Cut(data, []byte("\n"))
		if traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(first); err == nil && traces.SpanCount() > 0 {
			proto, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
			require.NoError(f, err)
			f.Add(proto)
			f.Add(append(binary.BigEndian.AppendUint32(nil, uint32(len(proto))), proto...))
		}
	}
	for _, name := range []string{"tempo.json", "jaeger.json"} {
		data, err := os.ReadFile(filepath.Join("../../testdata/exports", name))
		require.NoError(f, err)
		f.Add(data)
	}
	f.Add([]byte(`{"timestamp":"2026-12-28T12:00:00Z","type":"session_meta","payload":{"id":"a","forked_from_id":"b"}}
{"timestamp":"2026-12-28T12:00:05Z","type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":9,"output_tokens":1}}}}`))
	f.Add([]byte(`{"projectHash":"p","messages":[{"id":"a","type":"gemini","model":"gemini-2.5-flash","tokens":{"input":9,"output":1}}]}`))
	config := engine.DefaultConfig()
	config.Reprice = true
	e, err := engine.New(config)
	require.NoError(f, err)
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		load := func(data []byte, forReport bool) *history.History {
			require.NoError(t, os.WriteFile(filepath.Join(folder, "f"), data, 0o600))
			files, err := archive.Find([]string{folder})
			require.NoError(t, err)
			h, err := history.Load(e, files, history.Options{Report: forReport, Progress: func(int) {}, Damaged: func(*archive.File, int, error) {}})
			if errors.Is(err, history.ErrNothingRead) {
				t.Skip()
			}
			require.NoError(t, err)
			return h
		}
		var page bytes.Buffer
		r, err := report.New(load(data, true).Whole(), &report.Query{By: []string{"day"}, Zone: time.UTC, Page: true}, time.Now())
		require.NoError(t, err)
		require.NoError(t, r.WriteHTML(&page))

		h := load(data, false)
		first := h.Diff()
		if changes, err := h.Changes(); err == nil && len(changes) > 0 {
			var rewritten bytes.Buffer
			require.NoError(t, changes[0].Write(&rewritten))
			second := load(rewritten.Bytes(), false).Diff()
			require.Equal(t, [3]int{0, first.Calls, first.Damaged}, [3]int{second.Changed, second.Calls, second.Damaged})
		}
	})
}
