package main_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const tenthOfMillion = 100_000

func TestReconcileNamesEachCause(t *testing.T) {
	const n = tenthOfMillion
	unknown := sonnetCall(0, n, 0, n, n).to("anthropic", "claude-example-9-20261201")
	for name, c := range map[string]struct {
		bill  []billedUse
		calls []timedCall
		want  causeAmounts
	}{
		"nothing":     {[]billedUse{{tokens: [5]int64{n, n, n, 0, n}}}, []timedCall{sonnetCall(0, n, n, n, n)}, nil},
		"untraced":    {[]billedUse{{tokens: [5]int64{2 * n, 0, 0, 0, 2 * n}}}, []timedCall{sonnetCall(0, n, 0, 0, n)}, causeAmounts{"untraced": 1.2}},
		"overcounted": {[]billedUse{{tokens: [5]int64{n, 0, 0, 0, n}}}, []timedCall{sonnetCall(0, 2*n, 0, 0, 2*n)}, causeAmounts{"overcounted": -1.2}},
		"an idle day": {nil, []timedCall{sonnetCall(0, n, 0, 0, n)}, causeAmounts{"overcounted": -1.2}},
		"ttl":         {[]billedUse{{tokens: [5]int64{n, 0, 0, n, n}}}, []timedCall{sonnetCall(0, n, 0, n, n)}, causeAmounts{"ttl": 0.15}},
		"cache":       {[]billedUse{{tokens: [5]int64{n, n, 0, 0, n}}}, []timedCall{sonnetCall(0, 2*n, 0, 0, n)}, causeAmounts{"cache": -0.18}},
		"rate":        {[]billedUse{{tokens: [5]int64{n, 0, 0, 0, n}, factor: 0.9}}, []timedCall{sonnetCall(0, n, 0, 0, n)}, causeAmounts{"rate": -0.12}},
		"unpriced":    {[]billedUse{{tokens: [5]int64{n, 0, 0, n, n}, model: "claude-example-9"}}, []timedCall{unknown}, causeAmounts{"unpriced": 1.6}},
		"unpriced and untraced": {
			[]billedUse{{tokens: [5]int64{n, 0, n, 0, 2 * n}, model: "claude-example-9"}}, []timedCall{unknown}, causeAmounts{"unpriced": 1.45, "untraced": 1},
		},
		"a discount, a wrong TTL and missing calls at once": {
			[]billedUse{{tokens: [5]int64{2 * n, 0, 0, 2 * n, 2 * n}, factor: 0.5}}, []timedCall{sonnetCall(0, n, 0, n, n)},
			causeAmounts{"ttl": 0.15, "rate": -0.8, "untraced": 0.8},
		},
		"a batch that is not traced is no discount": {
			[]billedUse{{tokens: [5]int64{n, 0, 0, 0, n}}, {tokens: [5]int64{n, 0, 0, 0, n}, factor: 0.5, tier: "batch"}},
			[]timedCall{sonnetCall(0, n, 0, 0, n)}, causeAmounts{"untraced": 0.6},
		},
		"a TTL that the span reports is not blamed": {
			[]billedUse{{tokens: [5]int64{n, 0, 0, n, n}}},
			[]timedCall{sonnetCall(0, n, 0, n, n).with(values{
				"anthropic.usage.cache_creation.ephemeral_5m_input_tokens": n, "anthropic.usage.cache_creation.ephemeral_1h_input_tokens": 0,
			})},
			causeAmounts{"untraced": 0.4, "overcounted": -0.25},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			w.writeAnthropicBill(1, c.bill...)
			w.writeCalls(c.calls...)
			r := w.reconcile(c.want)
			require.Len(t, r.Fixes, len(c.want))
			for _, fix := range r.Fixes {
				require.Contains(t, c.want, fix.Cause)
				require.NotEmpty(t, fix.Advice)
			}
		})
	}
}

