// Package dialect reads LLM usage from spans and log records, however an emitter spells it.
// Its tables are keys.go, carriers.go and emitters.go. A key that they lack is read by its words, in unlisted.go.
package dialect

import (
	"github.com/cacheusage/cacheusage/internal/attrs"
	"github.com/cacheusage/cacheusage/internal/merge"
)

// countKeys lists the token attributes. Where several are present, the earliest that is not 0 wins.
var countKeys = map[merge.Field][]string{
	merge.Input: {
		attrs.InputKey, "gen_ai.usage.prompt_tokens", "llm.token_count.prompt", "llm.usage.prompt_tokens",
		"ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens", "codex.turn.token_usage.input_tokens",
	},
	merge.Uncached: {"ai.usage.inputTokenDetails.noCacheTokens"},
	merge.Output: {
		attrs.OutputKey, "gen_ai.usage.completion_tokens", "llm.token_count.completion", "llm.usage.completion_tokens",
		"ai.usage.outputTokens", "ai.usage.completionTokens", "codex.turn.token_usage.output_tokens",
	},
	merge.Read: {
		attrs.ReadKey, "gen_ai.usage.cache_read_input_tokens", "gen_ai.usage.cache_read_tokens",
		"gen_ai.usage.input_tokens.cached", "gen_ai.usage.cached_tokens", "gen_ai.usage.prompt_tokens_details.cached_tokens",
		"gen_ai.usage.prompt_token_details.cached_read_tokens", "gen_ai.usage.input_token_details.cached_read_tokens",
		"gen_ai.usage.details.cache_read_tokens", "gen_ai.usage.details.cache_read_input_tokens",
		"gen_ai.usage.details.cached_tokens", "gen_ai.usage.details.cached_content_tokens",
		"llm.token_count.prompt_details.cache_read",
		"ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens", "codex.turn.token_usage.cached_input_tokens",
	},
	merge.Write: {
		attrs.WriteKey, attrs.OlderWriteKey, "gen_ai.usage.cache_write_input_tokens", "gen_ai.usage.cache_creation_input_tokens",
		"gen_ai.usage.cache_write_tokens", "gen_ai.usage.input_tokens.cache_write",
		"gen_ai.usage.prompt_tokens_details.cache_creation_tokens",
		"gen_ai.usage.prompt_token_details.cached_write_tokens", "gen_ai.usage.input_token_details.cached_write_tokens",
		"gen_ai.usage.details.cache_write_tokens", "gen_ai.usage.details.cache_creation_input_tokens",
		"llm.token_count.prompt_details.cache_write", "llm.token_count.prompt_details.cache_creation",
		"ai.usage.inputTokenDetails.cacheWriteTokens", "codex.turn.token_usage.cache_write_input_tokens",
	},
	merge.Write5m: {
		"anthropic.usage.cache_creation.ephemeral_5m_input_tokens", "llm.token_count.prompt_details.cache_write_5m",
		"gen_ai.usage.prompt_token_details.cached_write_tokens_5m", "gen_ai.usage.input_token_details.cached_write_tokens_5m",
	},
	merge.Write1h: {
		"anthropic.usage.cache_creation.ephemeral_1h_input_tokens", "llm.token_count.prompt_details.cache_write_1h",
		"gen_ai.usage.prompt_token_details.cached_write_tokens_1h", "gen_ai.usage.input_token_details.cached_write_tokens_1h",
	},
	merge.Total: {"gen_ai.usage.total_tokens", "llm.token_count.total", "llm.usage.total_tokens", "ai.usage.totalTokens"},
	merge.Reasoning: {
		"gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens", "gen_ai.usage.output_tokens.reasoning",
		"gen_ai.usage.details.reasoning_tokens", "gen_ai.usage.details.thoughts_tokens",
		"llm.token_count.completion_details.reasoning",
		"ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens",
	},
	merge.InputAudio: {
		"gen_ai.usage.audio.input_tokens", "gen_ai.usage.input_audio_tokens", "llm.token_count.prompt_details.audio",
		"gen_ai.usage.details.input_audio_tokens", "gen_ai.usage.details.audio_prompt_tokens",
		"gen_ai.usage.prompt_token_details.audio_tokens", "gen_ai.usage.input_token_details.audio_tokens",
	},
	merge.InputImage: {
		"gen_ai.usage.image.input_tokens", "gen_ai.usage.details.image_prompt_tokens",
		"gen_ai.usage.prompt_token_details.image_tokens", "gen_ai.usage.input_token_details.image_tokens",
	},
	merge.ReadAudio: {"gen_ai.usage.audio.cache_read.input_tokens", "gen_ai.usage.details.cache_audio_read_tokens"},
	merge.ReadImage: {"gen_ai.usage.image.cache_read.input_tokens"},
	merge.OutputAudio: {
		"gen_ai.usage.audio.output_tokens", "gen_ai.usage.output_audio_tokens", "llm.token_count.completion_details.audio",
		"gen_ai.usage.details.output_audio_tokens",
		"gen_ai.usage.completion_token_details.audio_tokens", "gen_ai.usage.output_token_details.audio_tokens",
	},
	merge.OutputImage: {
		"gen_ai.usage.image.output_tokens", "gen_ai.usage.output_image_tokens", "gen_ai.usage.details.image_candidates_tokens",
		"gen_ai.usage.completion_token_details.image_tokens", "gen_ai.usage.output_token_details.image_tokens",
	},
	merge.Searches: {
		"gen_ai.usage.details.web_search_requests",
		"gen_ai.usage.completion_token_details.num_search_queries", "gen_ai.usage.output_token_details.num_search_queries",
	},
}

