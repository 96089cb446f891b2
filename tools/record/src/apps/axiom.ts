import { trace } from "@opentelemetry/api";
import { generateText, streamText } from "ai-6";
import { createAnthropic } from "ai-6-anthropic";
import { initAxiomAI, withSpan, wrapAISDKModel } from "axiom/ai";
import { claude } from "../mock/anthropic.ts";
import { drain } from "./shared/calls.ts";
import { prompt } from "./shared/requests.ts";
import { serviceName, traced } from "./shared/tracing.ts";
import { providerSettings } from "./shared/vercel.ts";

await traced(async () => {
  initAxiomAI({ tracer: trace.getTracer(serviceName) });
  const request = { model: wrapAISDKModel(createAnthropic(providerSettings)(claude.model)), prompt };
  await withSpan({ capability: "greet", step: "plain" }, () => generateText(request));
  await withSpan({ capability: "greet", step: "streamed" }, () => drain(streamText(request).textStream));
});
