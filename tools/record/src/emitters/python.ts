import type { Emitter } from "../emitter.ts";
import type { Launch } from "../launch.ts";
import { PythonEnvironment } from "../runtimes/python.ts";
import {
  agents,
  anthropic,
  app,
  calls,
  claudeCrew,
  claudeGraph,
  claudeIndex,
  exporter,
  gemini,
  gptCrew,
  gptGraph,
  gptIndex,
  official,
  openai,
  openInference,
  openLlmetry,
  type Tracing,
} from "./python-app.ts";

const chain = calls("LangChain with Anthropic", "langchain.claude_chain", "langchain-core", "langchain-anthropic");

function logfire(library: string): Tracing {
  return { name: "Logfire", package: "logfire", setups: [`logfire.${library}`], exporter: "logfire.export" };
}

function mlflow(library: string, settings?: Launch["env"]): Tracing {
  // The general endpoint would switch on its metrics, which fail without the full mlflow package.
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: "", ...settings };
  return { name: "MLflow", package: "mlflow-tracing", setups: [`mlflow.${library}`], env };
}

function langfuse(library: string): Tracing {
  return { name: "Langfuse", package: "langfuse", setups: [`langfuse.${library}`], exporter: "langfuse.export" };
}

const anthropicSdk: Tracing = {
  name: "Anthropic SDK",
  package: "anthropic",
  setups: [],
  exporter,
  env: { ANTHROPIC_OPEN_TELEMETRY: "true" },
};
const langSmith: Tracing = {
  name: "LangSmith",
  package: "langsmith",
  setups: [],
  exporter,
  env: { LANGSMITH_TRACING: "true", LANGSMITH_TRACING_MODE: "otel", LANGSMITH_API_KEY: "dummy" },
};
const openLit: Tracing = { name: "OpenLIT", package: "openlit", setups: ["openlit.instrument"] };
const pydanticAi: Tracing = {
  name: "Pydantic AI",
  package: "pydantic-ai-slim",
  setups: ["pydantic_ai.instrument"],
  exporter,
};
const adk: Tracing = { name: "Google ADK", package: "google-adk", setups: [], exporter };
const liteLlm: Tracing = { name: "LiteLLM", package: "litellm", setups: ["litellm.callback"], exporter };
const liteLlmProxy: Tracing = { name: "LiteLLM proxy", package: "litellm", setups: [], exporter };

const env = {
  adk: new PythonEnvironment("adk"),
  crewai: new PythonEnvironment("crewai"),
  langfuse: new PythonEnvironment("langfuse"),
  litellm: new PythonEnvironment("litellm", ["litellm=1.82.6"]),
  llamaindex: new PythonEnvironment("llamaindex"),
  logfire: new PythonEnvironment("logfire"),
  mlflow: new PythonEnvironment("mlflow"),
  openinference: new PythonEnvironment("openinference"),
  openlit: new PythonEnvironment("openlit"),
  openllmetry: new PythonEnvironment("openllmetry"),
  opentelemetry: new PythonEnvironment("opentelemetry"),
};

