package dialect

import (
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/cacheusage/cacheusage/internal/merge"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// CodingAgent is a set of the coding agents, which have plain keys of their own.
type CodingAgent uint8

// The coding agents.
const (
	ClaudeCode CodingAgent = 1 << iota
	Codex
	GeminiCLI
)

// inputStyle says whether an emitter's input count has the cache in it.
type inputStyle uint8

const (
	_ inputStyle = iota // it has, as the conventions say
	// asProvider passes on the provider's own count, which at Anthropic and Bedrock excludes the cache.
	asProvider
	asProviderOnConverse    // only on the spans of Bedrock's Converse API
	asProviderWithGenAIKeys // only on spans that follow the GenAI conventions
	byRelease               // older releases pass on the provider's own count, and newer ones follow the conventions
	excludesCache           // whoever the provider is
)

// cacheStyle says what it means when an emitter has no cache count, or one of 0.
type cacheStyle uint8

const (
	absentIsUnknown cacheStyle = iota
	omitsZeros                 // a count that is left out is 0
	dropsCache                 // it leaves counts out, so their absence is a doubt at any length
	neverHasWrites             // it has no attribute for them
	zeroesWrites               // it takes them from LangChain: see mayZeroWrites
	zeroesUnknown              // it does that too, and writes 0 for any count that it did not find
)

// Emitter holds what an instrumentation is known to do. The zero value follows the conventions.
type Emitter struct {
	// It is known by its scope's name, in which a final * matches the rest, or failing that by
	// its event's name or its provider attribute.
	scopes, markers []string
	markerModel     string // a marker counts only with this in the model's id
	language        string // if set, a scope counts only with this telemetry.sdk.language
	family          CodingAgent

	input inputStyle
	cache cacheStyle
	// reasoning says whether the output count has the reasoning tokens in it.
	reasoning merge.Inclusion
	// cutsBedrockID is set if the model's id has lost its start, as pricing.RestoreBedrockID describes.
	cutsBedrockID bool
	// inexactOutput is set if the output count can differ from another emitter's for the same call.
	inexactOutput bool
	// rawMayBePart is set if raw usage can cover less than the token attributes do.
	rawMayBePart bool
	// reportsCalls is set if an agent span always has spans of its own for its calls.
	reportsCalls bool
	// agentIsCall is set if only the agent span has usage.
	agentIsCall bool
	// agentByDefault is set if a span that does not say what it is, is an agent's.
	agentByDefault bool
	// repeats names an event that only repeats another.
	repeats string
	// withoutReads holds the notes for an answer that has neither a count of cache reads nor the provider's own usage.
	withoutReads usage.Notes
}

const detailsEvent = "gen_ai.client.inference.operation.details"

// emitters lists those that depart from the conventions. The first match wins.
var emitters = []Emitter{
	{
		scopes:      []string{"com.anthropic.claude_code*"},
		markers:     []string{"llm_request", "api_request", "claude_code.api_request"},
		markerModel: "claude", // applications have events with these names too
		family:      ClaudeCode,
	},
	{scopes: []string{"codex*"}, markers: []string{"codex.sse_event"}, family: Codex},
	{
		scopes: []string{"gemini-cli"}, markers: []string{"gemini_cli.api_response"}, family: GeminiCLI,
		inexactOutput: true, repeats: detailsEvent, withoutReads: usage.OutputIncomplete,
	},
	{
		scopes: []string{
			"openinference.instrumentation.claude_agent_sdk", "@arizeai/openinference-instrumentation-claude-agent-sdk",
		},
		input: asProvider, agentIsCall: true,
	},
	{scopes: []string{"logfire.claude_agent_sdk"}, agentIsCall: true},
	{
		scopes: []string{"openinference.instrumentation.bedrock", "@arizeai/openinference-instrumentation-bedrock"},
		input:  asProviderOnConverse,
	},
	// Vercel AI SDK 5, 6, and 7's legacy integration. From 6 on, a sibling key or raw usage decides.
	{scopes: []string{"ai"}, input: asProvider, rawMayBePart: true, reportsCalls: true},
	{scopes: []string{"gen_ai"}, rawMayBePart: true, reportsCalls: true}, // Vercel AI SDK 7
	{scopes: []string{"@traceloop/instrumentation-anthropic", "@traceloop/instrumentation-bedrock"}, input: asProvider},
	{scopes: []string{"opentelemetry.instrumentation.bedrock"}, input: asProvider, cutsBedrockID: true},
	{scopes: []string{"opentelemetry.instrumentation.anthropic"}, inexactOutput: true}, // OpenLLMetry for Python
	{scopes: []string{"openlit"}, input: asProvider, inexactOutput: true},
	{scopes: []string{"openlit.instrumentation.lang*"}, inexactOutput: true, cache: zeroesUnknown},
	{scopes: []string{"openlit.instrumentation.litellm*"}, inexactOutput: true},
	{scopes: []string{"opentelemetry.instrumentation.langchain", "mlflow*"}, cache: zeroesWrites},
	{scopes: []string{"opentelemetry.instrumentation.google_genai"}, reasoning: merge.Includes},
	{scopes: []string{"@openlit/*", "openlit.*"}, input: asProvider, inexactOutput: true},
	{scopes: []string{"strands.telemetry*"}, input: byRelease, reportsCalls: true}, // for Python
	{scopes: []string{"strands*"}, markers: []string{"strands-agents"}, input: asProvider, reportsCalls: true},
	{scopes: []string{"pydantic-ai"}, reportsCalls: true, agentByDefault: true, cache: omitsZeros, reasoning: merge.Includes},
	{scopes: []string{"org.springframework*", "io.micrometer*", "spring*"}, input: asProvider},
	{scopes: []string{"OpenTelemetry::Instrumentation::RubyLLM"}, input: asProvider},
	{scopes: []string{"agent_framework*"}, input: byRelease},
	{scopes: []string{"envoyproxy/ai-gateway"}, input: asProviderWithGenAIKeys},
	{scopes: []string{"litellm*"}, cache: dropsCache},
	{scopes: []string{"com.opencode"}, input: excludesCache, reasoning: merge.Excludes},
	{scopes: []string{"pipecat*"}, input: asProvider, reasoning: merge.Excludes},
	{scopes: []string{"opentelemetry.instrumentation.ag2"}, input: asProvider, repeats: "record_usage model_call"},
	{scopes: []string{"Experimental.Microsoft.Extensions.AI", "Microsoft.Extensions.AI"}, cache: neverHasWrites},
	{scopes: []string{"com.anthropic.sdk*"}, cache: omitsZeros},
	{scopes: []string{"gcp.vertex.agent"}, language: "nodejs", inexactOutput: true, withoutReads: usage.OutputIncomplete},
	{scopes: []string{"gcp.vertex.agent", "openinference.instrumentation.google_adk"}, inexactOutput: true, reasoning: merge.Includes},
	{
		scopes: []string{
			"@opentelemetry/instrumentation-openai", "@opentelemetry/instrumentation-aws-sdk", "opentelemetry.instrumentation.botocore*",
		},
		input: asProvider,
	},
}

// conventional stands for the emitters that are not listed.
var conventional Emitter

func (e *Emitter) isListed() bool { return e != &conventional }

// ForScope returns the emitter that uses an instrumentation scope.
func ForScope(scope string, resource pcommon.Map) *Emitter {
	var language string
	if v, ok := resource.Get("telemetry.sdk.language"); ok {
		language = v.Str()
	}
	for i := range emitters {
		if only := emitters[i].language; only != "" && only != language {
			continue
		}
		for _, pattern := range emitters[i].scopes {
			if prefix, open := strings.CutSuffix(pattern, "*"); scope == pattern || open && strings.HasPrefix(scope, prefix) {
				return &emitters[i]
			}
		}
	}
	return &conventional
}

var emittersByMarker = func() map[string]*Emitter {
	byMarker := map[string]*Emitter{}
	for i := range emitters {
		for _, marker := range emitters[i].markers {
			byMarker[marker] = &emitters[i]
		}
	}
	return byMarker
}()
