package cacheusageprocessor_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// checkAnyRecord checks what must hold whatever a record contains.
func checkAnyRecord(t *testing.T, send, reprice sender, r record) values {
	r.Trace = -1
	got := send(r)[0]
	checkPromises(t, r.Attributes, got)
	for key, value := range got {
		if text, _ := value.(string); strings.HasPrefix(key, "cache_usage.") {
			require.True(t, utf8.ValidString(text), "protobuf decoders refuse a batch for %s", key)
		}
	}
	r.Attributes = got
	require.Equal(t, got, send(r)[0], "a second pass")
	r.Frames = nil
	require.Equal(t, got[totalKey], reprice(r)[0][totalKey], "a reprice")
	return got
}

// fuzzRecords runs check with processors that count every record, since inputs share ids.
func fuzzRecords(f *testing.F, check func(t *testing.T, a, b string, try func(record) values)) {
	first, second := startTraces(f, nopSettings(), nil), startTraces(f, nopSettings(), values{"reprice": true})
	f.Fuzz(func(t *testing.T, a, b string) {
		check(t, a, b, func(r record) values {
			for _, p := range []sender{spanSender(t, first), spanSender(t, second)} {
				if p(r)[0]["cache_usage.status"] == "duplicate" {
					t.Skip("an earlier input had this id")
				}
			}
			return checkAnyRecord(t, spanSender(t, first), spanSender(t, second), r)
		})
	})
}

func FuzzFrames(f *testing.F) {
	f.Add(`{"type":"message_start","message":{"model":"claude-opus-5","usage":{"input_tokens":2,"speed":"fast","inference_geo":"us","cache_creation":{"ephemeral_1h_input_tokens":7}}}}`,
		`data: {"delta":{"stop_reason":"refusal"},"usage":{"output_tokens":0,"iterations":[{"type":"message","input_tokens":1},{"type":"fallback_message","model":"claude-opus-4-8","cache_creation_input_tokens":3}]}}`)
	f.Add(`{"model":"gpt-6.2-sol","usage":{"prompt_tokens":9,"total_tokens":20,"cost":1e-3,"is_byok":false,"prompt_tokens_details":{"cached_tokens":4,"audio_tokens":6}}}`, `[DONE]`)
	f.Add(`{"modelVersion":"gemini-2.5-flash","candidates":[{"groundingMetadata":{"webSearchQueries":["a"]}}],"usageMetadata":{"promptTokenCount":8,"promptTokensDetails":[{"modality":"AUDIO","tokenCount":5}]}}`,
		`{"metadata":{"usage":{"inputTokens":2,"cacheDetails":[{"ttl":"1h","inputTokens":7}]},"serviceTier":{"type":"flex"}}}`)
	f.Add(`{"candidates":[{"groundingMetadata":{"webSearchQueries":["a"]}}],"usageMetadata":{"promptTokenCount":0}}`, `{"usage":{"cost":0.5,"is_byok":false}}`)
	f.Add("{\"usage\":{\"iterations\":[{\"type\":\"fallback_message\",\"model\":\"a\x9f\",\"input_tokens\":3}]}}", ``)
	f.Add(`{"model":" ","usage":{"iterations":[{"model":" ","input_tokens":3}]}}`, ``)
	f.Add(`{"usage":{"input_tokens":0,"server_tool_use":{"web_search_requests":1}}}`, ``)
	fuzzRecords(f, func(_ *testing.T, a, b string, try func(record) values) {
		try(record{Trace: -1, Attributes: sonnet, Frames: []string{a, b}})
	})
}

