package bills_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/cmd/cacheusage/internal/bills"
)

func read(t testing.TB, files ...string) *bills.Bill {
	var reader bills.Reader
	for i, text := range files {
		require.NoError(t, reader.Read(fmt.Sprint("file", i), strings.NewReader(text)))
	}
	return reader.Bill()
}

// describe writes each line as: provider, model, what it is for, its terms, dollars and count.
func describe(bill *bills.Bill) (lines []string) {
	for _, l := range bill.Lines {
		what := [...]string{bills.Unitemized: "calls", bills.Tokens: l.Bucket.String(), bills.Searches: "searches", bills.NotUsage: "fee:" + l.Name}[l.Kind]
		text := fmt.Sprint(l.Provider, " ", l.Model, " ", what, " ", l.Terms.Tier, " ", l.Terms.Speed, " ", l.Terms.Region)
		if l.Terms.LongContext {
			text += " long"
		}
		if l.HasMoney {
			text += fmt.Sprintf(" $%.6g", l.Dollars)
		}
		if l.HasCount {
			text += fmt.Sprintf(" x%.0f", l.Count)
		}
		lines = append(lines, strings.Join(strings.Fields(text), " "))
	}
	return lines
}

func totals(bill *bills.Bill) (dollars, count float64) {
	for _, line := range bill.Lines {
		dollars, count = dollars+line.Dollars, count+line.Count
	}
	return dollars, count
}

const (
	isoDay       = "2026-12-01T00:00:00Z,2026-12-02T00:00:00Z,"
	unixDay      = "1796083200,1796169600,"
	consoleHead  = "usage_date_utc,model,workspace,token_type,cost_usd,cost_type\n"
	awsHead      = "line_item_usage_start_date,line_item_usage_end_date,line_item_line_item_type,product_product_name,line_item_usage_type,line_item_usage_amount,line_item_unblended_cost"
	focusHead    = "ChargePeriodStart,ChargePeriodEnd,ChargeCategory,ServiceName,ChargeDescription,BilledCost,BillingCurrency,ConsumedQuantity,ConsumedUnit"
	opusOnAWS    = "Claude Opus 5.5 (Amazon Bedrock Edition),USE1-MP:USE1_"
	consoleCosts = consoleHead + "2026-12-01,Claude Haiku 4.5,Default,output,1.50,token\n2026-12-01,Claude Haiku 4.5,Default,output,1.50,token\n"
)

var first = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)

// page is one of Anthropic's, with the same result in each of some buckets of one width.
func page(from, until int, width time.Duration, hasMore bool, result string) string {
	var buckets []string
	for i := from; i < until; i++ {
		start := first.Add(time.Duration(i) * width)
		buckets = append(buckets, fmt.Sprintf(`{"starting_at":%q,"ending_at":%q,"results":[%s]}`, start.Format(time.RFC3339), start.Add(width).Format(time.RFC3339), result))
	}
	return fmt.Sprintf(`{"data":[%s],"has_more":%t}`, strings.Join(buckets, ","), hasMore)
}

const (
	dollar = `{"currency":"USD","amount":"100","model":"claude-haiku-4-5","cost_type":"tokens","token_type":"output_tokens"}`
	token  = `{"model":"claude-haiku-4-5","uncached_input_tokens":0,"output_tokens":1}`
)

