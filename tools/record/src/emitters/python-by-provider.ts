// Python frameworks and instrumentations of the providers' SDKs that each have an environment of their own.

import type { Emitter } from "../emitter.ts";
import {
  anthropic,
  calls,
  entries,
  exporter,
  gemini,
  instrumentor,
  official,
  openai,
  openInference,
  openLlmetry,
  traceAi,
  vendor,
  type Calls,
  type Entry,
  type Tracing,
} from "./python-app.ts";
import { providerNames, type Provider } from "./providers.ts";

const all: Provider[] = ["anthropic", "openai", "gemini"];
const sdks = { anthropic, openai, gemini };
/** What a module in python/app/calls names its function for each provider. */
const functions = { anthropic: "claude", openai: "gpt", gemini: "gemini" };

/** An instrumentation of the providers' own SDKs. */
function onSdks(environment: string, tracing: Tracing, supported = all): Entry[] {
  const made = Object.fromEntries(supported.map((provider) => [provider, sdks[provider]]));
  return entries(environment, environment, tracing, made);
}

/** One that has a package for each SDK. */
function onEachSdk(environment: string, supported: Provider[], tracing: (provider: Provider) => Tracing): Entry[] {
  return supported.flatMap((provider) => onSdks(environment, tracing(provider), [provider]));
}

/** A framework, whose environment and module in python/app/calls are named after `id`. */
interface Framework {
  id: string;
  name: string;
  package: string;
  supported?: Provider[];
}

function on(framework: Framework, tracing: Tracing, environment = framework.id): Entry[] {
  const isBuiltIn = tracing.name === framework.name;
  const made = (framework.supported ?? all).map((provider): [Provider, Calls] => {
    const setup = isBuiltIn ? providerNames[provider] : `${framework.name} with ${providerNames[provider]}`;
    return [provider, calls(setup, `${framework.id.replaceAll("-", "_")}.${functions[provider]}`, framework.package)];
  });
  const name = isBuiltIn ? framework.id : `${framework.id}-${tracing.name.toLowerCase()}`;
  return entries(name, environment, tracing, Object.fromEntries(made));
}

/** A framework's own tracing, through the global tracer provider. */
function builtIn(framework: Framework, how: Partial<Tracing>): Entry[] {
  return on(framework, { name: framework.name, package: framework.package, setups: [], exporter, ...how });
}