func FuzzRawUsage(f *testing.F) {
	f.Add(`{'prompt_tokens': 31, 'x': "it's", 'prompt_tokens_details': Details(cached_tokens=4, audio_tokens=None, t=(1, 2), s='\x1b\'')}`,
		`{"anthropic":{"usage":{"input_tokens":1,"output_tokens":1},"iterations":[{"inputTokens":3}]}}`)
	f.Add(``, `{"input":1,"input_audio_tokens":5,"input_cached_tokens":2,"output":3,"output_other":4,"total":15}`)
	fuzzRecords(f, func(_ *testing.T, repr, metadata string, try func(record) values) {
		try(record{Trace: -1, Scope: "ai", Attributes: values{
			"gen_ai.request.model": "claude-sonnet-5", "gen_ai.usage.output_tokens": 5,
			"metadata.usage_object": repr, "ai.response.providerMetadata": metadata, "output.value": metadata, "openinference.span.kind": "LLM",
		}})
		try(record{Trace: -1, Attributes: values{"model": "gpt-audio", "langfuse.observation.usage_details": metadata}})
	})
}

func FuzzUnreadTextSetsNoCost(f *testing.F) {
	f.Add(`{"type":"message","model":"gpt-5","usage":{"input":9,"output":4}}`, `Reply(usage=Usage(prompt_tokens=9, completion_tokens=4))`)
	f.Add(`"{\"tokens\":{\"in\":`, `}:=usage:{=1`)
	fuzzRecords(f, func(t *testing.T, payload, output string, try func(record) values) {
		got := try(record{Trace: -1, Attributes: values{"gen_ai.request.model": "gpt-5", "acme.payload": payload, "acme.llm.output": output}})
		require.NotContains(t, got, totalKey)
	})
}

func FuzzModelIDs(f *testing.F) {
	f.Add("aws.bedrock", "arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0")
	f.Add("a \xff", strings.Repeat("Ⱥ", 200))
	f.Add("", "openrouter/anthropic/claude-4.6-sonnet-20260217[1m]")
	f.Add("google.vertex.chat", "projects/p/locations/us/publishers/google/models/gemini-2.5-pro-preview-05-06@001")
	fuzzRecords(f, func(t *testing.T, provider, model string, try func(record) values) {
		got := try(record{Trace: -1, Attributes: values{"gen_ai.provider.name": provider, "gen_ai.request.model": model, "gen_ai.usage.input_tokens": 5}})
		// A Claude id that is priced names the family of the model that it is priced as.
		if id, _ := got["cache_usage.model"].(string); got[totalKey] != nil && strings.HasPrefix(id, "claude-") {
			for _, family := range []string{"opus", "sonnet", "haiku", "fable", "mythos"} {
				require.True(t, !strings.Contains(id, family) || strings.Contains(strings.ToLower(strings.ToValidUTF8(model, "")), family))
			}
		}
	})
}

func FuzzUnlistedKeys(f *testing.F) {
	f.Add("gen_ai.usage.cachedInputTokens", "4")
	f.Add("acme.token_usage", `{"input_tokens":9,"output_tokens":5,"cache":{"read_tokens":2,"warm_tokens":3}}`)
	f.Add("app.response", `{"generations":[[{"message":{"kwargs":{"response_metadata":{"model_name":"gpt-5gpt-5"},"usage_metadata":{"input_tokens":9,"output_tokens":5}}}}]]}`)
	f.Add("gen_ai.input.messages", `[{"content":[{"cache_control":{"ttl":"1h"}}]}]`)
	f.Add("llm.acme.usage", `{'input_tokens': 9}`)
	fuzzRecords(f, func(t *testing.T, key, text string, try func(record) values) {
		if strings.HasPrefix(key, "cache_usage.") || !utf8.ValidString(key) {
			t.Skip("no emitter has such a key")
		}
		try(record{Trace: -1, Attributes: values{"gen_ai.request.model": "claude-sonnet-5", key: text}})
		try(record{Trace: -1, Attributes: values{
			"gen_ai.request.model": "claude-sonnet-5", "gen_ai.usage.input_tokens": 9, "gen_ai.usage.output_tokens": 5, "gen_ai.usage.cache_write.input_tokens": 3, key: text,
		}})
	})
}
