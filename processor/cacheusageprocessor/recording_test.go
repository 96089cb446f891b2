package cacheusageprocessor_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/pdatatest/ptracetest"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

// recording is one signal of what a real emitter sent while it called the mock provider.
type recording struct {
	name, signal string
	telemetry    []byte
	about        struct {
		Emitter  string            `json:"emitter"`
		Language string            `json:"language"`
		Setup    string            `json:"setup"`
		Packages map[string]string `json:"packages"`
	}
	served struct {
		Calls []servedCall `json:"calls"`
	}
}

// servedCall is what the mock provider billed for one call.
type servedCall struct {
	Model    string `json:"model"`
	Uncached int64  `json:"uncached"`
	Read     int64  `json:"cache_read"`
	Write5m  int64  `json:"cache_write_5m"`
	Write1h  int64  `json:"cache_write_1h"`
	Output   int64  `json:"output"`
}

func recordings(t *testing.T) (all []recording) {
	paths, err := filepath.Glob("../../testdata/recorded/*/*s.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	read := func(path string) []byte {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return text
	}
	for _, path := range paths {
		folder, signal := filepath.Dir(path), strings.TrimSuffix(filepath.Base(path), ".jsonl")
		r := recording{name: filepath.Base(folder) + "/" + signal, signal: signal, telemetry: read(path)}
		require.NoError(t, json.Unmarshal(read(filepath.Join(folder, "about.json")), &r.about))
		require.NoError(t, json.Unmarshal(read(filepath.Join(folder, "served.json")), &r.served))
		all = append(all, r)
	}
	return all
}

// telltale matches what an emitter's row is found by: its scope's name, and the names of its events.
var telltale = regexp.MustCompile(`("scope":\s*\{\s*"name":\s*")|(")((?:llm_request|api_request|claude_code\.api_request|codex\.sse_event|gemini_cli\.api_response|strands-agents)")`)

// unlisted returns the recording as an emitter that no table lists would have sent it.
func (r *recording) unlisted() *recording {
	disguised := *r
	disguised.telemetry = telltale.ReplaceAll(r.telemetry, []byte("${1}${2}unlisted.${3}"))
	return &disguised
}

// noUsageWarning is in the line that the processor logs for calls without usage.
const noUsageWarning = "has no usage"

// warnedSettings returns settings whose warnings are kept.
func warnedSettings() (processor.Settings, *observer.ObservedLogs) {
	core, warnings := observer.New(zap.WarnLevel)
	settings := nopSettings()
	settings.Logger = zap.New(core)
	return settings, warnings
}

// replay returns the attributes of each record as they leave the processor.
func (r *recording) replay(t *testing.T, settings processor.Settings) (got []values) {
	if r.signal == "logs" {
		p := startLogs(t, nil)
		for line := range bytes.Lines(r.telemetry) {
			logs, err := (&plog.JSONUnmarshaler{}).UnmarshalLogs(line)
			require.NoError(t, err)
			require.NoError(t, p.ConsumeLogs(t.Context(), logs))
			got = append(got, logAttributes(logs)...)
		}
		return got
	}
	p, next := startTraces(t, settings, nil), startTraces(t, nopSettings(), values{"reprice": true})
	for line := range bytes.Lines(r.telemetry) {
		traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(line)
		require.NoError(t, err)
		before := spanAttributes(traces)
		require.NoError(t, p.ConsumeTraces(t.Context(), traces))
		for i, after := range spanAttributes(traces) {
			checkPromises(t, before[i], after)
			got = append(got, after)
		}
		again := ptrace.NewTraces()
		traces.CopyTo(again)
		require.NoError(t, next.ConsumeTraces(t.Context(), again))
		require.NoError(t, ptracetest.CompareTraces(traces, again), "a reprice changes nothing")
	}
	return got
}

// verdict says how the costs of a recording compare with what the mock provider billed.
type verdict struct {
	warned      bool     // the log says that a call has no usage
	differences []string // between the sums and the bill
	flags       []string // what the records say is in doubt
}

// doubts are the notes that say that a cost may be wrong.
var doubts = []string{
	"unknown_model", "no_model", "missing_rate", "invalid_usage", "partial_stream", "bad_chunk", "input_conflict", "input_assumed",
	"cache_unreported", "output_incomplete", "thoughts_assumed", "unknown_usage_key", "calls_missing",
}

func (r *recording) judge(t *testing.T) (v verdict) {
	settings, warnings := warnedSettings()
	got := r.replay(t, settings)
	v.warned = warnings.FilterMessageSnippet(noUsageWarning).Len() > 0
	for _, record := range got {
		notes := strings.Fields(strings.Trim(fmt.Sprint(record["cache_usage.notes"]), "[]"))
		v.flags = append(v.flags, slices.DeleteFunc(notes, func(note string) bool { return !slices.Contains(doubts, note) })...)
	}
	var billed []record
	for _, c := range r.served.Calls {
		billed = append(billed, record{Attributes: values{"gen_ai.request.model": c.Model, "gen_ai.usage.raw": fmt.Sprintf(
			`{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,"cache_creation":{"ephemeral_5m_input_tokens":%d,"ephemeral_1h_input_tokens":%d}}`,
			c.Uncached, c.Read, c.Output, c.Write5m, c.Write1h)}})
	}
	want := newSender(t, nil, false)(billed...)
	compare := func(bucket string) bool {
		have, due := sum[int64]("cache_usage.tokens."+bucket, got...), sum[int64]("cache_usage.tokens."+bucket, want...)
		if have != due {
			v.differences = append(v.differences, fmt.Sprintf("%s is %d for %d", bucket, have, due))
		}
		return have == due
	}
	for _, bucket := range []string{"uncached", "cache_read", "cache_write", "output"} {
		compare(bucket)
	}
	countsAreRight := len(v.differences) == 0
	isAssumed := slices.ContainsFunc(got, func(record values) bool { return record["cache_usage.split"] == "assumed" })
	if !compare("cache_write_1h") && isAssumed && (countsAreRight || len(v.flags) > 0) {
		v.flags = append(v.flags, "assumed")
	}
	have, due := sum[float64]("cache_usage.cost.total", got...), sum[float64]("cache_usage.cost.total", want...)
	if len(v.differences) == 0 && math.Abs(have-due) > 1e-9 {
		v.differences = append(v.differences, fmt.Sprintf("the cost is %g for %g", have, due))
	}
	slices.Sort(v.flags)
	v.flags = slices.Compact(v.flags)
	return v
}

func (v *verdict) isExact() bool { return len(v.differences) == 0 }

func (v *verdict) isSilentlyWrong() bool { return !v.isExact() && len(v.flags) == 0 }