func TestReconcileConfigClosesItsPartOfTheGap(t *testing.T) {
	const n = tenthOfMillion
	w := newWorkspace(t)
	var bill []billedUse
	var calls []timedCall
	for day, factor := range []float64{1, 0.85, 0.85, 0.7} {
		bill = append(bill, billedUse{day: day, tokens: [5]int64{n, n, 0, n, 2 * n}, factor: factor})
		calls = append(calls, sonnetCall(day, n, n, n, n))
	}
	w.writeAnthropicBill(4, bill...)
	w.writeCalls(calls...)
	before := w.reconcile(causeAmounts{"ttl": 0.6, "rate": -1.62 * 0.6, "untraced": 3.4})
	require.Equal(t, `rules:
  - match: {cache_usage.provider: "anthropic", cache_usage.model: "claude-sonnet-5"}
    from: 2026-12-28
    ttl: 1h
  - match: {cache_usage.provider: "anthropic"}
    from: 2026-12-29
    until: 2026-12-31
    multiplier: 0.85
  - match: {cache_usage.provider: "anthropic"}
    from: 2026-12-31
    multiplier: 0.7
`, before.Config)
	require.Contains(t, w.run("reconcile", "--bill", "bills", "data"), before.Config)
	w.applyConfig(before.Config)
	require.Empty(t, w.reconcile(causeAmounts{"untraced": 3.4}).Config)

	// A multiplier is on list prices, whatever the spans have now.
	w.writeAnthropicBill(4, bill[0], bill[1], bill[2], billedUse{day: 3, tokens: bill[3].tokens, factor: 0.6})
	require.Contains(t, w.reconcile(causeAmounts{"untraced": 3.3, "rate": -0.162}).Config, "multiplier: 0.6\n")
}

func TestReconcileGivesNoRuleThatWouldMislead(t *testing.T) {
	const n = tenthOfMillion
	w := newWorkspace(t)
	w.writeAnthropicBill(1, billedUse{tokens: [5]int64{n, 0, 3 * n, n, 0}}, billedUse{tokens: [5]int64{4: n}, factor: 1.2})
	w.writeCalls(sonnetCall(0, n, 0, 4*n, n))
	r := w.reconcile(causeAmounts{"ttl": 0.15, "rate": 0.2})
	require.Empty(t, r.Config)
	require.Contains(t, r.Fixes[1].Advice, "output cost $12 a million on the bill and $10 in traces")
}

func TestReconcileWithOneExport(t *testing.T) {
	const n = tenthOfMillion
	w := newWorkspace(t)
	bill := []billedUse{
		{day: 0, tokens: [5]int64{n, 0, 0, 0, 2 * n}}, {day: 1, tokens: [5]int64{n, 0, 0, 0, n}},
		{day: 2, tokens: [5]int64{n, 0, 0, n, n}}, {day: 3, tokens: [5]int64{n, n, 0, 0, n}},
	}
	w.writeCalls(sonnetCall(0, n, 0, 0, n), sonnetCall(2, n, 0, n, n), sonnetCall(3, 2*n, 0, 0, n))

	w.writeAnthropicBill(4, bill...)
	require.NoError(t, os.Remove(w.path("bills/usage.json")))
	require.Zero(t, w.reconcile(causeAmounts{"unexplained": 1, "untraced": 1.2, "ttl": 0.15, "cache": -0.18}).Estimated)

	w.writeAnthropicBill(4, bill...)
	require.NoError(t, os.Remove(w.path("bills/cost.json")))
	require.InDelta(t, 6.22, w.reconcile(causeAmounts{"untraced": 2.2, "ttl": 0.15, "cache": -0.18}).Estimated, 1e-9)
	require.Contains(t, w.stderr, "is an estimate")

	// Daily totals, which are 10 cents above what the tokens cost on the first day.
	total := func(cents int) []string {
		return []string{fmt.Sprintf(`{"currency":"USD","amount":"%d","model":null}`, cents)}
	}
	w.write("bills/cost.json", anthropicPage(total(230), total(120), total(160), total(122)))
	require.InDelta(t, 6.32, w.reconcile(causeAmounts{"unexplained": 0.1, "untraced": 2.2, "ttl": 0.15, "cache": -0.18}).Billed, 1e-9)
	require.Contains(t, w.stderr, "one total for a day")
	require.NoError(t, os.Remove(w.path("bills/usage.json")))
	w.reconcile(causeAmounts{"unexplained": 1.07, "untraced": 1.2})
}

func TestReconcileWithOpenAIsExports(t *testing.T) {
	const n, day = tenthOfMillion, "1798416000,1798502400,"
	w := newWorkspace(t)
	w.write("bills/usage.csv", []byte("start_time,end_time,model,input_tokens,input_cached_tokens,output_tokens\n"+
		day+"gpt-4o-2024-08-06,200000,100000,100000\n"+day+"gpt-example-9,5,0,5\n"))
	w.writeCalls(sonnetCall(0, n, n, 0, n).to("openai", "gpt-4o"), sonnetCall(0, 10*n, 0, 0, 0).to("openai", "text-embedding-3-small"))
	require.Contains(t, w.reconcile(causeAmounts{"overcounted": -0.02}).Warnings[0], "count as $0: gpt-example-9.")

	w.write("bills/cost.csv", []byte("start_time,end_time,amount_value,line_item\n"+day+`0.25,"gpt-4o-2024-08-06, input"`+"\n"+
		day+`0.125,"gpt-4o-2024-08-06, cached input"`+"\n"+day+`1,"gpt-4o-2024-08-06, output"`+"\n"+day+"0.02,text-embedding-3-small\n"))
	require.InDelta(t, 1.395, w.reconcile(nil).Billed, 1e-9)
}

