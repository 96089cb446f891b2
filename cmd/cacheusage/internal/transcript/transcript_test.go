package transcript_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/transcript"
	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/engine"
	"github.com/cacheusage/cacheusage/internal/once"
)

// record is a copy of what a sink is given.
type record struct {
	key                  once.Key
	name, frame          string
	start                int64
	attributes, resource map[string]any
}

// read takes a file in runs of so many lines, as its blocks would come.
func read(file string, linesPerRun int) (records []record, damaged []int) {
	var (
		lines   transcript.Lines
		session transcript.Session
	)
	sink := func(s *engine.Source) {
		r := record{key: s.Key, name: s.Name, start: s.Start, attributes: s.Attributes.AsRaw(), resource: s.Resource.AsRaw()}
		if s.NumEvents > 0 {
			frame, _ := s.Events.At(0).Attributes().Get(dialect.ChunkKey)
			r.frame = frame.Str()
		}
		records = append(records, r)
	}
	all := strings.Split(file, "\n")
	for i, line := range all {
		if strings.HasPrefix(line, "{") && strings.HasSuffix(line, "}") {
			lines.Add(i+1, []byte(line))
		}
		if (i+1)%linesPerRun == 0 || i+1 == len(all) {
			lines.Read(sink)
			session.Read(&lines, sink)
			for _, d := range lines.Damaged {
				damaged = append(damaged, d.Line)
			}
			lines.Reset()
		}
	}
	return records, damaged
}

const (
	wholeFile = 1 << 20
	noon      = `"timestamp":"2026-12-28T12:00:00Z"`
)

func answer(id, more, content string) string {
	return `{"isSidechain":false,` + more + `"message":{"id":"` + id + `","content":` + content + `,"usage":{"input_tokens":9}},"requestId":"r","type":"assistant",` + noon + "}\n"
}

