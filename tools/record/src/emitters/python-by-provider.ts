// Python emitters that have an environment of their own, and one recording for each provider that they support.

import type { Emitter } from "../emitter.ts";
import { PythonEnvironment } from "../runtimes/python.ts";
import {
  agents,
  anthropic,
  app,
  calls,
  claudeGraph,
  claudeIndex,
  exporter,
  gemini,
  gptGraph,
  gptIndex,
  openai,
  openInference,
  openLlmetry,
  type Calls,
  type Tracing,
} from "./python-app.ts";

const providers = {
  anthropic: { name: "Anthropic", run: "claude", sdk: anthropic },
  openai: { name: "OpenAI", run: "gpt", sdk: openai },
  gemini: { name: "Gemini", run: "gemini", sdk: gemini },
};
type Provider = keyof typeof providers;
type Entry = [name: string, emitter: Emitter];
const all: Provider[] = ["anthropic", "openai", "gemini"];

function entries(name: string, environment: string, tracing: Tracing, made: [Provider, Calls][]): Entry[] {
  const runtime = new PythonEnvironment(environment);
  return made.map(([provider, its]) => [`python-${name}-${provider}`, app(runtime, its, tracing)]);
}

/** An instrumentation that has a package for each provider's SDK. */
function onEachSdk(environment: string, supported: Provider[], tracing: (provider: Provider) => Tracing): Entry[] {
  return supported.flatMap((provider) => onSdks(environment, tracing(provider), [provider]));
}

/** An instrumentation of the providers' own SDKs. */
function onSdks(environment: string, tracing: Tracing, supported = all): Entry[] {
  const made = supported.map((provider): [Provider, Calls] => [provider, providers[provider].sdk]);
  return entries(environment, environment, tracing, made);
}

function onLangGraph(environment: string, tracing: Tracing): Entry[] {
  return entries(environment, environment, tracing, [
    ["anthropic", claudeGraph],
    ["openai", gptGraph],
  ]);
}

/** A framework, whose environment and module in python/app/calls are named after `id`. */
interface Framework {
  id: string;
  name: string;
  package: string;
  supported?: Provider[];
}

function on(framework: Framework, tracing: Tracing): Entry[] {
  const isBuiltIn = tracing.name === framework.name;
  const made = (framework.supported ?? all).map((provider): [Provider, Calls] => {
    const { name, run } = providers[provider];
    const setup = isBuiltIn ? name : `${framework.name} with ${name}`;
    return [provider, calls(setup, `${framework.id.replaceAll("-", "_")}.${run}`, framework.package)];
  });
  const name = isBuiltIn ? framework.id : `${framework.id}-${tracing.name.toLowerCase()}`;
  return entries(name, framework.id, tracing, made);
}

/** A framework's own tracing, through the global tracer provider. */
function builtIn(framework: Framework, how: Partial<Tracing>): Entry[] {
  return on(framework, { name: framework.name, package: framework.package, setups: [], exporter, ...how });
}

/** A package that sets up its own exporter. */
function vendor(name: string, dependency: string, ...setups: string[]): Tracing {
  return { name, package: dependency, setups };
}

/** A package that has an OpenTelemetry instrumentor. */
function instrumentor(name: string, dependency: string): Tracing {
  return { ...vendor(name, dependency, dependency), exporter };
}

const agentScope: Framework = { id: "agentscope", name: "AgentScope", package: "agentscope" };
const agno: Framework = { id: "agno", name: "Agno", package: "agno" };
const anyAgent: Framework = { id: "any-agent", name: "any-agent", package: "any-agent" };
const autoGen: Framework = {
  id: "autogen",
  name: "AutoGen",
  package: "autogen-agentchat",
  supported: ["anthropic", "openai"],
};
const beeAi: Framework = { id: "beeai", name: "BeeAI", package: "beeai-framework" };
const chatlas: Framework = { id: "chatlas", name: "chatlas", package: "chatlas" };
const dspy: Framework = { id: "dspy", name: "DSPy", package: "dspy" };
const genkit: Framework = { id: "genkit", name: "Genkit", package: "genkit" };
const grafana: Framework = { id: "grafana", name: "Grafana Agent Observability", package: "agento11y" };
const griptape: Framework = { id: "griptape", name: "Griptape", package: "griptape", supported: ["anthropic", "openai"] };
const haystack: Framework = { id: "haystack", name: "Haystack", package: "haystack-ai" };
const instructor: Framework = { id: "instructor", name: "Instructor", package: "instructor", supported: ["openai"] };
const judgeval: Framework = { id: "judgeval", name: "Judgeval", package: "judgeval" };
const langWatch: Framework = { id: "langwatch", name: "LangWatch", package: "langwatch", supported: ["openai"] };
const mellea: Framework = { id: "mellea", name: "Mellea", package: "mellea", supported: ["openai"] };
const mirascope: Framework = { id: "mirascope", name: "Mirascope", package: "mirascope" };
const semanticKernel: Framework = { id: "semantic-kernel", name: "Semantic Kernel", package: "semantic-kernel" };
const smolagents: Framework = { id: "smolagents", name: "smolagents", package: "smolagents", supported: ["openai"] };
const truLens: Framework = { id: "trulens", name: "TruLens", package: "trulens-core", supported: ["openai"] };
const upsonic: Framework = { id: "upsonic", name: "Upsonic", package: "upsonic" };

