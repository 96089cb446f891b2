import { join } from "node:path";
import { claudeCode, claudeCodeTranscript } from "../clis/claude-code.ts";
import { codex } from "../clis/codex.ts";
import { geminiCli } from "../clis/gemini-cli.ts";
import { qwenCode } from "../clis/qwen-code.ts";
import type { Emitter } from "../emitter.ts";
import type { Launch } from "../launch.ts";
import { confined, node } from "../runtimes/node.ts";
import { root } from "../runtimes/runtime.ts";
import { forProviders, type Provider } from "./providers.ts";

function described(emitter: string, setup: string, ...packages: Emitter["packages"]): Omit<Emitter, "launch"> {
  return { emitter, setup, runtime: node, packages };
}

function cli(emitter: string, dependency: string, launch: Emitter["launch"]): Emitter {
  return { ...described(emitter, "One prompt", dependency), runtime: { ...node, language: "CLI" }, launch };
}

function app(name: string, env?: Launch["env"]): Emitter["launch"] {
  return () => ({
    args: [...confined, join(root, "src/apps", `${name}.ts`)],
    env: { MASTRA_OFFLINE: "true", MASTRA_TELEMETRY_DISABLED: "1", ...env },
  });
}

/** An app that makes one recording for each provider, through a framework if one is named. */
function byProvider(name: string, emitter: string, dependency: string, on?: Framework, supported?: Provider[]) {
  const make = (provider: Provider, its: string): Emitter => ({
    ...(on
      ? described(emitter, `${on.name} with ${its}`, dependency, on.package)
      : described(emitter, its, dependency)),
    launch: app(name, { PROVIDER: provider }),
  });
  return forProviders(name, make, supported);
}

interface Framework {
  name: string;
  package: string;
}

const langChain = { name: "LangChain", package: "@langchain/core" };
const mastra = { name: "Mastra", package: "@mastra/core" };
const vercel6 = { name: "Vercel AI SDK 6", package: "ai-6" };
const bothSdks = "Anthropic and OpenAI SDKs";
const vercel7 = ["ai", "@ai-sdk/otel", "@ai-sdk/anthropic"] as const;