func TestReconcileAllowsForMidnight(t *testing.T) {
	late := func(day int, tokens int64) timedCall {
		c := sonnetCall(day, tokens, 0, 0, tokens)
		c.at, c.takes = c.at+12*time.Hour-time.Minute, 2*time.Minute
		return c
	}
	on := func(day int, tokens int64) billedUse {
		return billedUse{day: day, tokens: [5]int64{tokens, 0, 0, 0, tokens}}
	}
	for name, c := range map[string]struct {
		bill           []billedUse
		moved, leftOut int
	}{
		"billed by their start": {[]billedUse{on(0, 2000), on(1, 4000), on(2, 8000)}, 0, 1},
		"billed by their end":   {[]billedUse{on(0, 1000), on(1, 2000), on(2, 4000)}, 4, 1},
		"billed either way":     {[]billedUse{on(0, 2000), on(2, 12000)}, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t)
			w.writeAnthropicBill(3, c.bill...)
			w.writeCalls(late(-1, 1000), late(0, 2000), late(1, 4000), late(2, 8000))
			r := w.reconcile(nil)
			require.Equal(t, c.moved, r.MovedCalls)
			require.Equal(t, c.leftOut, r.LeftOut[0].Calls)
		})
	}
}

func TestReconcileStatesWhatItLeavesOut(t *testing.T) {
	w := newWorkspace(t)
	w.writeAnthropicBill(1, billedUse{tokens: [5]int64{1000, 0, 0, 0, 100}})
	c := sonnetCall(0, 1000, 0, 0, 100)
	w.writeCalls(c, sonnetCall(1, 1000, 0, 0, 100), sonnetCall(-1, 1000, 0, 0, 100), c.to("aws.bedrock", "global.anthropic.claude-sonnet-5"))
	require.InDelta(t, 0.003, w.reconcile(nil).Traced, 1e-12)
	require.Contains(t, w.stderr, "Left out: 2 calls to anthropic ($0.006000), as the bill does not cover that time.")
	require.Contains(t, w.stderr, "Left out: 1 call to aws.bedrock ($0.003000), as no bill is of that provider.")
}

func TestReconcileBillsSearchesAndAdvisorsApart(t *testing.T) {
	w := newWorkspace(t)
	cost := func(model, tokenType, cents string) string {
		return fmt.Sprintf(`{"currency":"USD","cost_type":"tokens","model":%q,"token_type":%q,"amount":%q}`, model, tokenType, cents)
	}
	w.write("bills/cost.json", anthropicPage([]string{
		cost("claude-sonnet-5", "uncached_input_tokens", "0.2"), cost("claude-sonnet-5", "output_tokens", "0.1"),
		cost("claude-opus-5-5", "uncached_input_tokens", "0.8"), cost("claude-opus-5-5", "output_tokens", "0.4"),
		`{"currency":"USD","cost_type":"web_search","amount":"3"}`, `{"currency":"USD","cost_type":"code_execution","amount":"50"}`,
	}))
	advised := sonnetCall(0, 1000, 0, 0, 100).with(values{"anthropic.usage": `{"input_tokens":1000,"output_tokens":100,
		"server_tool_use":{"web_search_requests":3},"iterations":[{"type":"message","input_tokens":1000,"output_tokens":100},
		{"type":"advisor_message","model":"claude-opus-5-5","input_tokens":2000,"output_tokens":200}]}`})
	w.write("data/traces.jsonl", line(w, traces(w, span{id: 1, attributes: advised.attributes})))
	w.write("config.yaml", []byte("processors: {cache_usage: {attributes: {raw_usage: [anthropic.usage]}}}"))
	w.run("reprice", "--config", "config.yaml", "--apply", "--backup", w.TempDir()+"/backup", "data")
	r := w.reconcile(causeAmounts{"not_usage": 0.5})
	require.Len(t, r.Rows, 4)
	require.Contains(t, r.Fixes[0].Advice, "code execution $0.50")
}