var samples = map[string]struct {
	file string
	want []string
}{
	"Anthropic's costs": {page(0, 1, bills.Day, false, `{"currency":"USD","amount":"123.45","model":"claude-opus-5-5","cost_type":"tokens",
		"token_type":"cache_creation.ephemeral_1h_input_tokens","service_tier":"batch","context_window":"200k-1M","inference_geo":"us"},
		{"currency":"USD","amount":"2","cost_type":"web_search","model":null},{"currency":"USD","amount":"3","cost_type":"session_usage"}`),
		[]string{"anthropic claude-opus-5-5 cache_write_1h batch us long $1.2345", "anthropic searches $0.02", "anthropic fee:session usage $0.03"}},
	"Anthropic's analytics": {`{"data":[{"starting_at":"2026-12-01T00:00:00Z","ending_at":"2026-12-02T00:00:00Z",
		"group":{"model":"claude-opus-5-5","token_type":"output_tokens","speed":"fast"},"cost":{"amount":"85","list_amount":"100"}}]}`,
		[]string{"anthropic claude-opus-5-5 output fast $0.85"}},
	"Anthropic's usage": {page(0, 1, bills.Day, false, `{"model":"claude-opus-5-5","uncached_input_tokens":1,"cache_read_input_tokens":2,"output_tokens":0,
		"cache_creation":{"ephemeral_5m_input_tokens":3,"ephemeral_1h_input_tokens":0},"server_tool_use":{"web_search_requests":4}}`),
		[]string{"anthropic claude-opus-5-5 uncached x1", "anthropic claude-opus-5-5 cache_read x2", "anthropic claude-opus-5-5 cache_write_5m x3", "anthropic claude-opus-5-5 searches x4"}},
	"the Console's costs": {consoleCosts + "2026-12-01,Claude Haiku 3.5,Default,input_no_cache,0.10,token\n2026-12-01,--,Default,--,0.20,code_execution\n",
		[]string{"anthropic claude-haiku-4.5 output $3", "anthropic claude-haiku-3.5 uncached $0.1", "anthropic fee:code execution $0.2"}},
	"the Console's tokens by the hour": {"usage_date_utc,model_version,usage_input_tokens_no_cache,usage_output_tokens\n2026-12-01 10:00,claude-x,5,0\n2026-12-01 11:00,claude-x,6,0\n",
		[]string{"anthropic claude-x uncached x5", "anthropic claude-x uncached x6"}},
	"OpenAI's costs": {"start_time,end_time,amount_value,amount_currency,line_item,quantity,quantity_unit\n" +
		unixDay + `1,usd,"priority | gpt-5_1-2025-11-13, cached input, long context",7,tokens` + "\n" +
		unixDay + `0E-6176,usd,"gpt-image-2 image, output",,` + "\n" +
		unixDay + `2,usd,"batch api | gpt-6-sol, cache writes",3,1000_tokens` + "\n" +
		unixDay + "3,usd,text-embedding-3-small,,\n" + unixDay + "4,usd,web search tool calls,400,\n" + unixDay + "5,usd,file search tool calls,9,\n" +
		unixDay + "6,usd,,,\n1796169600,1796256000,,,,,\n",
		[]string{
			"openai gpt-5.1-2025-11-13 cache_read priority long $1 x7", "openai gpt-image-2 output $0", "openai gpt-6-sol cache_write batch $2 x3000",
			"openai text-embedding-3-small calls $3", "openai searches $4 x400", "openai fee:file search tool calls $5", "openai calls $6",
		}},
	"OpenAI's usage": {"start_time,end_time,model,batch,input_tokens,input_cached_tokens,input_cache_write_tokens,input_cache_write_12h_tokens,output_tokens\n" +
		unixDay + "gpt-6-sol,TRUE,100.0,20.0,30.0,5.0,0.0\n",
		[]string{"openai gpt-6-sol uncached batch x50", "openai gpt-6-sol cache_read batch x20", "openai gpt-6-sol cache_write batch x25", "openai gpt-6-sol cache_write_12h batch x5"}},
	"AWS's report": {awsHead + "\n" +
		isoDay + "Usage," + opusOnAWS + "CacheWrite1hInputTokenCount_Global_Batch-Units,0.5,2\n" +
		isoDay + "Usage," + opusOnAWS + "cache_write_tokens_standard-Units,1,5.5\n" +
		isoDay + "EdpDiscount," + opusOnAWS + "cache_write_tokens_standard-Units,1,-0.5\n" +
		isoDay + "Usage,Amazon Bedrock,USE1-Claude4.6Sonnet-cache-read-input-token-count-cross-region-global,10,0.003\n" +
		"2026-12-01T00:00:00Z,2027-01-01T00:00:00Z,Tax,Amazon Bedrock,,1,0.7\n" + isoDay + "Usage,Amazon Simple Storage Service,TimedStorage,1,99\n",
		[]string{
			"aws.bedrock claude-opus-5.5 cache_write_1h batch global $2 x500000", "aws.bedrock claude-opus-5.5 cache_write_5m regional $5.5 x1000000",
			"aws.bedrock claude-opus-5.5 cache_write_5m regional $-0.5 x0", "aws.bedrock claude4.6sonnet cache_read global $0.003 x10000", "aws.bedrock fee:tax $0.7",
		}},
	"AWS's net costs hold the discount": {awsHead + ",line_item_net_unblended_cost\n" +
		isoDay + "EdpDiscount," + opusOnAWS + "OutputTokenCount-Units,0,-2,\n" + isoDay + "Usage," + opusOnAWS + "OutputTokenCount-Units,1,22,20\n",
		[]string{"aws.bedrock claude-opus-5.5 output regional $20 x1000000"}},
	"a spreadsheet's semicolons": {strings.ReplaceAll(consoleCosts, ",", ";"), []string{"anthropic claude-haiku-4.5 output $3"}},
	"AWS's FOCUS": {focusHead + ",x_UsageType\n" + isoDay + "Usage,Claude Opus 5.5 (Amazon Bedrock Edition),,22,USD,1,1M tokens,USE1-MP:USE1_OutputTokenCount-Units\n",
		[]string{"aws.bedrock claude-opus-5.5 output regional $22 x1000000"}},
	"FOCUS": {focusHead + ",x_BilledCostInUsd,x_CurrencyConversionRate\n" +
		"2026-12-01T00:00Z,2026-12-02T00:00Z,Usage,Azure OpenAI,5.4 mini cd Inp Gl 1M Tokens,0.9,EUR,2,1M,1,\n" +
		"2026-12-01 08:00:00 UTC,2026-12-01 09:00:00 UTC,Usage,Vertex AI,Gemini 3.7 Flash Global Text Input - Predictions,300,JPY,5,count,,150\n" +
		isoDay + "Usage,Gemini API,Generate content cached input token count gemini 4 argon text,3,USD,5,Units,,\n" +
		isoDay + "Usage,Vertex AI,Vector Search Index Serving,4,USD,1,hour,,\n" + isoDay + "Credit,Vertex AI,Gemini Text Input - Predictions,-1,USD,,,,\n" +
		isoDay + "Usage,Compute Engine,N2 Core,99,CHF,1,hour,,\n",
		[]string{
			"azure gpt-5.4-mini cache_read global $1 x2000000", "gcp gemini-3.7-flash uncached global $2 x5", "gcp gemini-4-argon cache_read regional $3",
			"gcp fee:vector search index serving $4", "gcp fee:credit $-1",
		}},
}