// plainCountKeys are too plain to mean LLM usage unless they come from a coding agent, or
// the record shows in other ways that it is a call.
// They are right in their own terms, so they are never corrected.
var plainCountKeys = map[string]struct {
	field merge.Field
	from  CodingAgent
}{
	"input_tokens":               {merge.Uncached, ClaudeCode},
	"output_tokens":              {merge.Output, ClaudeCode},
	"cache_read_tokens":          {merge.Read, ClaudeCode},
	"cache_creation_tokens":      {merge.Write, ClaudeCode},
	"cache_creation_5m_tokens":   {merge.Write5m, ClaudeCode},
	"cache_creation_1h_tokens":   {merge.Write1h, ClaudeCode},
	"input_token_count":          {merge.Input, Codex | GeminiCLI},
	"output_token_count":         {merge.Output, Codex | GeminiCLI},
	"cached_token_count":         {merge.Read, Codex},
	"cache_write_token_count":    {merge.Write, Codex},
	"cached_content_token_count": {merge.Read, GeminiCLI},
	"thoughts_token_count":       {merge.Thoughts, GeminiCLI},
	"tool_token_count":           {merge.ToolPrompt, GeminiCLI}, // Codex puts its total here
}

// role is what an attribute means.
type role uint8

// The roles before roleCount are facts, of which a record has at most one each.
const (
	roleProvider role = iota
	roleRequestModel
	roleResponseModel
	roleHost
	roleResponseID
	roleRequestID
	roleKind
	roleEvent
	roleTier
	roleRequestTier
	rolePlainTier
	roleSpeed
	roleTTL
	rolePlainProvider
	roleProviderModel // what a gateway asked the provider for
	roleOwnModel      // a model under an unlisted key, which may as well be a car's or a phone's
	roleMetadata      // LangChain's, as JSON
	roleInputMIME
	roleStopReason
	roleStopCategory
	roleMIME
	roleSemantics
	roleStatedCost
	roleFinishReasons
	roleParameters // the request's, as JSON; all that a record has are read
	roleRequest    // the request or a part of it, likewise
	roleCompactionInput
	roleCompactionOutput
	roleAdvisor
	roleCacheHit
	roleHiddenParams
	roleOpenRouter // it shows that OpenRouter itself wrote the record
	roleOpenRoutersBill
	roleOwnKey
	roleCorrected
	roleInEvent // no key has it: an event has a count or a model that was not read
	roleCount
	roleCarrier
	roleUnknown // a count that is not understood
	roleStored
	roleIgnored
)