func TestReconcileReadsTheClouds(t *testing.T) {
	const n, day = tenthOfMillion, "2026-12-28T00:00:00Z,2026-12-29T00:00:00Z,"
	w := newWorkspace(t)
	w.write("bills/cur.csv", []byte(`lineItem/UsageStartDate,lineItem/UsageEndDate,lineItem/LineItemType,product/ProductName,lineItem/UsageType,lineItem/UsageAmount,lineItem/UnblendedCost
`+day+`Usage,Amazon Bedrock,USE1-Claude4.6Sonnet-input-tokens-cross-region-global,100,0.3
`+day+`Usage,Amazon Bedrock,USE1-NovaPro-input-tokens,100,0.08
`+day+`Usage,Amazon Elastic Compute Cloud,BoxUsage:t3.micro,24,7
`))
	w.write("bills/focus.csv", []byte(`ChargePeriodStart,ChargePeriodEnd,ChargeCategory,ServiceName,ChargeDescription,BilledCost,BillingCurrency,PricingQuantity,PricingUnit
`+day+`Usage,Azure OpenAI,gpt 4o 1120 Inp glbl Tokens,0.2,USD,100,1K
`+day+`Usage,Azure OpenAI,gpt 4o 1120 Outp glbl Tokens,0.8,USD,100,1K
`+day+`Usage,Azure OpenAI,Provisioned Managed Global Unit,5,USD,1,Hours
`+day+`Usage,Vertex AI,Flash Lite GA Text Input - Predictions,0.05,USD,,
`+day+`Usage,Virtual Machines,D2 v5,9,USD,24,Hours
`))
	input := sonnetCall(0, n, 0, 0, 0)
	w.writeCalls(input.to("aws.bedrock", "global.anthropic.claude-sonnet-4-6"), input.to("aws.bedrock", "us.amazon.nova-pro-v1:0"),
		sonnetCall(0, n, 0, 0, n).to("azure.ai.openai", "gpt-4o"), input.to("gcp.vertex_ai", "gemini-2.5-flash"))
	r := w.reconcile(causeAmounts{"rate": -0.25, "not_usage": 5, "unexplained": 0.02})
	var rows []string
	for _, row := range r.Rows {
		rows = append(rows, row.Provider+" "+row.Model)
	}
	require.Equal(t, []string{"aws.bedrock amazon.nova-pro-v1:0", "aws.bedrock claude-sonnet-4-6", "azure (not usage)", "azure gpt-4o", "gcp (no model)"}, rows)
	w.applyConfig(r.Config)
	w.reconcile(causeAmounts{"not_usage": 5, "unexplained": 0.02})
}

// Whatever else is wrong, the printed rules leave no rate or TTL gap, and what was not traced keeps its billed cost.
func TestReconcileRandomBills(t *testing.T) {
	for seed := range uint64(5) {
		random, w := rand.New(rand.NewPCG(seed, 0)), newWorkspace(t)
		factor, untraced := float64(50+random.IntN(49))/100, 0.0
		var bill []billedUse
		var calls []timedCall
		for range 40 {
			u := billedUse{day: random.IntN(5), factor: factor}
			for _, i := range []int{0, 1, 3, 4} {
				u.tokens[i] = 1 + random.Int64N(30_000)
			}
			if bill = append(bill, u); random.IntN(4) > 0 {
				calls = append(calls, sonnetCall(u.day, u.tokens[0], u.tokens[1], u.tokens[3], u.tokens[4]))
			} else {
				untraced += u.dollars(0) + u.dollars(1) + u.dollars(3) + u.dollars(4)
			}
		}
		w.writeAnthropicBill(5, bill...)
		w.writeCalls(calls...)
		before := w.reconcileAny()
		require.InDelta(t, untraced, before.Causes["untraced"], 1e-6, "seed %d", seed)
		w.applyConfig(before.Config)
		w.reconcile(causeAmounts{"untraced": untraced})
	}
}

func TestReconcileMaxGap(t *testing.T) {
	w := newWorkspace(t)
	w.writeAnthropicBill(1, billedUse{tokens: [5]int64{4: 100_000}})
	status := func(limit string) int {
		_, err := w.try("reconcile", "--bill", "bills", "data", "--max-gap", limit)
		if err == nil {
			return 0
		}
		var exit *exec.ExitError
		require.ErrorAs(t, err, &exit)
		return exit.ExitCode()
	}
	for _, output := range []int64{98_000, 102_000} {
		w.writeCalls(sonnetCall(0, 0, 0, 0, output))
		require.Equal(t, 0, status("2%"))
		require.Equal(t, 2, status("1.9%"))
		require.Contains(t, w.stderr, "(2.0% of the bill), and --max-gap is 1.9%")
	}
	for _, bad := range []string{"2", "-1%", "NaN%", "%"} {
		require.Equal(t, 1, status(bad), bad)
	}
	w.write("bills/cost.json", []byte(strings.Replace(string(w.read("bills/cost.json")), "false", "true", 1)))
	require.Equal(t, 2, status("50%"))
	require.Contains(t, w.stderr, "cut short")
}