func gzipped(t testing.TB, text string) string {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	_, err := z.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, z.Close())
	return out.String()
}

func TestFormats(t *testing.T) {
	for name, sample := range samples {
		t.Run(name, func(t *testing.T) {
			for _, files := range [][]string{
				{sample.file}, {sample.file, sample.file}, {gzipped(t, sample.file)},
				{"\ufeff\r\n" + strings.ReplaceAll(sample.file, "\n", "\r\n\r\n")},
			} {
				bill := read(t, files...)
				require.ElementsMatch(t, sample.want, describe(bill))
				require.Empty(t, bill.Warnings)
			}
		})
	}
}

func parquetSample(t testing.TB) string {
	type awsRow struct {
		Start   time.Time         `parquet:"line_item_usage_start_date,timestamp(millisecond)"`
		Product map[string]string `parquet:"product"`
		End     time.Time         `parquet:"line_item_usage_end_date,timestamp(microsecond)"`
		Type    string            `parquet:"line_item_usage_type"`
		Amount  float64           `parquet:"line_item_usage_amount"`
		Cost    int64             `parquet:"line_item_unblended_cost,decimal(4:18)"`
		Net     *float64          `parquet:"line_item_net_unblended_cost"`
	}
	opus := map[string]string{"region": "us-east-1", "product_name": "Claude Opus 5.5 (Amazon Bedrock Edition)"}
	var file bytes.Buffer
	require.NoError(t, parquet.Write(&file, []awsRow{
		{first, opus, first.Add(time.Hour), "USE1-MP:USE1_output_tokens_global_standard-Units", 0.123456, 24691, nil},
		{first, nil, first.Add(time.Hour), "BoxUsage", 1, 10000, nil},
	}))
	return file.String()
}

func TestParquet(t *testing.T) {
	file := parquetSample(t)
	require.Equal(t, []string{"aws.bedrock claude-opus-5.5 output global $2.4691 x123456"}, describe(read(t, file)))
	require.ErrorContains(t, new(bills.Reader).Read("a", strings.NewReader(file[:len(file)-9])), "cut short")
}

