package reconcile_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/bills"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/history"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/historytest"
	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/reconcile"
)

// month returns a bill of a dollar on each of 30 days, and calls of a tenth of a cent that are spread over them.
func month(t testing.TB, calls int) (*bills.Reader, *history.History) {
	const days, spanJSON = 30, `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"%032x","spanId":"%016[1]x","startTimeUnixNano":"%d","endTimeUnixNano":"%d",` +
		`"attributes":[{"key":"gen_ai.request.model","value":{"stringValue":"claude-sonnet-5"}},{"key":"gen_ai.usage.output_tokens","value":{"intValue":"100"}}]}]}]}]}` + "\n"
	first := time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	costs := bytes.NewBufferString("usage_date_utc,model,token_type,cost_usd\n")
	for day := range days {
		fmt.Fprintf(costs, "%s,Claude Sonnet 5,output,1.00\n", first.AddDate(0, 0, day).Format(time.DateOnly))
	}
	var reader bills.Reader
	require.NoError(t, reader.Read("costs", costs))
	var spans []byte
	for i := range calls {
		start := first.Add(days * bills.Day / time.Duration(calls) * time.Duration(i))
		spans = fmt.Appendf(spans, spanJSON, i+1, start.UnixNano(), start.Add(time.Minute).UnixNano())
	}
	return &reader, historytest.Load(t, spans)
}

func TestMoneyAloneExplainsOnlyTheDaysWithNoCall(t *testing.T) {
	reader, h := month(t, 10)
	result, err := reconcile.New(reader.Bill(), h.Whole())
	require.NoError(t, err)
	require.Len(t, result.Rows, 30)
	require.Equal(t, reconcile.Balance{
		Billed: 30, Traced: 0.01, Gap: 29.99, Calls: 10, Causes: reconcile.Causes{Untraced: 20, Unexplained: 9.99},
	}, result.Balance)
}

func BenchmarkNew(b *testing.B) {
	for _, calls := range []int{1000, 300_000} {
		reader, h := month(b, calls)
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			for b.Loop() {
				result, err := reconcile.New(reader.Bill(), h.Whole())
				require.NoError(b, err)
				require.InDelta(b, calls, result.Calls, float64(calls)/1000)
			}
		})
	}
}
