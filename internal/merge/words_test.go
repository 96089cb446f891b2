package merge_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cacheusage/cacheusage/internal/merge"
)

func TestWords(t *testing.T) {
	for key, want := range map[string]string{
		"cache_read.input_tokens": "cache read input tokens",
		"cachedInputTokens":       "cached input tokens",
		"PROMPT-TOKENS":           "prompt tokens",
		"ephemeral5mInputTokens":  "ephemeral 5m input tokens",
		"__ .":                    "",
	} {
		assert.Equal(t, want, strings.Join(merge.Words(key), " "), key)
	}
}

func TestACountIsKnownInAnySpelling(t *testing.T) {
	for field, keys := range map[merge.Field]string{
		merge.Input:      "input_tokens promptTokens PromptTokenCount tokens.in",
		merge.Output:     "output_tokens completionTokens candidatesTokenCount",
		merge.Read:       "input_cached_tokens cachedInputTokens cache_read.input_tokens prompt_cache_hit_tokens",
		merge.Write:      "cache_creation_input_tokens cacheWriteInputTokens input.cache_write",
		merge.Write5m:    "cache_creation.ephemeral_5m_input_tokens cacheWrite5mTokens",
		merge.Write1h:    "cache_creation.ephemeral_1h_input_tokens cache_write_1hr",
		merge.InputAudio: "prompt_tokens_details.audio_tokens inputAudioTokens",
		merge.ReadAudio:  "cached_audio_tokens",
		merge.Reasoning:  "completion_tokens_details.reasoning_tokens thinkingTokens",
		merge.Thoughts:   "thoughtsTokenCount",
		merge.Total:      "total_tokens totalTokenCount tokens",
		merge.Searches:   "server_tool_use.web_search_requests",
	} {
		for key := range strings.FieldsSeq(keys) {
			meaning := merge.MeaningOf(merge.Words(key))
			assert.Equal(t, merge.Counted, meaning.Sense, key)
			assert.Equal(t, field, meaning.Field, key)
		}
	}
}

func TestOtherKeysAreNotTakenForCounts(t *testing.T) {
	for sense, keys := range map[merge.Sense]string{
		merge.Unbilled: "input_cost max_output_tokens accepted_prediction_tokens time_to_first_token input_text_tokens",
		merge.Unknown:  "cache_tokens input_hologram_tokens cache_read_write_tokens cached_output_tokens",
	} {
		for key := range strings.FieldsSeq(keys) {
			assert.Equal(t, sense, merge.MeaningOf(merge.Words(key)).Sense, key)
		}
	}
}
