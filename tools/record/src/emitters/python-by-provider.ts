// Python emitters that have an environment of their own, and one recording for each provider that they support.

import type { Emitter } from "../emitter.ts";
import { PythonEnvironment } from "../runtimes/python.ts";
import {
  anthropic,
  app,
  calls,
  exporter,
  gemini,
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

/** An instrumentation of the providers' own SDKs. */
function onSdks(environment: string, tracing: Tracing, supported = all): Entry[] {
  const made = supported.map((provider): [Provider, Calls] => [provider, providers[provider].sdk]);
  return entries(environment, environment, tracing, made);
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

const agno: Framework = { id: "agno", name: "Agno", package: "agno" };
const autoGen: Framework = {
  id: "autogen",
  name: "AutoGen",
  package: "autogen-agentchat",
  supported: ["anthropic", "openai"],
};
const chatlas: Framework = { id: "chatlas", name: "chatlas", package: "chatlas" };
const haystack: Framework = { id: "haystack", name: "Haystack", package: "haystack-ai" };
const instructor: Framework = { id: "instructor", name: "Instructor", package: "instructor", supported: ["openai"] };
const langWatch: Framework = { id: "langwatch", name: "LangWatch", package: "langwatch", supported: ["openai"] };
const mirascope: Framework = { id: "mirascope", name: "Mirascope", package: "mirascope" };
const semanticKernel: Framework = { id: "semantic-kernel", name: "Semantic Kernel", package: "semantic-kernel" };
const smolagents: Framework = { id: "smolagents", name: "smolagents", package: "smolagents", supported: ["openai"] };
const truLens: Framework = { id: "trulens", name: "TruLens", package: "trulens-core", supported: ["openai"] };

export const pythonEmittersByProvider: Record<string, Emitter> = Object.fromEntries([
  ...on(agno, openInference("agno")),
  ...on(agno, openLlmetry("agno")),
  ...on(autoGen, openInference("autogen-agentchat")),
  ...builtIn(chatlas, {}),
  ...builtIn(haystack, { setups: ["haystack.instrument"], env: { HAYSTACK_CONTENT_TRACING_ENABLED: "true" } }),
  ...on(haystack, openInference("haystack")),
  ...on(instructor, openInference("instructor")),
  ...builtIn(langWatch, { exporter: undefined }),
  ...builtIn(mirascope, { setups: ["mirascope.instrument"] }),
  ...builtIn(semanticKernel, { env: { SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS: "true" } }),
  ...on(smolagents, openInference("smolagents")),
  ...builtIn(truLens, { exporter: undefined }),

  ...onSdks("agentops", { ...vendor("AgentOps", "agentops", "agentops.instrument"), exporter }),
  ...onSdks("elastic", instrumentor("Elastic", "elastic-opentelemetry-instrumentation-openai"), ["openai"]),
  ...onSdks("laminar", vendor("Laminar", "lmnr", "laminar.instrument")),
  ...onSdks("langtrace", vendor("Langtrace", "langtrace-python-sdk", "tiktoken.no_download", "langtrace.instrument")),
  ...onSdks("loongsuite", instrumentor("LoongSuite", "loongsuite-instrumentation-google-genai"), ["gemini"]),
  ...onSdks("monocle", vendor("Monocle", "monocle-apptrace", "monocle.instrument")),
  ...onSdks("netra", vendor("Netra", "netra-sdk", "netra.instrument")),
  ...onSdks("splunk", instrumentor("Splunk", "splunk-otel-instrumentation-openai"), ["openai"]),
  ...onSdks("traceai", { ...vendor("traceAI", "traceai-anthropic", "traceai.anthropic"), exporter }, ["anthropic"]),
  ...onSdks("traceai", { ...vendor("traceAI", "traceai-openai", "traceai.openai"), exporter }, ["openai"]),
  ...onSdks("traceai", { ...vendor("traceAI", "traceai-google-genai", "traceai.gemini"), exporter }, ["gemini"]),
]);