func TestOverlapsCountOnce(t *testing.T) {
	const day, total = bills.Day, `{"currency":"USD","amount":"100","model":null}`
	part := func(kind string) string {
		return awsHead + "\n" + isoDay + "Usage," + opusOnAWS + kind + "TokenCount-Units,0,1\n"
	}
	for name, c := range map[string]struct {
		files          []string
		dollars, count float64
		warning        string
	}{
		"pages":                      {[]string{page(0, 3, day, true, dollar), page(2, 5, day, false, dollar)}, 5, 0, ""},
		"pages in one file":          {[]string{page(0, 3, day, true, dollar) + page(2, 5, day, false, dollar)}, 5, 0, ""},
		"a list of pages":            {[]string{"[" + page(0, 3, day, true, dollar) + "," + page(3, 5, day, false, "") + "]"}, 3, 0, ""},
		"hours of one day":           {[]string{page(0, 10, time.Hour, true, token), page(8, 24, time.Hour, false, token)}, 0, 24, ""},
		"hours and their day":        {[]string{page(0, 24, time.Hour, false, token), page(0, 1, day, false, strings.Replace(token, ":1}", ":24}", 1))}, 0, 24, ""},
		"totals and their items":     {[]string{page(0, 2, day, false, total), page(0, 1, day, false, dollar)}, 2, 0, ""},
		"the Console and the API":    {[]string{consoleCosts, page(0, 1, day, false, strings.Replace(dollar, "100", "299.6", 1))}, 2.996, 0, ""},
		"two workspaces":             {[]string{consoleCosts, strings.ReplaceAll(consoleCosts, "Default", "Other")}, 6, 0, ""},
		"parts of one report":        {[]string{part("Input"), part("Output"), part("Input")}, 2, 0, ""},
		"an export that came early":  {[]string{consoleCosts, strings.ReplaceAll(consoleCosts, "1.50", "2.50")}, 5, 0, "different figures"},
		"a last page that has more":  {[]string{page(0, 3, day, true, dollar)}, 3, 0, "no file goes on from 2026-12-04"},
		"a page that is missing":     {[]string{page(0, 1, day, true, dollar), page(2, 3, day, false, dollar)}, 2, 0, "cut short"},
		"usage is not the next page": {[]string{page(0, 1, day, true, dollar), page(0, 1, day, false, token), page(1, 2, day, false, token)}, 1, 1, "cut short"},
		"usage of half a day":        {[]string{page(0, 1, day, false, dollar), page(0, 12, time.Hour, false, token)}, 1, 0, "same whole days"},
		"the priority tier":          {[]string{page(0, 1, day, false, dollar), page(0, 1, day, false, `{"service_tier":"priority",`+token[1:])}, 1, 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				bill := read(t, c.files...)
				dollars, count := totals(bill)
				require.InDelta(t, c.dollars, dollars, 1e-9)
				require.InDelta(t, c.count, count, 0)
				require.Equal(t, c.warning == "", len(bill.Warnings) == 0, bill.Warnings)
				require.Contains(t, strings.Join(bill.Warnings, "\n"), c.warning)
				slices.Reverse(c.files)
			}
		})
	}
}

func TestNumberedPartsAreOneExport(t *testing.T) {
	file := awsHead + "\n" + isoDay + "Usage," + opusOnAWS + "InputTokenCount-Units,0,1\n"
	for want, names := range map[float64][]string{
		1: {"cur-00001.csv", "copy of cur-00001.csv", "cur-2026.csv", "cur-2027.csv"},
		2: {"monday/cur-00001.csv.gz", "monday/cur-00002.csv.gz", "tuesday/cur-00001.csv.gz", "tuesday/cur-00002.csv.gz"},
		3: {"part_0_0001.csv", "part_1_0001.csv", "part_1_0002.csv"},
		4: {"cur-00998.snappy.parquet", "cur-00999.snappy.parquet", "cur-01000.snappy.parquet", "cur-01001.snappy.parquet"},
		5: {"000000000000.csv", "000000000001.csv", "000000000002.csv", "000000000003.csv", "000000000010.csv"},
	} {
		var reader bills.Reader
		for _, name := range names {
			require.NoError(t, reader.Read(name, strings.NewReader(file)))
		}
		dollars, _ := totals(reader.Bill())
		require.InDelta(t, want, dollars, 0, names)
	}
}

func TestADateInANameIsNoPartNumber(t *testing.T) {
	file := awsHead + "\n" + isoDay + "Usage," + opusOnAWS + "InputTokenCount-Units,0,1\n"
	for _, names := range [][]string{
		{"cur-20261215.csv", "cur-20261231.csv"}, {"cur_202611.csv", "cur_202612.csv"}, {"cur-0115.csv", "cur-0131.csv"}, {"cur-091500.csv", "cur-093000.csv"},
	} {
		var reader bills.Reader
		for _, name := range names {
			require.NoError(t, reader.Read(name, strings.NewReader(file)))
		}
		dollars, _ := totals(reader.Bill())
		assert.InDelta(t, 1, dollars, 0, names)
	}
}