const agentFramework: Framework = {
  id: "agent-framework",
  name: "Microsoft Agent Framework",
  package: "agent-framework-core",
  supported: ["anthropic", "openai"],
};
const agentScope: Framework = { id: "agentscope", name: "AgentScope", package: "agentscope" };
const agno: Framework = { id: "agno", name: "Agno", package: "agno" };
const anyAgent: Framework = { id: "any-agent", name: "any-agent", package: "any-agent" };
const autoGen: Framework = {
  id: "autogen",
  name: "AutoGen",
  package: "autogen-agentchat",
  supported: ["anthropic", "openai"],
};
const azureInference: Framework = {
  id: "azure-inference",
  name: "Azure AI Inference",
  package: "azure-ai-inference",
  supported: ["openai"],
};
const azureProjects: Framework = {
  id: "azure-projects",
  name: "Azure AI Projects",
  package: "azure-ai-projects",
  supported: ["openai"],
};
const beeAi: Framework = { id: "beeai", name: "BeeAI", package: "beeai-framework" };
const brokle: Framework = { id: "brokle", name: "Brokle", package: "brokle", supported: ["anthropic", "openai"] };
const chatlas: Framework = { id: "chatlas", name: "chatlas", package: "chatlas" };
const ciphyrs: Framework = { id: "ciphyrs", name: "Ciphyrs", package: "ciphyrs" };
const datapizza: Framework = { id: "datapizza", name: "Datapizza AI", package: "datapizza-ai" };
const dspy: Framework = { id: "dspy", name: "DSPy", package: "dspy" };
const fastAgent: Framework = { id: "fast-agent", name: "fast-agent", package: "fast-agent-mcp" };
const genkit: Framework = { id: "genkit", name: "Genkit", package: "genkit" };
const grafana: Framework = { id: "grafana", name: "Grafana Agent Observability", package: "agento11y" };
const griptape: Framework = {
  id: "griptape",
  name: "Griptape",
  package: "griptape",
  supported: ["anthropic", "openai"],
};
const guardrails: Framework = { id: "guardrails", name: "Guardrails AI", package: "guardrails-ai" };
const haystack: Framework = { id: "haystack", name: "Haystack", package: "haystack-ai" };
const instructor: Framework = { id: "instructor", name: "Instructor", package: "instructor", supported: ["openai"] };
const judgeval: Framework = { id: "judgeval", name: "Judgeval", package: "judgeval" };
const langWatch: Framework = { id: "langwatch", name: "LangWatch", package: "langwatch", supported: ["openai"] };
const mcpAgent: Framework = {
  id: "mcp-agent",
  name: "mcp-agent",
  package: "mcp-agent",
  supported: ["openai", "gemini"],
};
const mellea: Framework = { id: "mellea", name: "Mellea", package: "mellea", supported: ["openai"] };
const mirascope: Framework = { id: "mirascope", name: "Mirascope", package: "mirascope" };
const nat: Framework = { id: "nat", name: "NeMo Agent Toolkit", package: "nvidia-nat" };
const nemoGuardrails: Framework = {
  id: "nemo-guardrails",
  name: "NeMo Guardrails",
  package: "nemoguardrails",
  supported: ["openai"],
};
const openHands: Framework = { id: "openhands", name: "OpenHands", package: "openhands-sdk" };
const promptLayer: Framework = {
  id: "promptlayer",
  name: "PromptLayer",
  package: "promptlayer",
  supported: ["anthropic", "openai"],
};
const prompty: Framework = { id: "prompty", name: "Prompty", package: "prompty", supported: ["anthropic", "openai"] };
const ragbits: Framework = { id: "ragbits", name: "Ragbits", package: "ragbits-core" };
const semanticKernel: Framework = { id: "semantic-kernel", name: "Semantic Kernel", package: "semantic-kernel" };
const smolagents: Framework = { id: "smolagents", name: "smolagents", package: "smolagents", supported: ["openai"] };
const strands: Framework = { id: "strands", name: "Strands Agents", package: "strands-agents" };
const truLens: Framework = { id: "trulens", name: "TruLens", package: "trulens-core", supported: ["openai"] };
const upsonic: Framework = { id: "upsonic", name: "Upsonic", package: "upsonic" };

const promptFlow: Tracing = {
  ...vendor("Prompt flow", "promptflow-tracing", "tiktoken.no_download", "promptflow.instrument"),
  env: { PF_DISABLE_TRACING: "false" },
};