export const javaScriptEmitters: Record<string, Emitter> = {
  "anthropic-sdk": {
    ...described("Anthropic SDK", "Built-in tracing", "@anthropic-ai/sdk"),
    launch: app("anthropic-sdk", { ANTHROPIC_OPEN_TELEMETRY: "true" }),
  },
  axiom: { ...described("Axiom", "Vercel AI SDK 6 with Anthropic", "axiom", "ai-6"), launch: app("axiom") },
  "claude-code": { ...cli("Claude Code", "@anthropic-ai/claude-code", claudeCode), transcript: claudeCodeTranscript },
  codex: { ...cli("Codex", "@openai/codex", codex), keepKeys: /input_token|^provider_name$/ },
  elastic: {
    ...described("Elastic", "OpenAI SDK", "@elastic/opentelemetry-instrumentation-openai", "openai-4"),
    launch: app("elastic"),
  },
  "gemini-cli": {
    ...cli("Gemini CLI", "@google/gemini-cli", geminiCli),
    keepKeys: /token/,
    promptKeys: /^gen_ai\.(system_instructions|input\.messages|tool\.definitions|agent\.description)$/,
  },
  "google-adk": { ...described("Google ADK", "Gemini", "@google/adk"), launch: app("google-adk") },
  judgeval: { ...described("Judgeval", "OpenAI SDK", "judgeval", "openai"), launch: app("judgeval") },
  langfuse: { ...described("Langfuse", "OpenAI SDK", "@langfuse/openai", "openai"), launch: app("langfuse") },
  langsmith: {
    ...described("LangSmith", bothSdks, "langsmith", "@anthropic-ai/sdk", "openai"),
    launch: app("langsmith", { LANGSMITH_TRACING: "true", LANGSMITH_TRACING_MODE: "otel" }),
  },
  openinference: {
    ...described(
      "OpenInference",
      "Anthropic SDK",
      "@arizeai/openinference-instrumentation-anthropic",
      "@anthropic-ai/sdk",
    ),
    launch: app("openinference"),
  },
  openlit: { ...described("OpenLIT", bothSdks, "openlit", "anthropic-sdk-0", "openai"), launch: app("openlit") },
  openllmetry: {
    ...described("OpenLLMetry", "Anthropic SDK", "@traceloop/instrumentation-anthropic", "anthropic-sdk-0"),
    launch: app("openllmetry"),
  },
  "openllmetry-llamaindex": {
    ...described("OpenLLMetry", "LlamaIndex with OpenAI", "@traceloop/instrumentation-llamaindex", "llamaindex"),
    launch: app("openllmetry-llamaindex"),
  },
  "openllmetry-openai": {
    ...described("OpenLLMetry", "OpenAI SDK", "@traceloop/instrumentation-openai", "openai"),
    launch: app("openllmetry-openai"),
  },
  sentry: { ...described("Sentry", bothSdks, "@sentry/node", "@anthropic-ai/sdk", "openai"), launch: app("sentry") },
  strands: { ...described("Strands Agents", "Anthropic and OpenAI", "@strands-agents/sdk"), launch: app("strands") },
  "vercel-5": {
    ...described("Vercel AI SDK", "Version 5, Anthropic", "ai-5", "ai-5-anthropic"),
    launch: app("vercel-5"),
  },
  "vercel-6": {
    ...described("Vercel AI SDK", "Version 6, Anthropic", "ai-6", "ai-6-anthropic"),
    launch: app("vercel-6"),
  },
  "vercel-7": { ...described("Vercel AI SDK", "Version 7, Anthropic", ...vercel7), launch: app("vercel-7") },
  "vercel-7-provider-metadata": {
    ...described("Vercel AI SDK", "Version 7, Anthropic, with provider metadata", ...vercel7),
    launch: app("vercel-7", { PROVIDER_METADATA: "true" }),
  },
  voltagent: {
    ...described("VoltAgent", "Anthropic", "@voltagent/core"),
    launch: app("voltagent", { NODE_ENV: "production" }), // Otherwise it downloads a list of models.
  },

  ...byProvider("aws-distro", "AWS Distro", "@aws/aws-distro-opentelemetry-node-autoinstrumentation", langChain),
  ...byProvider("ax", "Ax", "@ax-llm/ax"),
  ...byProvider("effect", "Effect", "@effect/ai"),
  ...byProvider("laminar", "Laminar", "@lmnr-ai/lmnr"),
  ...byProvider("langfuse-langchain", "Langfuse", "@langfuse/langchain", langChain),
  ...byProvider("langtrace", "Langtrace", "@langtrase/typescript-sdk", undefined, ["anthropic", "openai"]),
  ...byProvider("langwatch", "LangWatch", "langwatch", langChain),
  ...byProvider("livekit", "LiveKit Agents", "@livekit/agents", undefined, ["openai", "gemini"]),
  ...byProvider("mastra-arize", "Mastra's exporter for Arize", "@mastra/arize", mastra),
  ...byProvider("mastra-bridge", "Mastra's OpenTelemetry bridge", "@mastra/otel-bridge", mastra),
  ...byProvider("mastra-laminar", "Mastra's exporter for Laminar", "@mastra/laminar", mastra),
  ...byProvider("mastra-langfuse", "Mastra's exporter for Langfuse", "@mastra/langfuse", mastra),
  ...byProvider("openinference-vercel", "OpenInference", "@arizeai/openinference-vercel", vercel6),
  ...forProviders("qwen-code", (provider, setup) => ({
    ...cli("Qwen Code", "@qwen-code/qwen-code", (url) => qwenCode(provider, url)),
    setup: `One prompt, ${setup}`,
    promptKeys: /^request_text$/,
  })),
  ...byProvider("tanstack", "TanStack AI", "@tanstack/ai"),
};
