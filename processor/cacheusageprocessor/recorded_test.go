package cacheusageprocessor_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "write docs/support.md from the recordings")

const (
	noUsage         = "Its spans have no usage, which the log and `check` say."
	noStreamedUsage = "Its streamed calls have no usage, which the log and `check` say."
	noSignOfACall   = "Its spans have no usage, and name no model."
	noStreamedSpan  = "A streamed call has no span."
	onlyMessages    = "Its logs have only messages."
	addsFirstFrame  = "It adds the first frame's 1 output token to a streamed call's output."
)

// beyondTheRecords lists the recordings that are wrong in a way that no record can show.
var beyondTheRecords = map[string]string{
	"aws-distro-gemini/traces":                         noUsage,
	"aws-distro-openai/traces":                         noUsage,
	"go-genkit-openai/traces":                          noStreamedUsage,
	"java-langchain4j-opentelemetry/logs":              onlyMessages,
	"mastra-arize-anthropic/logs":                      onlyMessages,
	"mastra-arize-gemini/logs":                         onlyMessages,
	"mastra-arize-openai/logs":                         onlyMessages,
	"openlit/traces":                                   addsFirstFrame,
	"python-agent365-openai/traces":                    "Its streamed calls have no usage, and name no model.",
	"python-agno-opentelemetry-anthropic/traces":       noUsage,
	"python-agno-opentelemetry-gemini/traces":          noUsage,
	"python-agno-opentelemetry-openai/traces":          noUsage,
	"python-autogen-openinference-anthropic/traces":    noUsage,
	"python-ciphyrs-gemini/traces":                     noUsage,
	"python-crewai-openinference/traces":               noUsage,
	"python-crewai-openllmetry-stacked/traces":         addsFirstFrame,
	"python-dspy-openinference-anthropic/traces":       noUsage,
	"python-dspy-openinference-gemini/traces":          noUsage,
	"python-dspy-openinference-openai/traces":          noUsage,
	"python-elastic-openai/logs":                       onlyMessages,
	"python-fast-agent-anthropic/traces":               noSignOfACall,
	"python-genai-otel-gemini/traces":                  noStreamedSpan,
	"python-grafana-anthropic/traces":                  noStreamedUsage,
	"python-grafana-openai/traces":                     noStreamedUsage,
	"python-griptape-anthropic/traces":                 noSignOfACall,
	"python-griptape-openai/traces":                    noSignOfACall,
	"python-instructor-openinference-openai/traces":    noUsage,
	"python-judgeval-gemini/traces":                    noStreamedSpan,
	"python-llamaindex-openllmetry-openai/traces":      noSignOfACall,
	"python-mcp-agent-gemini/traces":                   "Its spans have no usage.",
	"python-mlflow-anthropic/traces":                   noStreamedUsage,
	"python-nat-anthropic/traces":                      noSignOfACall,
	"python-nat-gemini/traces":                         noSignOfACall,
	"python-nat-openai/traces":                         noSignOfACall,
	"python-netra-anthropic/traces":                    addsFirstFrame,
	"python-openllmetry-anthropic/traces":              addsFirstFrame,
	"python-opentelemetry-llamaindex-anthropic/traces": noUsage,
	"python-opentelemetry-llamaindex-openai/traces":    noUsage,
	"python-semantic-kernel-anthropic/traces":          noUsage,
	"python-smolagents-opentelemetry-openai/traces":    noUsage,
	"python-splunk-crewai-anthropic/traces":            noUsage,
	"python-splunk-crewai-openai/traces":               noUsage,
	"python-splunk-langchain-anthropic/traces":         noUsage,
	"python-traceai-adk-anthropic/logs":                onlyMessages,
	"python-traceai-adk-gemini/logs":                   onlyMessages,
	"python-upsonic-openai/traces":                     noUsage,
	"qwen-code-anthropic/traces":                       noSignOfACall,
}

// hidesItsThoughts has Gemini's thoughts in its output, but neither a count of them nor a total to show that.
const hidesItsThoughts = "mastra-laminar-gemini/traces"

func TestEachRecordingIsExactOrFlagged(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.name, func(t *testing.T) {
			v := r.judge(t)
			assert.Equal(t, beyondTheRecords[r.name] != "", v.isSilentlyWrong(), "%v", v.differences)
			if v.isExact() {
				assert.NotContains(t, v.flags, "cache_unreported")
				assert.NotContains(t, v.flags, "unknown_usage_key")
				assert.Equal(t, r.name == hidesItsThoughts, slices.Contains(v.flags, "output_incomplete"))
				assert.NotContains(t, v.flags, "partial_stream")
				assert.NotContains(t, v.flags, "calls_missing")
				assert.False(t, v.warned)
			}
			if reason := beyondTheRecords[r.name]; reason == noUsage || reason == noStreamedUsage {
				assert.True(t, v.warned)
			}
		})
	}
}

func TestEachRecordingIsExactOrFlaggedWithoutItsRow(t *testing.T) {
	for _, r := range recordings(t) {
		t.Run(r.name, func(t *testing.T) {
			v := r.unlisted().judge(t)
			assert.Equal(t, beyondTheRecords[r.name] != "", v.isSilentlyWrong(), "%v", v.differences)
		})
	}
}

// The table also pins each verdict, so an emitter that was exact cannot become merely flagged.
func TestTheSupportTableIsCurrent(t *testing.T) {
	const path, marker = "../../docs/support.md", "| Language |"
	var rows []string
	for _, r := range recordings(t) {
		v := r.judge(t)
		result := "Exact"
		if reason := beyondTheRecords[r.name]; reason != "" {
			result = reason
		} else if !v.isExact() {
			result = "Flagged: `" + strings.Join(v.flags, "`, `") + "`"
		}
		var packages []string
		for _, name := range slices.Sorted(maps.Keys(r.about.Packages)) {
			packages = append(packages, "`"+name+"` "+r.about.Packages[name])
		}
		signal := map[string]string{"traces": "Spans", "logs": "Logs"}[r.signal]
		rows = append(rows, fmt.Sprintf("| %s | %s | %s | %s | %s | %s |\n", r.about.Language, r.about.Emitter, r.about.Setup, signal, result, strings.Join(packages, ", ")))
	}
	slices.Sort(rows)
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	introduction, _, _ := strings.Cut(string(page), marker)
	want := introduction + marker + " Emitter | Setup | Signal | Cost | Versions |\n|---|---|---|---|---|---|\n" + strings.Join(rows, "")
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o600))
		return
	}
	assert.Equal(t, want, string(page), "run make support")
}
