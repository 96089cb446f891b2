package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// dialects times every recording, and prints the middle one and the slowest.
func dialects() {
	names, sides := recorded("../testdata/recorded", newProcessor(nil))
	ns := race(append(sides, onSpans(batch(512, callWithAttributes), newProcessor(nil)))...)
	call, order := ns[len(names)], make([]int, len(names))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ns[b], ns[a]) })
	slower(fmt.Sprintf("The middle one of %d recordings, beside a call", len(names)), median(ns[:len(names)]), call, 0)
	for _, i := range order[:5] {
		slower("  "+names[i], ns[i], call, 0)
	}
}

// The content benchmark times JSON, so raw usage beside token attributes is taken out here.
var rawJSON = []string{"output.value", "ai.response.providerMetadata", "gcp.vertex.agent.llm_response"}

var outputKey = regexp.MustCompile(`output_token(s|_count)$|count.completion$|(completion|output)Tokens$`)

var idKeys = []string{"gen_ai.response.id", "ai.response.id", "anthropic.request.id", "request_id"}

// prepare makes a recorded record the nth copy, and reports whether it has usage.
func prepare(attributes pcommon.Map, n int) (hasUsage bool) {
	attributes.RemoveIf(func(key string, _ pcommon.Value) bool { return slices.Contains(rawJSON, key) })
	for key, value := range attributes.All() {
		if slices.Contains(idKeys, key) {
			value.SetStr(fmt.Sprint(stamp, n, value.Str()))
		}
		hasUsage = hasUsage || outputKey.MatchString(key)
	}
	return hasUsage
}

const recordedBatch = 512

// recorded returns a side for each recording in the folder, with its records that have usage repeated to fill a batch.
func recorded(folder string, process func(ptrace.Traces)) (names []string, sides []side) {
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*", "*s.jsonl"))) {
		lines := slices.Collect(bytes.Lines(must(os.ReadFile(path))))
		var s side
		if filepath.Base(path) == "logs.jsonl" {
			s = recordedLogs(lines)
		} else {
			s = recordedSpans(lines, process)
		}
		if s != nil {
			names, sides = append(names, filepath.Base(filepath.Dir(path))+" "+filepath.Base(path[:len(path)-len(".jsonl")])), append(sides, s)
		}
	}
	return names, sides
}

func recordedSpans(lines [][]byte, process func(ptrace.Traces)) side {
	all, scopes := ptrace.NewTraces(), map[string]ptrace.SpanSlice{}
	resource := all.ResourceSpans().AppendEmpty()
	for n := 0; all.SpanCount() < recordedBatch; n++ {
		for _, line := range lines {
			for _, rs := range must((&ptrace.JSONUnmarshaler{}).UnmarshalTraces(line)).ResourceSpans().All() {
				for _, ss := range rs.ScopeSpans().All() {
					ss.Spans().RemoveIf(func(span ptrace.Span) bool {
						span.SetTraceID(stampedTrace(n))
						delay(span, time.Duration(n)*100*time.Second)
						return !prepare(span.Attributes(), n)
					})
					if _, seen := scopes[ss.Scope().Name()]; !seen {
						scope := resource.ScopeSpans().AppendEmpty()
						ss.Scope().CopyTo(scope.Scope())
						scopes[ss.Scope().Name()] = scope.Spans()
					}
					ss.Spans().MoveAndAppendTo(scopes[ss.Scope().Name()])
				}
			}
		}
		if all.SpanCount() == 0 {
			return nil // its usage is all JSON
		}
	}
	encoded := must((&ptrace.ProtoMarshaler{}).MarshalTraces(all))
	return func() (func(), int) {
		traces := decodeTraces(encoded)
		return func() { process(traces) }, traces.SpanCount()
	}
}

func recordedLogs(lines [][]byte) side {
	all := plog.NewLogs()
	scope := all.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty()
	for n := 0; all.LogRecordCount() < recordedBatch; n++ {
		for _, line := range lines {
			for _, rl := range must((&plog.JSONUnmarshaler{}).UnmarshalLogs(line)).ResourceLogs().All() {
				for _, sl := range rl.ScopeLogs().All() {
					sl.LogRecords().RemoveIf(func(record plog.LogRecord) bool { return !prepare(record.Attributes(), n) })
					if sl.LogRecords().Len() > 0 {
						sl.Scope().CopyTo(scope.Scope())
					}
					sl.LogRecords().MoveAndAppendTo(scope.LogRecords())
				}
			}
		}
		if all.LogRecordCount() == 0 {
			return nil // it has no usage
		}
	}
	encoded := must((&plog.ProtoMarshaler{}).MarshalLogs(all))
	process := newLogsProcessor()
	return func() (func(), int) {
		logs := must((&plog.ProtoUnmarshaler{}).UnmarshalLogs(fresh(encoded)))
		for _, record := range logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().All() {
			record.SetTimestamp(pcommon.NewTimestampFromTime(at) + pcommon.Timestamp(stamps.Add(1)))
		}
		return func() { process(logs) }, logs.LogRecordCount()
	}
}
