// More instrumentations of the frameworks that python.ts records, each in an environment of its own.

import type { Emitter } from "../emitter.ts";
import {
  agents,
  calls,
  claudeCrew,
  claudeGraph,
  claudeIndex,
  entries,
  exporter,
  gptCrew,
  gptGraph,
  gptIndex,
  instrumentor,
  official,
  openLlmetry,
  traceAi,
  vendor,
  type CallsByProvider,
  type Entry,
  type Tracing,
} from "./python-app.ts";

const adk: CallsByProvider = {
  anthropic: calls("Google ADK with Anthropic", "adk.claude", "google-adk"),
  gemini: calls("Google ADK with Gemini", "adk.gemini", "google-adk"),
};
const crewAi: CallsByProvider = { anthropic: claudeCrew, openai: gptCrew };
const langGraph: CallsByProvider = { anthropic: claudeGraph, openai: gptGraph };
const liteLlm: CallsByProvider = {
  anthropic: calls("LiteLLM with Anthropic", "litellm.claude", "litellm"),
  openai: calls("LiteLLM with OpenAI", "litellm.gpt", "litellm"),
  gemini: calls("LiteLLM with Gemini", "litellm.gemini", "litellm"),
};
const llamaIndex: CallsByProvider = { anthropic: claudeIndex, openai: gptIndex };
const openAiAgents: CallsByProvider = { openai: agents };
const pydanticAi: CallsByProvider = {
  anthropic: calls("Pydantic AI with Anthropic", "pydantic_ai.claude", "pydantic-ai-slim"),
  openai: calls("Pydantic AI with OpenAI", "pydantic_ai.gpt", "pydantic-ai-slim"),
  gemini: calls("Pydantic AI with Gemini", "pydantic_ai.gemini", "pydantic-ai-slim"),
};

function on(framework: CallsByProvider, environment: string, tracing: Tracing): Entry[] {
  return entries(environment, environment, tracing, framework);
}

function agent365(library: string): Tracing {
  const dependency = `microsoft-agents-a365-observability-extensions-${library}`;
  return {
    ...vendor("Microsoft Agent 365", dependency, `agent365.${library}`),
    exporter: "agent365.export",
    env: { ENABLE_OBSERVABILITY: "true", ENABLE_OTLP_EXPORTER: "true" },
  };
}

function aws(library: string): Tracing {
  return { ...vendor("AWS Distro", "aws-opentelemetry-distro", `aws.${library}`), exporter };
}

const microsoft = vendor("Microsoft Distro", "microsoft-opentelemetry", "microsoft.instrument");

export const pythonEmittersOnFrameworks: Record<string, Emitter> = Object.fromEntries([
  ...on(adk, "loongsuite-adk", instrumentor("LoongSuite", "loongsuite-instrumentation-google-adk")),
  ...on(adk, "traceai-adk", traceAi("google-adk")),
  ...on(adk, "tracekit-adk", instrumentor("LLM Tracekit", "llm-tracekit-google-adk")),

  ...on(crewAi, "aws-distro-crewai", aws("crewai")),
  ...on(crewAi, "loongsuite-crewai", instrumentor("LoongSuite", "loongsuite-instrumentation-crewai")),
  ...on(crewAi, "splunk-crewai", instrumentor("Splunk", "splunk-otel-instrumentation-crewai")),

  ...on(langGraph, "agent365", agent365("langchain")),
  ...on(langGraph, "aws-distro", aws("langchain")),
  ...on(langGraph, "fiddler", vendor("Fiddler", "fiddler-langgraph", "fiddler.instrument")),
  ...on(langGraph, "fiddler-langchain", vendor("Fiddler", "fiddler-langchain", "fiddler.langchain")),
  ...on(langGraph, "grafana-langchain", {
    ...vendor("Grafana Agent Observability", "agento11y-langchain", "grafana.langchain"),
    exporter,
  }),
  ...on(langGraph, "langchain-azure", {
    ...vendor("LangChain Azure AI", "langchain-azure-ai", "langchain_azure.instrument"),
    exporter,
  }),
  ...on(langGraph, "loongsuite-langchain", instrumentor("LoongSuite", "loongsuite-instrumentation-langchain")),
  ...on(langGraph, "microsoft", microsoft),
  ...on(langGraph, "splunk-langchain", instrumentor("Splunk", "splunk-otel-instrumentation-langchain")),
  ...on(langGraph, "traceai-langchain", traceAi("langchain")),
  ...on(langGraph, "tracekit-langchain", instrumentor("LLM Tracekit", "llm-tracekit-langchain")),

  ...on(liteLlm, "loongsuite-litellm", instrumentor("LoongSuite", "loongsuite-instrumentation-litellm")),
  ...on(liteLlm, "openllmetry-litellm", openLlmetry("litellm")),

  ...on(llamaIndex, "aws-distro-llamaindex", aws("llamaindex")),
  ...on(llamaIndex, "llamaindex-otel", vendor("LlamaIndex", "llama-index-observability-otel", "llamaindex.instrument")),
  ...entries("llamaindex-openllmetry", "openllmetry-llamaindex", openLlmetry("llamaindex"), llamaIndex),
  ...on(llamaIndex, "opentelemetry-llamaindex", official("genai-llama-index")),
  ...on(llamaIndex, "splunk-llamaindex", instrumentor("Splunk", "splunk-otel-instrumentation-llamaindex")),

  ...on(openAiAgents, "agent365-agents", agent365("openai")),
  ...on(openAiAgents, "agents-v2", official("openai-agents-v2")),
  ...entries("aws-distro-agents", "aws-distro", aws("agents"), openAiAgents),
  ...entries("microsoft-agents", "microsoft", microsoft, openAiAgents),
  ...on(openAiAgents, "splunk-agents", instrumentor("Splunk", "splunk-otel-instrumentation-openai-agents")),
  ...on(openAiAgents, "traceai-agents", traceAi("openai-agents")),
  ...on(openAiAgents, "tracekit-agents", instrumentor("LLM Tracekit", "llm-tracekit-openai-agents")),
  ...on(openAiAgents, "weave", { ...vendor("Weave", "weave", "weave.agents"), exporter }),

  ...on(pydanticAi, "openinference-pydantic-ai", {
    ...vendor("OpenInference", "openinference-instrumentation-pydantic-ai", "pydantic_ai.instrument"),
    exporter: "openinference.pydantic_ai",
  }),
]);