export const pythonEmittersByProvider: Record<string, Emitter> = Object.fromEntries([
  ...builtIn(agentScope, {}),
  ...on(agno, openInference("agno")),
  ...on(agno, openLlmetry("agno")),
  ...builtIn(anyAgent, {}),
  ...on(autoGen, openInference("autogen-agentchat")),
  ...on(beeAi, openInference("beeai")),
  ...builtIn(chatlas, {}),
  ...on(dspy, openInference("dspy")),
  ...builtIn(genkit, {}),
  ...builtIn(grafana, {}),
  ...builtIn(griptape, { exporter: undefined, setups: ["tiktoken.no_download"] }),
  ...builtIn(haystack, { setups: ["haystack.instrument"], env: { HAYSTACK_CONTENT_TRACING_ENABLED: "true" } }),
  ...on(haystack, openInference("haystack")),
  ...on(instructor, openInference("instructor")),
  ...builtIn(judgeval, { exporter: undefined }),
  ...builtIn(langWatch, { exporter: undefined }),
  ...builtIn(mellea, { exporter: undefined, env: { MELLEA_TRACES_ENABLED: "true" } }),
  ...builtIn(mirascope, { setups: ["mirascope.instrument"] }),
  ...builtIn(semanticKernel, { env: { SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS: "true" } }),
  ...on(smolagents, openInference("smolagents")),
  ...builtIn(truLens, { exporter: undefined }),
  ...builtIn(upsonic, {}),

  ...onSdks("agentops", { ...vendor("AgentOps", "agentops", "agentops.instrument"), exporter }),
  ...onSdks("elastic", instrumentor("Elastic", "elastic-opentelemetry-instrumentation-openai"), ["openai"]),
  ...onSdks("genai-otel", vendor("TraceVerde", "genai-otel-instrument", "genai_otel.instrument")),
  ...onSdks("laminar", vendor("Laminar", "lmnr", "laminar.instrument")),
  ...onSdks("langtrace", vendor("Langtrace", "langtrace-python-sdk", "tiktoken.no_download", "langtrace.instrument")),
  ...onSdks("loongsuite", instrumentor("LoongSuite", "loongsuite-instrumentation-google-genai"), ["gemini"]),
  ...onSdks("mavvrik", vendor("Mavvrik", "mvk-sdk-py", "mavvrik.instrument")),
  ...onSdks("monocle", vendor("Monocle", "monocle-apptrace", "monocle.instrument")),
  ...onSdks("neatlogs", vendor("Neatlogs", "neatlogs", "neatlogs.instrument")),
  ...onSdks("netra", vendor("Netra", "netra-sdk", "netra.instrument")),
  ...onEachSdk("respan", ["anthropic", "openai"], (provider) => ({
    ...vendor("Respan", `respan-instrumentation-${provider}`, `respan.${provider}`),
    exporter,
  })),
  ...onSdks("splunk", instrumentor("Splunk", "splunk-otel-instrumentation-openai"), ["openai"]),
  ...onSdks("tokenjam", { ...vendor("TokenJam", "tokenjam", "tokenjam.openai"), exporter }, ["openai"]),
  ...onEachSdk("traceai", all, (provider) => ({
    ...vendor("traceAI", `traceai-${provider.replace("gemini", "google-genai")}`, `traceai.${provider}`),
    exporter,
  })),
  ...onEachSdk("tracekit", all, (provider) => instrumentor("LLM Tracekit", `llm-tracekit-${provider}`)),
  ...onSdks("wardex", vendor("Wardex", "wardex-sdk", "wardex.instrument"), ["anthropic", "openai"]),

  ...onLangGraph("agent365", {
    ...vendor("Microsoft Agent 365", "microsoft-agents-a365-observability-extensions-langchain", "agent365.instrument"),
    env: { ENABLE_OBSERVABILITY: "true", ENABLE_OTLP_EXPORTER: "true" },
  }),
  ...onLangGraph("fiddler", vendor("Fiddler", "fiddler-langgraph", "fiddler.instrument")),
  ...onLangGraph("loongsuite-langchain", instrumentor("LoongSuite", "loongsuite-instrumentation-langchain")),
  ...onLangGraph("splunk-langchain", instrumentor("Splunk", "splunk-otel-instrumentation-langchain")),
  ...onLangGraph("traceai-langchain", {
    ...vendor("traceAI", "traceai-langchain", "traceai_langchain.instrument"),
    exporter,
  }),
  ...entries("llamaindex-openllmetry", "openllmetry-llamaindex", openLlmetry("llamaindex"), [
    ["anthropic", claudeIndex],
    ["openai", gptIndex],
  ]),
  ...entries("splunk-agents", "splunk-agents", instrumentor("Splunk", "splunk-otel-instrumentation-openai-agents"), [
    ["openai", agents],
  ]),
  ...entries("loongsuite-adk", "loongsuite-adk", instrumentor("LoongSuite", "loongsuite-instrumentation-google-adk"), [
    ["anthropic", calls("Google ADK with Anthropic", "adk.claude", "google-adk")],
    ["gemini", calls("Google ADK with Gemini", "adk.gemini", "google-adk")],
  ]),
]);