func TestANetCostHoldsTheDiscountInAnotherPart(t *testing.T) {
	const head = awsHead + ",line_item_net_unblended_cost\n" + isoDay
	var reader bills.Reader
	require.NoError(t, reader.Read("cur-00001.csv", strings.NewReader(head+"Usage,"+opusOnAWS+"OutputTokenCount-Units,1,22,20\n")))
	require.NoError(t, reader.Read("cur-00002.csv", strings.NewReader(head+"EdpDiscount,"+opusOnAWS+"OutputTokenCount-Units,0,-2,\n")))
	dollars, _ := totals(reader.Bill())
	require.InDelta(t, 20, dollars, 0)
}

func TestAnyPagesGiveTheDaysThatTheyCover(t *testing.T) {
	for seed := range uint64(50) {
		random, days := rand.New(rand.NewPCG(seed, 0)), map[int]bool{}
		var files []string
		for range 1 + random.IntN(6) {
			from := random.IntN(20)
			until := from + 1 + random.IntN(7)
			files = append(files, page(from, until, bills.Day, false, dollar+","+dollar))
			for day := from; day < until; day++ {
				days[day] = true
			}
		}
		bill := read(t, files...)
		dollars, _ := totals(bill)
		require.InDelta(t, 2*len(days), dollars, 0, "seed %d", seed)
		for day := range 30 {
			require.Equal(t, days[day], bill.Periods[bills.Anthropic].Contains(first.AddDate(0, 0, day)), "seed %d", seed)
		}
	}
}

func TestRefusals(t *testing.T) {
	whole := page(0, 2, bills.Day, false, dollar)
	for file, message := range map[string]string{
		"":                       "not a bill",
		`{"resourceSpans":[]}`:   "not a bill",
		`{"data":[{"id":"m"}]}`:  "not a bill",
		"day,cost\n2026-12-01,3": "not a bill",
		`{"error":{"message":"invalid x-api-key"}}`:                 "invalid x-api-key",
		whole[:len(whole)/2]:                                        "cut short",
		gzipped(t, consoleCosts)[:40]:                               "cut short",
		consoleCosts[:len(consoleCosts)-9]:                          "line 3: the row has 5 cells",
		strings.ReplaceAll(consoleCosts, "\n", "\r"):                "LF or CRLF",
		strings.ReplaceAll(consoleCosts, "1.50", ""):                "cost_usd is empty",
		strings.ReplaceAll(consoleCosts, "2026-12-01", "12/1/2026"): `line 2: usage_date_utc is "12/1/2026"`,
		strings.ReplaceAll(consoleCosts, "1.50", `"1,50"`):          `line 2: cost_usd is "1,50"`,
		strings.ReplaceAll(consoleCosts, "1.50", "NaN"):             `cost_usd is "NaN"`,
		strings.ReplaceAll(whole, "USD", "EUR"):                     "only US dollars",
		page(0, 1, 30*bills.Day, false, dollar):                     "more than a day",
		focusHead + "\n" + isoDay + "Usage,Vertex AI,,1,EUR,,\n":    "only US dollars",
	} {
		err := new(bills.Reader).Read("name.txt", strings.NewReader(file))
		require.ErrorContains(t, err, message)
		require.ErrorContains(t, err, "name.txt: ")
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.file)
	}
	f.Add(parquetSample(f))
	f.Fuzz(func(t *testing.T, file string) {
		var reader bills.Reader
		if reader.Read("a", strings.NewReader(file)) != nil {
			return
		}
		dollars, count := totals(reader.Bill())
		require.False(t, math.IsNaN(dollars+count) || math.IsInf(dollars+count, 0))
		require.NoError(t, reader.Read("b", strings.NewReader(file)))
		again, _ := totals(reader.Bill())
		require.InDelta(t, dollars, again, 1e-9*(1+math.Abs(dollars)), "a second copy adds nothing")
	})
}

// BenchmarkRead reads AWS reports by the hour, in which one row in ten is Bedrock's.
func BenchmarkRead(b *testing.B) {
	for _, rows := range []int{1000, 300_000} {
		var file strings.Builder
		file.WriteString(awsHead + ",line_item_resource_id\n")
		for i := range rows {
			start, product := first.Add(time.Duration(i%744)*time.Hour), "Amazon Elastic Compute Cloud,BoxUsage:t3.micro"
			if i%10 == 0 {
				product = opusOnAWS + "InputTokenCount-Units"
			}
			fmt.Fprintf(&file, "%s,%s,Usage,%s,1,4.4,resource-%d\n", start.Format(time.RFC3339), start.Add(time.Hour).Format(time.RFC3339), product, i/744)
		}
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.SetBytes(int64(file.Len()))
			for b.Loop() {
				read(b, file.String())
			}
		})
	}
}
