package reconcile_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/archive"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/bills"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/reconcile"
	"github.com/cacheusage/cacheusage/internal/engine"
)

// BenchmarkNew reconciles a month of calls that are already loaded with a bill by the day.
func BenchmarkNew(b *testing.B) {
	const days, spanJSON = 30, `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"%032x","spanId":"%016[1]x","startTimeUnixNano":"%d","endTimeUnixNano":"%d",` +
		`"attributes":[{"key":"gen_ai.request.model","value":{"stringValue":"claude-sonnet-5"}},{"key":"gen_ai.usage.output_tokens","value":{"intValue":"100"}}]}]}]}]}` + "\n"
	first := time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	costs := bytes.NewBufferString("usage_date_utc,model,token_type,cost_usd\n")
	for day := range days {
		fmt.Fprintf(costs, "%s,Claude Sonnet 5,output,1.00\n", first.AddDate(0, 0, day).Format(time.DateOnly))
	}
	var reader bills.Reader
	require.NoError(b, reader.Read("costs", costs))
	e, err := engine.New(engine.DefaultConfig())
	require.NoError(b, err)
	for _, calls := range []int{1000, 300_000} {
		var spans []byte
		for i := range calls {
			start := first.Add(days * bills.Day / time.Duration(calls) * time.Duration(i))
			spans = fmt.Appendf(spans, spanJSON, i+1, start.UnixNano(), start.Add(time.Minute).UnixNano())
		}
		path := filepath.Join(b.TempDir(), "traces.jsonl")
		require.NoError(b, os.WriteFile(path, spans, 0o600))
		files, err := archive.Find([]string{path})
		require.NoError(b, err)
		h, err := history.Load(e, files, history.Options{Report: true, Progress: func(int) {}})
		require.NoError(b, err)
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			for b.Loop() {
				result, err := reconcile.New(reader.Bill(), h.Whole())
				require.NoError(b, err)
				require.InDelta(b, calls, result.Calls, float64(calls)/1000)
			}
		})
	}
}