export const pythonEmitters: Record<string, Emitter> = {
  "python-anthropic-sdk": app(env.openinference, { ...anthropic, name: "Built-in tracing" }, anthropicSdk),

  "python-openinference-anthropic": app(env.openinference, anthropic, openInference("anthropic")),
  "python-openinference-anthropic-stacked": {
    ...app(env.openinference, anthropic, openInference("anthropic"), anthropicSdk),
    setup: "Anthropic SDK, stacked on its built-in tracing",
  },
  "python-openinference-openai": app(env.openinference, openai, openInference("openai")),
  "python-openinference-gemini": app(env.openinference, gemini, openInference("google-genai")),
  "python-openllmetry-anthropic": app(env.openllmetry, anthropic, openLlmetry("anthropic")),
  "python-openllmetry-openai": app(env.openllmetry, openai, openLlmetry("openai")),
  "python-openllmetry-gemini": app(env.openllmetry, gemini, openLlmetry("google-generativeai")),
  "python-opentelemetry-anthropic": app(env.opentelemetry, anthropic, official("genai-anthropic")),
  "python-opentelemetry-openai": app(env.opentelemetry, openai, official("genai-openai")),
  "python-opentelemetry-gemini": app(env.opentelemetry, gemini, official("google-genai")),
  "python-logfire-anthropic": app(env.logfire, anthropic, logfire("anthropic")),
  "python-logfire-openai": app(env.logfire, openai, logfire("openai")),
  "python-mlflow-anthropic": app(env.mlflow, anthropic, mlflow("anthropic")),
  "python-mlflow-openai": app(env.mlflow, openai, mlflow("openai")),
  "python-mlflow-openai-semconv": app(
    env.mlflow,
    { ...openai, name: "OpenAI SDK, exported in the semantic conventions" },
    mlflow("openai", { MLFLOW_ENABLE_OTEL_GENAI_SEMCONV: "true" }),
  ),
  "python-mlflow-gemini": app(env.mlflow, gemini, mlflow("gemini")),
  "python-langfuse-openai": app(env.langfuse, openai, langfuse("openai")),
  "python-openlit-anthropic": app(env.openlit, anthropic, openLit),
  "python-openlit-openai": app(env.openlit, openai, openLit),
  "python-openlit-gemini": app(env.openlit, gemini, openLit),

  "python-langchain-openinference": app(env.openinference, chain, openInference("langchain")),
  "python-langchain-openllmetry": app(env.openllmetry, chain, openLlmetry("langchain")),
  "python-langchain-opentelemetry": app(env.opentelemetry, chain, official("genai-langchain")),
  "python-langgraph-openinference": app(env.openinference, claudeGraph, openInference("langchain")),
  "python-langgraph-openinference-stacked": app(
    env.openinference,
    claudeGraph,
    openInference("langchain"),
    openInference("anthropic"),
  ),
  "python-langgraph-openinference-openai-stacked": app(
    env.openinference,
    gptGraph,
    openInference("langchain"),
    openInference("openai"),
  ),
  "python-langgraph-openllmetry": app(env.openllmetry, claudeGraph, openLlmetry("langchain")),
  "python-langgraph-openllmetry-stacked": app(
    env.openllmetry,
    claudeGraph,
    openLlmetry("langchain"),
    openLlmetry("anthropic"),
  ),
  "python-langgraph-opentelemetry": app(env.opentelemetry, claudeGraph, official("genai-langchain")),
  "python-langgraph-opentelemetry-stacked": app(
    env.opentelemetry,
    claudeGraph,
    official("genai-langchain"),
    official("genai-anthropic"),
  ),
  "python-langgraph-mlflow": app(env.mlflow, claudeGraph, mlflow("langchain")),
  "python-langgraph-mlflow-stacked": app(env.mlflow, claudeGraph, mlflow("langchain"), mlflow("anthropic")),
  "python-langgraph-langfuse": app(env.langfuse, claudeGraph, langfuse("langchain")),
  "python-langgraph-langfuse-openai-stacked": app(env.langfuse, gptGraph, langfuse("langchain"), langfuse("openai")),
  "python-langgraph-langsmith": app(env.langfuse, claudeGraph, langSmith),
  "python-langgraph-openlit": app(env.openlit, claudeGraph, openLit),

  "python-openai-agents-openinference": app(env.openinference, agents, openInference("openai-agents")),
  "python-openai-agents-openinference-stacked": app(
    env.openinference,
    agents,
    openInference("openai-agents"),
    openInference("openai"),
  ),
  "python-openai-agents-openllmetry": app(env.openllmetry, agents, openLlmetry("openai-agents")),
  "python-openai-agents-openllmetry-stacked": app(
    env.openllmetry,
    agents,
    openLlmetry("openai-agents"),
    openLlmetry("openai"),
  ),
  "python-openai-agents-opentelemetry-stacked": app(
    env.opentelemetry,
    agents,
    official("genai-openai-agents"),
    official("genai-openai"),
  ),
  "python-openai-agents-logfire": app(env.logfire, agents, logfire("openai_agents")),
  "python-openai-agents-logfire-stacked": app(env.logfire, agents, logfire("openai_agents"), logfire("openai")),

  "python-pydantic-ai-anthropic": app(env.logfire, calls("Anthropic", "pydantic_ai.claude", "anthropic"), pydanticAi),
  "python-pydantic-ai-openai": app(env.logfire, calls("OpenAI", "pydantic_ai.gpt", "openai"), pydanticAi),
  "python-pydantic-ai-gemini": app(env.logfire, calls("Gemini", "pydantic_ai.gemini", "google-genai"), pydanticAi),
  "python-pydantic-ai-logfire-stacked": {
    ...app(
      env.logfire,
      calls("Pydantic AI with Anthropic", "pydantic_ai.claude", "pydantic-ai-slim", "anthropic"),
      logfire("pydantic_ai"),
      logfire("anthropic"),
    ),
    promptKeys: /^gen_ai\.system_instructions$/,
  },

  "python-adk-gemini": app(env.adk, calls("Gemini", "adk.gemini", "google-genai"), adk),
  "python-adk-gemini-stacked": app(
    env.adk,
    calls("Gemini", "adk.gemini", "google-genai"),
    adk,
    official("google-genai"),
  ),
  "python-adk-anthropic": app(env.adk, calls("Anthropic", "adk.claude", "anthropic"), adk),
  "python-adk-openinference": app(
    env.adk,
    calls("Google ADK with Gemini", "adk.gemini", "google-adk"),
    openInference("google-adk"),
  ),

  "python-crewai-openinference": app(env.crewai, claudeCrew, openInference("crewai")),
  "python-crewai-openinference-events": app(
    env.crewai,
    { ...claudeCrew, name: "CrewAI with Anthropic, through its events" },
    { ...openInference("crewai"), setups: ["crewai.openinference_events"] },
  ),
  "python-crewai-openinference-openai-stacked": app(
    env.crewai,
    gptCrew,
    openInference("crewai"),
    openInference("openai"),
  ),
  "python-crewai-openllmetry": app(env.crewai, claudeCrew, openLlmetry("crewai")),
  "python-crewai-openllmetry-stacked": app(env.crewai, claudeCrew, openLlmetry("crewai"), openLlmetry("anthropic")),

  "python-llamaindex-openinference": app(env.llamaindex, claudeIndex, openInference("llama-index")),
  "python-llamaindex-openinference-stacked": app(
    env.llamaindex,
    claudeIndex,
    openInference("llama-index"),
    openInference("anthropic"),
  ),
  "python-llamaindex-openinference-openai": app(env.llamaindex, gptIndex, openInference("llama-index")),

  "python-litellm-anthropic": app(env.litellm, calls("Anthropic", "litellm.claude"), liteLlm),
  "python-litellm-openai": app(env.litellm, calls("OpenAI", "litellm.gpt"), liteLlm),
  "python-litellm-openai-stacked": app(env.litellm, calls("OpenAI", "litellm.gpt"), liteLlm, openInference("openai")),
  "python-litellm-gemini": app(env.litellm, calls("Gemini", "litellm.gemini"), liteLlm),
  "python-litellm-openinference": app(
    env.litellm,
    calls("LiteLLM with Anthropic", "litellm.claude", "litellm"),
    openInference("litellm"),
  ),
  "python-litellm-proxy-anthropic": app(
    env.litellm,
    calls("Anthropic through the Messages API", "litellm_proxy.claude_by_messages"),
    liteLlmProxy,
  ),
  "python-litellm-proxy-openai": app(env.litellm, calls("OpenAI", "litellm_proxy.gpt_by_chat"), liteLlmProxy),
  "python-litellm-proxy-stacked": {
    ...app(env.litellm, calls("", "litellm_proxy.claude_by_chat", "openai"), liteLlmProxy, openInference("openai")),
    setup: "Anthropic through Chat Completions, with OpenInference in the client",
  },
};
