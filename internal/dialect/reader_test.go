package dialect_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/dialect"
	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// values are attributes as pcommon.Map reads them.
type values = map[string]any

// newReader returns a function that reads one record after another with one reader.
func newReader(t *testing.T, names *dialect.Names) func(values) *dialect.Reading {
	table, err := dialect.NewTable(names)
	require.NoError(t, err)
	reader := dialect.NewReader(table)
	return func(attributes values) *dialect.Reading {
		record := dialect.Record{Attributes: pcommon.NewMap(), Emitter: dialect.ForScope("", pcommon.NewMap())}
		require.NoError(t, record.Attributes.FromRaw(attributes))
		reading := reader.Read(&record)
		if reading.HasUsage {
			assert.True(t, table.MayMatter(record.Attributes), "the quick test passes over %v", attributes)
		}
		return reading
	}
}

func callOf(reading *dialect.Reading) usage.Call {
	call := usage.Call{Identity: reading.Identity}
	listing := pricing.NewPricer(pricing.Embedded()).Lookup(&call.Identity)
	reading.Call(merge.Hints{Provider: listing.Provider, Model: listing.Model}, listing, &call)
	return call
}

func TestOneCallInEverySpelling(t *testing.T) {
	const model = "claude-sonnet-5"
	read := newReader(t, &dialect.Names{Input: []string{"app.in"}, Output: []string{"app.out"}, CacheRead: []string{"app.hit"}, Model: []string{"app.engine"}})
	for name, attributes := range map[string]values{
		"the conventions": {"gen_ai.request.model": model,
			"gen_ai.usage.input_tokens": 100, "gen_ai.usage.cache_read.input_tokens": 60, "gen_ai.usage.output_tokens": 20},
		"doubles and digits": {"gen_ai.request.model": model,
			"gen_ai.usage.input_tokens": 100.0, "gen_ai.usage.cache_read.input_tokens": "60", "gen_ai.usage.output_tokens": "20"},
		"OpenInference": {"llm.model_name": model,
			"llm.token_count.prompt": 100, "llm.token_count.prompt_details.cache_read": 60, "llm.token_count.completion": 20},
		"words that no table lists": {"gen_ai.request.model": model,
			"gen_ai.usage.tokensIn": 100, "gen_ai.usage.cacheHitTokens": 60, "gen_ai.usage.tokensOut": 20},
		"an input that is too small to hold the cache": {"gen_ai.request.model": model,
			"gen_ai.usage.input_tokens": 40, "gen_ai.usage.cache_read.input_tokens": 60, "gen_ai.usage.output_tokens": 20},
		"raw usage, which beats the token attributes": {"gen_ai.request.model": model, "gen_ai.usage.input_tokens": 7, "gen_ai.usage.output_tokens": 20,
			"metadata.usage_object": `{"input_tokens":40,"cache_read_input_tokens":60}`},
		"the user's names": {"app.engine": model, "app.in": 100, "app.hit": 60, "app.out": 20},
	} {
		reading := read(attributes)
		require.True(t, reading.HasUsage, name)
		assert.Contains(t, []string{reading.Identity.Request, reading.Identity.Response}, model, name)
		assert.Empty(t, reading.UnknownKeys, name)
		assert.Equal(t, usage.Tokens{usage.Uncached: 40, usage.CacheRead: 60, usage.Output: 20}, callOf(reading).Tokens, name)

		next := read(values{"http.request.method": "POST"})
		assert.False(t, next.HasUsage, "after %s", name)
		assert.Zero(t, next.Identity, "after %s", name)
	}
}

func TestACountThatIsNotUnderstoodIsNamed(t *testing.T) {
	attributes := values{
		"gen_ai.usage.input_tokens": 100, "gen_ai.usage.total_tokens": 100, "gen_ai.usage.hologram_tokens": 5, "gen_ai.usage.scent_tokens": 0,
	}
	reading := newReader(t, &dialect.Names{})(attributes)
	assert.True(t, callOf(reading).Notes.Has(usage.UnknownUsageKey))
	assert.Equal(t, []string{"gen_ai.usage.hologram_tokens"}, reading.UnknownKeys)

	reading = newReader(t, &dialect.Names{Ignore: []string{"gen_ai.usage.hologram_tokens"}})(attributes)
	assert.False(t, callOf(reading).Notes.Has(usage.UnknownUsageKey))
	assert.Empty(t, reading.UnknownKeys)
}

func TestKinds(t *testing.T) {
	read := newReader(t, &dialect.Names{})
	for operation, want := range map[string]dialect.Kind{
		"": dialect.Unsaid, "chat": dialect.Call, "embeddings": dialect.Call, "agent_llm_call": dialect.Call,
		"invoke_agent": dialect.Agent, "runCrew": dialect.Agent, "invoke_workflow": dialect.Step,
		"execute_tool": dialect.Tool, "agent.tool_call": dialect.Tool,
	} {
		assert.Equal(t, want, read(values{"gen_ai.operation.name": operation}).Kind, operation)
	}
}

func TestAKeyIsReadByItsOwnValueAndNotTheLastRecords(t *testing.T) {
	table, err := dialect.NewTable(&dialect.Names{})
	require.NoError(t, err)
	reader := dialect.NewReader(table)
	for _, isInt := range []bool{false, true, false, true} {
		record := dialect.Record{Attributes: pcommon.NewMap(), Emitter: dialect.ForScope("", pcommon.NewMap())}
		record.Attributes.PutStr("gen_ai.request.model", "gpt-5")
		for _, key := range []string{"app.tokens.in", "app.tokens.out"} {
			if record.Attributes.PutStr(key, "12"); isInt {
				record.Attributes.PutInt(key, 12)
			}
		}
		assert.Equal(t, isInt, len(reader.Read(&record).UnknownKeys) == 0)
	}
}

// A span that the quick test passes over is still read if it follows a call, so the two must agree.
func TestTheQuickTestLetsThroughWhateverHasUsage(t *testing.T) {
	const counts = `"input_tokens":5,"output_tokens":6`
	read, withUsage := newReader(t, &dialect.Names{}), 0
	for _, model := range []values{
		{}, {"model": "gpt-5"}, {"provider": "openai"}, {"app.provider": "openai"}, {"app.metadata": `{"model":"gpt-5"}`},
		{"app.model": "gpt-5"}, {"app.model_name": "gpt-5"}, {"app.modelId": "gpt-5"}, {"app.model.id": "gpt-5"}, {"app.request_model": "gpt-5"},
	} {
		for _, attributes := range []values{
			{"app.usage.input_tokens": 5, "app.usage.output_tokens": 6}, {"app.tokens.in": 5, "app.tokens.out": 6},
			{"app.a.b.prompt_tokens": 5, "app.a.b.completion_tokens": 6}, {"ai.usage.tokensIn": 5, "ai.usage.tokensOut": 6},
			{"anthropic.usage.in_tokens": 5}, {"app.usage": "{" + counts + "}"}, {"app.usage_metadata": `{"model":"gpt-5",` + counts + "}"},
			{"app.outputs": `{"type":"message","model":"gpt-5","usage":{` + counts + "}}"},
		} {
			if maps.Copy(attributes, model); read(attributes).HasUsage { // read compares them
				withUsage++
			}
		}
	}
	assert.Greater(t, withUsage, 50)
}