func TestAnAnswerLeavesItsContentBehind(t *testing.T) {
	const fallback = `[{"type":"fallback","trigger":{"category":"cyber"}}]`
	records, damaged := read(answer("msg_1", `"cwd":"C:\\work\u00e9\\",`, `[{"text":"a \"}\\"}]`)+answer("msg_2", "", fallback), wholeFile)
	require.Empty(t, damaged)
	require.Len(t, records, 2)
	assert.JSONEq(t, `{"id":"msg_1","usage":{"input_tokens":9}}`, records[0].frame)
	assert.Equal(t, `C:\worké\`, records[0].resource["cwd"])
	assert.JSONEq(t, `{"id":"msg_2","content":`+fallback+`,"usage":{"input_tokens":9}}`, records[1].frame)
}

func TestNothingOfOneRecordStaysOnTheNext(t *testing.T) {
	first := strings.Replace(answer("msg_bdrk_1", `"agentId":"a","gitBranch":"main","promptCacheRequested":"1h",`, "[]"), "false", "true", 1)
	second := strings.Replace(answer("msg_2", "", "[]"), ","+noon, "", 1)
	after, _ := read(first+second, wholeFile)
	alone, _ := read(second, wholeFile)
	require.Len(t, after, 2)
	assert.Equal(t, map[string]any{
		"gen_ai.response.id": "msg_bdrk_1", "request_id": "r", "gen_ai.provider.name": "aws.bedrock", "agent_id": "a", "cache_ttl": "1h",
	}, after[0].attributes)
	assert.Equal(t, alone, after[1:])
}

func TestASubAgentsLineInsideProgress(t *testing.T) {
	records, _ := read(`{"isSidechain":false,"sessionId":"s","type":"progress","data":{"agentId":"a","message":`+strings.TrimSpace(answer("msg_1", "", "[]"))+"}}", wholeFile)
	require.Len(t, records, 1)
	assert.Equal(t, []any{"s", "a"}, []any{records[0].resource["session.id"], records[0].attributes[transcript.AgentKey]})
}

func codexLine(kind, payload string) string {
	return `{` + noon + `,"type":"` + kind + `","payload":{` + payload + "}}\n"
}

func count(total string) string {
	return codexLine("event_msg", `"type":"token_count","info":{"total_token_usage":{"input_tokens":`+total+`}}`)
}

func inputs(records []record) (all []any) {
	for _, r := range records {
		all = append(all, r.attributes["input_token_count"])
	}
	return all
}

func TestCodexCountsWhatTheRunningTotalGained(t *testing.T) {
	reordered := `{ "payload": {"info": {"total_token_usage": {"input_tokens": 40}}, "type": "token_count"}, "type": "event_msg", ` + noon + " }\n"
	file := codexLine("session_meta", `"id":"a"`) + count("5") + count("5") + count(`"12"`) + count("20.0") + count("null") + reordered +
		count("41") + codexLine("session_meta", `"id":"b"`) + count("41")
	for _, linesPerRun := range []int{1, 3, wholeFile} {
		records, damaged := read(file, linesPerRun)
		assert.Equal(t, []any{int64(5), int64(7), int64(8), int64(20), int64(1), int64(41)}, inputs(records))
		assert.Equal(t, []int{6}, damaged)
	}
}

// An agent that was killed leaves half a line, and its next run writes on from there.
func TestACallOnTheEndOfATornLineIsNamedAsDamage(t *testing.T) {
	for _, pair := range [][2]string{
		{answer("msg_1", "", `[{"text":"a"}]`), answer("msg_2", "", "[]")},
		{count("5"), count("7")},
		{codexLine("event_msg", `"type":"agent_message","message":"a"`), count("7")},
	} {
		for cut := 1; cut < len(pair[0]); cut++ {
			records, damaged := read(pair[0][:cut]+pair[1], wholeFile)
			assert.Empty(t, records, pair[0][:cut])
			assert.Equal(t, []int{1}, damaged, pair[0][:cut])
		}
	}
}

func TestRecognizeTakesOnlyLinesThatAreSurelyATranscripts(t *testing.T) {
	for line, want := range map[string]bool{
		answer("msg_1", "", "[]"): true, count("5"): true, strings.TrimSpace(count("5")) + "\r\n": true,
		count("5")[:80] + "\n": false, `{"resourceSpans":[{"payload":{}}]}` + "\n": false, "\n": false,
		strings.ReplaceAll(count("5")+count("7"), "\n", "\r")[:2*len(count("5"))-1]: false,
	} {
		_, got := transcript.Recognize([]byte(line))
		assert.Equal(t, want, got, line)
	}
}

// FuzzLines checks that the calls of a file do not depend on where its blocks end.
func FuzzLines(f *testing.F) {
	recorded, err := os.ReadFile("../../../../testdata/recorded/claude-code/transcript.jsonl")
	require.NoError(f, err)
	f.Add(string(bytes.TrimSpace(recorded)))
	f.Add(answer("msg_1", "", "[]") + `{"isSidechain":false,"subtype":"compact_boundary","uuid":"u"}` + "\n" +
		`{"isSidechain":false,"type":"progress","data":{"message":` + strings.TrimSpace(answer("msg_2", "", "[]")) + "}}")
	f.Add(codexLine("session_meta", `"id":"a"`) + codexLine("turn_context", `"model":"gpt-5"`) + count("5") + count("5") + codexLine("compacted", "") +
		codexLine("event_msg", `"type":"thread_settings_applied","thread_settings":{"service_tier":"flex"}`) +
		codexLine("session_meta", `"id":"b","forked_from_id":"a"`) + count("9"))
	f.Add(`{"sessionId":"s","projectHash":"p"}` + "\n" + `{"$set":{"messages":[{"id":"a","type":"gemini","model":"m","tokens":{"input":9}}]}}`)
	f.Fuzz(func(t *testing.T, file string) {
		together, _ := read(file, wholeFile)
		apart, _ := read(file, 1)
		// Apart, each line of an answer has a record, and not only the last.
		all := map[string]bool{}
		for _, r := range apart {
			all[fmt.Sprint(r)] = true
		}
		for _, r := range together {
			require.True(t, all[fmt.Sprint(r)], r)
		}
	})
}