export const pythonEmittersByProvider: Record<string, Emitter> = Object.fromEntries([
  ...on(
    agentFramework,
    vendor("OpenInference", "openinference-instrumentation-agent-framework", "openinference.agent_framework"),
  ),
  ...builtIn(agentScope, {}),
  ...on(agno, official("genai-agno"), "opentelemetry-agno"),
  ...on(agno, openInference("agno")),
  ...on(agno, openLlmetry("agno")),
  ...builtIn(anyAgent, {}),
  ...on(autoGen, openInference("autogen-agentchat")),
  ...builtIn(azureInference, {}),
  ...builtIn(azureProjects, { env: { AZURE_EXPERIMENTAL_ENABLE_GENAI_TRACING: "true" } }),
  ...on(beeAi, openInference("beeai")),
  ...builtIn(brokle, { exporter: undefined }),
  ...builtIn(chatlas, {}),
  ...builtIn(ciphyrs, { exporter: undefined }),
  ...builtIn(datapizza, {}),
  ...on(dspy, official("genai-dspy"), "opentelemetry-dspy"),
  ...on(dspy, openInference("dspy")),
  ...builtIn(fastAgent, { exporter: undefined, setups: ["tiktoken.no_download"] }),
  ...builtIn(genkit, {}),
  ...builtIn(grafana, {}),
  ...builtIn(griptape, { exporter: undefined, setups: ["tiktoken.no_download"] }),
  ...builtIn(guardrails, { setups: ["tiktoken.no_download"] }),
  ...builtIn(haystack, { setups: ["haystack.instrument"], env: { HAYSTACK_CONTENT_TRACING_ENABLED: "true" } }),
  ...on(haystack, openInference("haystack")),
  ...on(instructor, openInference("instructor")),
  ...builtIn(judgeval, { exporter: undefined }),
  ...builtIn(langWatch, { exporter: undefined }),
  ...builtIn(mcpAgent, { exporter: undefined }),
  ...builtIn(mellea, { exporter: undefined, env: { MELLEA_TRACES_ENABLED: "true" } }),
  ...builtIn(mirascope, { setups: ["mirascope.instrument"] }),
  ...builtIn(nat, { exporter: undefined, setups: ["tiktoken.no_download"] }),
  ...builtIn(nemoGuardrails, {}),
  ...builtIn(openHands, { exporter: undefined, setups: ["tiktoken.no_download"] }),
  ...builtIn(promptLayer, { exporter: undefined }),
  ...builtIn(prompty, { promptKeys: /__source_path$/ }),
  ...builtIn(ragbits, { setups: ["tiktoken.no_download"] }),
  ...builtIn(semanticKernel, { env: { SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS: "true" } }),
  ...on(smolagents, official("genai-smolagents"), "opentelemetry-smolagents"),
  ...on(smolagents, openInference("smolagents")),
  ...on(strands, vendor("OpenInference", "openinference-instrumentation-strands-agents", "openinference.strands")),
  ...builtIn(truLens, { exporter: undefined }),
  ...builtIn(upsonic, {}),

  ...onSdks("agentops", { ...vendor("AgentOps", "agentops", "agentops.instrument"), exporter }),
  ...onSdks("confident", vendor("Confident AI", "confident-trace", "confident.instrument")),
  ...onSdks("elastic", instrumentor("Elastic", "elastic-opentelemetry-instrumentation-openai"), ["openai"]),
  ...onSdks("genai-otel", vendor("TraceVerde", "genai-otel-instrument", "genai_otel.instrument")),
  ...onSdks("laminar", vendor("Laminar", "lmnr", "laminar.instrument")),
  ...onSdks("langtrace", vendor("Langtrace", "langtrace-python-sdk", "tiktoken.no_download", "langtrace.instrument")),
  ...onSdks("loongsuite", instrumentor("LoongSuite", "loongsuite-instrumentation-google-genai"), ["gemini"]),
  ...onSdks("mavvrik", vendor("Mavvrik", "mvk-sdk-py", "mavvrik.instrument")),
  ...onSdks("monocle", vendor("Monocle", "monocle-apptrace", "monocle.instrument")),
  ...onSdks("neatlogs", vendor("Neatlogs", "neatlogs", "neatlogs.instrument")),
  ...onSdks("netra", vendor("Netra", "netra-sdk", "netra.instrument")),
  ...onSdks("promptflow", promptFlow, ["openai"]),
  ...onEachSdk("respan", ["anthropic", "openai"], (provider) => ({
    ...vendor("Respan", `respan-instrumentation-${provider}`, `respan.${provider}`),
    exporter,
  })),
  ...onSdks("splunk", instrumentor("Splunk", "splunk-otel-instrumentation-openai"), ["openai"]),
  ...onSdks("tokenjam", { ...vendor("TokenJam", "tokenjam", "tokenjam.openai"), exporter }, ["openai"]),
  ...onSdks("traccia", vendor("Traccia", "traccia", "tiktoken.no_download", "traccia.instrument"), ["openai"]),
  ...onEachSdk("traceai", all, (provider) => traceAi(provider.replace("gemini", "google-genai"))),
  ...onEachSdk("tracekit", all, (provider) => instrumentor("LLM Tracekit", `llm-tracekit-${provider}`)),
  ...onSdks("wardex", vendor("Wardex", "wardex-sdk", "wardex.instrument"), ["anthropic", "openai"]),
]);
