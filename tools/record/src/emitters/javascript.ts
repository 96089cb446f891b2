import { join } from "node:path";
import { claudeCode, claudeCodeTranscript } from "../clis/claude-code.ts";
import { codex } from "../clis/codex.ts";
import { geminiCli } from "../clis/gemini-cli.ts";
import type { Emitter } from "../emitter.ts";
import type { Launch } from "../launch.ts";
import { node } from "../runtimes/node.ts";
import { root } from "../runtimes/runtime.ts";
import { providerNames } from "./providers.ts";

function described(emitter: string, setup: string, ...packages: Emitter["packages"]): Omit<Emitter, "launch"> {
  return { emitter, setup, runtime: node, packages };
}

function cli(emitter: string, dependency: string, launch: Emitter["launch"]): Emitter {
  return { ...described(emitter, "One prompt", dependency), runtime: { ...node, language: "CLI" }, launch };
}

function app(name: string, env?: Launch["env"]): Emitter["launch"] {
  return () => ({ args: ["--import", import.meta.resolve("tsx"), join(root, "src/apps", `${name}.ts`)], env });
}

/** An app that makes one recording for each provider. */
function byProvider(name: string, emitter: string, dependency: string): Record<string, Emitter> {
  const entries = Object.entries(providerNames).map(([provider, setup]): [string, Emitter] => [
    `${name}-${provider}`,
    { ...described(emitter, setup, dependency), launch: app(name, { PROVIDER: provider }) },
  ]);
  return Object.fromEntries(entries);
}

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
  "gemini-cli": {
    ...cli("Gemini CLI", "@google/gemini-cli", geminiCli),
    keepKeys: /token/,
    promptKeys: /^gen_ai\.(system_instructions|input\.messages|tool\.definitions|agent\.description)$/,
  },
  "google-adk": { ...described("Google ADK", "Gemini", "@google/adk"), launch: app("google-adk") },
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

  ...byProvider("ax", "Ax", "@ax-llm/ax"),
  ...byProvider("effect", "Effect", "@effect/ai"),
  ...byProvider("tanstack", "TanStack AI", "@tanstack/ai"),
};
