// How the program in python/app is put together from its calls and their tracing.

import { join } from "node:path";
import { serviceName } from "../apps/shared/tracing.ts";
import type { Emitter } from "../emitter.ts";
import type { Launch } from "../launch.ts";
import { PythonEnvironment } from "../runtimes/python.ts";
import { root } from "../runtimes/runtime.ts";
import type { Provider } from "./providers.ts";

/** A function in python/app/calls. */
export interface Calls {
  name: string;
  run: string;
  packages: string[];
  /** What it needs before any instrumentation is switched on. */
  setups?: string[];
}

/** An instrumentation, and how python/app switches it on. */
export interface Tracing {
  name: string;
  package: string;
  setups: string[];
  /** What sets up the exporter when it is the first in a stack, if it does not do so itself. */
  exporter?: string;
  env?: Launch["env"];
  promptKeys?: RegExp;
}

/** Switches off what the packages would send to, or fetch from, their makers and the clouds. */
const offline = {
  AGNO_TELEMETRY: "false",
  ANONYMIZED_TELEMETRY: "false",
  APPLICATIONINSIGHTS_STATSBEAT_DISABLED_ALL: "true",
  AWS_EC2_METADATA_DISABLED: "true",
  CREWAI_DISABLE_TELEMETRY: "true",
  CREWAI_DISABLE_VERSION_CHECK: "true",
  CREWAI_TRACING_ENABLED: "false",
  GENAI_AIR_GAPPED: "true",
  HAYSTACK_TELEMETRY_ENABLED: "false",
  HF_HUB_OFFLINE: "1",
  LANGTRACE_ERROR_REPORTING: "False",
  LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: "True",
  LITELLM_LOCAL_BLOG_POSTS: "True",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
  MICROSOFT_OTEL_SDKSTATS_DISABLED: "true",
  MLFLOW_DISABLE_TELEMETRY: "true",
  MLFLOW_MODEL_CATALOG_URI: "",
  MVK_COLLECT_CLOUD_METADATA: "false",
  NAT_TELEMETRY_ENABLED: "false",
  NEMO_GUARDRAILS_NO_USAGE_STATS: "1",
  NO_GCE_CHECK: "true",
  OTEL_EXPERIMENTAL_RESOURCE_DETECTORS: "otel",
  WANDB_ERROR_REPORTING: "false",
};

/** Traces `calls` with `tracing`, and their provider's SDK with `under` as well if it is given. */
export function app(runtime: PythonEnvironment, calls: Calls, tracing: Tracing, under?: Tracing): Emitter {
  const stack = under ? [tracing, under] : [tracing];
  const setups = [tracing.exporter ?? [], calls.setups ?? [], ...stack.map((layer) => layer.setups)].flat();
  return {
    emitter: tracing.name,
    setup: under ? `${calls.name}, stacked on ${under.name} for the provider's SDK` : calls.name,
    runtime,
    promptKeys: tracing.promptKeys,
    packages: [tracing.package, ...(under ? [under.package] : []), ...calls.packages],
    launch: (url) => ({
      command: runtime.interpreter,
      args: ["-m", "app", calls.run, ...setups],
      env: {
        ...offline,
        PYTHONPATH: join(root, "python"),
        OTEL_SERVICE_NAME: serviceName,
        OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
        OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/v1/traces`,
        LANGSMITH_ENDPOINT: url,
        ...under?.env,
        ...tracing.env,
      },
    }),
  };
}

export function calls(name: string, run: string, ...packages: string[]): Calls {
  return { name, run, packages };
}

export const anthropic = calls("Anthropic SDK", "anthropic.messages", "anthropic");
export const openai = calls("OpenAI SDK", "openai.chat_and_responses", "openai");
export const gemini = calls("Google Gen AI SDK", "gemini.generate_content", "google-genai");
export const claudeGraph = calls(
  "LangGraph with Anthropic",
  "langchain.claude_graph",
  "langgraph",
  "langchain-anthropic",
);
export const gptGraph = calls("LangGraph with OpenAI", "langchain.gpt_graph", "langgraph", "langchain-openai");
export const claudeIndex = calls(
  "LlamaIndex with Anthropic",
  "llamaindex.claude",
  "llama-index-core",
  "llama-index-llms-anthropic",
);
export const gptIndex = calls(
  "LlamaIndex with OpenAI",
  "llamaindex.gpt",
  "llama-index-core",
  "llama-index-llms-openai",
);
export const agents: Calls = {
  ...calls("OpenAI Agents", "openai_agents.gpt", "openai-agents"),
  setups: ["openai_agents.no_upload"],
};
export const claudeCrew = calls("CrewAI with Anthropic", "crewai.claude", "crewai", "anthropic");
export const gptCrew = calls("CrewAI with OpenAI", "crewai.gpt", "crewai", "openai");

export const exporter = "opentelemetry.export";

/** A family of packages that each have an instrumentor. */
export function instrumentors(name: string, prefix: string): (library: string) => Tracing {
  return (library) => ({ name, package: prefix + library, setups: [prefix + library], exporter });
}

export const official = instrumentors("OpenTelemetry", "opentelemetry-instrumentation-");
export const openInference = instrumentors("OpenInference", "openinference-instrumentation-");
export const openLlmetry = instrumentors("OpenLLMetry", "opentelemetry-instrumentation-");

/** A package that sets up its own exporter. */
export function vendor(name: string, dependency: string, ...setups: string[]): Tracing {
  return { name, package: dependency, setups };
}

/** A package that has an OpenTelemetry instrumentor. */
export function instrumentor(name: string, dependency: string): Tracing {
  return { ...vendor(name, dependency, dependency), exporter };
}

export function traceAi(library: string): Tracing {
  return { ...vendor("traceAI", `traceai-${library}`, `traceai.${library.replace("-", "_")}`), exporter };
}

export type CallsByProvider = Partial<Record<Provider, Calls>>;
export type Entry = [name: string, emitter: Emitter];

/** One recording for each provider, all in one environment. */
export function entries(name: string, environment: string, tracing: Tracing, made: CallsByProvider): Entry[] {
  const runtime = new PythonEnvironment(environment);
  return Object.entries(made).map(([provider, its]) => [`python-${name}-${provider}`, app(runtime, its, tracing)]);
}