func TestReconcileArguments(t *testing.T) {
	w := newWorkspace(t)
	w.writeAnthropicBill(1, billedUse{tokens: [5]int64{4: 2000}})
	w.writeCalls(sonnetCall(0, 0, 0, 0, 1000))
	r := decode[reconciled](w, "reconcile", "--bill", "bills/cost.json", "bills/usage.json", "data/traces.jsonl")
	require.InDelta(t, 0.01, r.Causes["untraced"], 1e-9, "both exports are read")

	w.write("bills/groceries.csv", []byte("day,item,cost\n2026-12-01,tea,3.50\n"))
	w.refuses("groceries.csv: not a bill", "reconcile", "--bill", "bills/groceries.csv", "data")
	w.refuses("traces.jsonl: not a bill", "reconcile", "--bill", "data/traces.jsonl", "data")
	w.refuses("nothing to reconcile in data", "reconcile", "--bill", "data", "data")
	w.write("empty.csv", []byte("usage_date_utc,model,cost_usd\n"))
	w.refuses("nothing to reconcile in empty.csv", "reconcile", "--bill", "empty.csv", "data")
	w.refuses("--bill is missing", "reconcile", "data")
	w.refuses("name the stored telemetry", "reconcile", "--bill", "bills/cost.json", "bills/usage.json")
	require.Contains(t, w.reconcileAny().Warnings[0], "groceries.csv is not a bill")
}

func TestReconcileKeepsTextAsText(t *testing.T) {
	w := newWorkspace(t)
	w.writeAnthropicBill(1, billedUse{tokens: [5]int64{4: 1000}, model: "=<script>x</script>"})
	w.writeCalls(sonnetCall(0, 0, 0, 0, 1000).to("anthropic", "a\x1b[2Jb"))
	require.Equal(t, `day,provider,model,calls,billed,traced,gap,untraced,overcounted,ttl,cache,rate,unpriced,not_usage,unexplained,estimated
2026-12-28,anthropic,'=<script>x</script>,0,0.01,0,0.01,0.01,0,0,0,0,0,0,0,0
2026-12-28,anthropic,"""a\x1b[2jb""",1,0,0,0,0,0,0,0,0,0,0,0,0
`, w.run("reconcile", "--bill", "bills", "data", "--format", "csv"))
	require.NotContains(t, w.run("reconcile", "--bill", "bills", "data", "--html", "bill.html"), "\x1b")
	require.Contains(t, string(w.read("bill.html")), "=&lt;script&gt;x")
	require.Contains(t, string(w.read("bill.html")), "<dt><b>untraced</b>: $0.010000</dt>")
	require.NotContains(t, string(w.read("bill.html")), "<script")
	w.refuses("must end in .html", "reconcile", "--bill", "bills", "--html", "data/traces.jsonl", "data")
}

func TestLimitOfTheDecimalsOfAMultiplier(t *testing.T) {
	for factor, printed := range map[float64]bool{0.8765: true, 0.87654: false} {
		w := newWorkspace(t)
		w.writeAnthropicBill(1, billedUse{tokens: [5]int64{tenthOfMillion, 0, 0, 0, tenthOfMillion}, factor: factor})
		w.writeCalls(sonnetCall(0, tenthOfMillion, 0, 0, tenthOfMillion))
		require.Equal(t, printed, strings.Contains(w.reconcileAny().Config, "multiplier: 0.8765"), factor)
	}
}

func TestLimitOfHowLongACallWithOneTimeMayHaveRun(t *testing.T) {
	for afterMidnight, moved := range map[time.Duration]int{10*time.Minute - time.Second: 1, 10 * time.Minute: 0} {
		w := newWorkspace(t)
		w.writeAnthropicBill(2, billedUse{tokens: [5]int64{1000, 0, 0, 0, 1000}})
		td := traces(t, span{id: 1, after: 12*time.Hour + afterMidnight, attributes: sonnetCall(0, 1000, 0, 0, 1000).attributes})
		only := td.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0)
		only.SetEndTimestamp(only.StartTimestamp())
		w.write("data/traces.jsonl", line(t, td))
		require.Equal(t, moved, w.reconcileAny().MovedCalls, afterMidnight)
	}
}