// factKeys lists the other attributes. The earliest that is not empty wins.
var factKeys = map[role][]string{
	roleProvider: {
		"anthropic.provider", "gen_ai.provider.name", "llm.provider", "gen_ai.system", "llm.system",
		"ai.model.provider", "gen_ai.model.provider", "mlflow.llm.provider", "langsmith.metadata.ls_provider",
	},
	roleRequestModel: {
		"gen_ai.request.model", "llm.request.model_name", "ai.model.id", "llm.request.model", "llm.model_name",
		"embedding.model_name", "langfuse.observation.model.name", "mlflow.llm.model", "langsmith.metadata.ls_model_name",
		"llm.model", "ai.model.name", "model", "model_name", "genkit:name",
	},
	roleResponseModel: {
		"gen_ai.response.model", "llm.response.model_name", "ai.response.model", "llm.response.model",
	},
	roleHost:       {"server.address", "gen_ai.openai.api_base"},
	roleResponseID: {"gen_ai.response.id", "ai.response.id"},
	roleRequestID:  {"anthropic.request.id", "request_id", "aws.request_id"},
	roleKind: {
		"ai.operationId", "mastra.span.type", "gen_ai.span.kind", "openinference.span.kind", "gen_ai.operation.name",
		"traceloop.span.kind", "langsmith.span.kind", "langfuse.observation.type", "mlflow.spanType", "genkit:metadata:subtype",
		"haystack.component.type", "span.type", "entity.type",
	},
	roleEvent: {"event.name", "span.type"},
	roleTier: {
		"anthropic.response.service_tier", "openai.response.service_tier", "gen_ai.openai.response.service_tier",
		"gen_ai.response.service_tier",
	},
	roleRequestTier:   {"openai.request.service_tier", "gen_ai.openai.request.service_tier", "gen_ai.request.service_tier"},
	rolePlainTier:     {"service_tier"},
	roleSpeed:         {"speed"},
	roleTTL:           {"cache_ttl"},
	rolePlainProvider: {"provider", "model_provider"},
	roleProviderModel: {"litellm.provider.model"},
	roleMetadata:      {"metadata"},
	roleInputMIME:     {"input.mime_type"},
	roleParameters: {
		"llm.invocation_parameters", "langfuse.observation.model.parameters", "invocation_params", "request_data", "model_settings", "model_config",
		"gen_ai.request.parameters",
	},
	roleRequest: {
		"gen_ai.input.messages", "gen_ai.system_instructions", "gen_ai.tool.definitions", "gen_ai.prompt", "gen_ai.request.messages",
		"input.value", "ai.prompt.messages", "mlflow.spanInputs", "langfuse.observation.input", "genkit:input",
	},
	roleStopReason:       {"anthropic.message.stop_reason", "stop_reason", "llm.finish_reason"},
	roleStopCategory:     {"anthropic.message.stop_details.category"},
	roleMIME:             {"output.mime_type"},
	roleSemantics:        {"gen_ai.token.semantics"},
	roleStatedCost:       {"cost_usd"},
	roleFinishReasons:    {"gen_ai.response.finish_reasons"},
	roleCompactionInput:  {"anthropic.usage.compaction.input_tokens"},
	roleCompactionOutput: {"anthropic.usage.compaction.output_tokens"},
	roleAdvisor:          {"gen_ai.usage.details.advisor_input_tokens"},
	roleCacheHit:         {"litellm.cache_hit"},
	roleHiddenParams:     {"hidden_params"},
	roleOpenRouter:       {"trace.metadata.openrouter.source", "trace.metadata.openrouter.provider_slug", "openrouter.source", "openrouter.provider_slug"},
	roleOpenRoutersBill:  {"gen_ai.usage.total_cost"},
	roleOwnKey:           {"trace.metadata.openrouter_generation.is_byok", "openrouter_generation.is_byok"},
	roleCorrected:        {attrs.OriginalPrefix + attrs.InputKey},
}

// chunkKeys are the event attributes that hold a stream frame.
var chunkKeys = []string{ChunkKey, "mlflow.chunk.value"}

// ChunkKey is the event attribute that this project names for a stream frame.
const ChunkKey = "cache_usage.chunk"

// isFramework reports whether a provider attribute names the emitter and not who served the call.
func isFramework(provider string) bool {
	switch provider {
	case "strands-agents", "gcp.vertex.agent", "litellm", "litellm_proxy", "langchain", "Langchain", "langgraph",
		"llamaindex", "llama_index", "crewai", "autogen", "gateway", "spring_ai", "pydantic-ai", "_OTHER", "unknown":
		return true
	}
	return false
}
