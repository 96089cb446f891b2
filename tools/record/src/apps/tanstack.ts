import { trace } from "@opentelemetry/api";
import { chat, toolDefinition, type AnyTextAdapter } from "@tanstack/ai";
import { createAnthropicChat } from "@tanstack/ai-anthropic";
import { createGeminiChat } from "@tanstack/ai-gemini";
import { createOpenaiChat } from "@tanstack/ai-openai";
import { otelMiddleware } from "@tanstack/ai/middlewares/otel";
import { z } from "zod";
import { toolName } from "../mock/reply.ts";
import { drain } from "./shared/calls.ts";
import { mockUrl, provider } from "./shared/provider.ts";
import { prompt } from "./shared/requests.ts";
import { serviceName, traced } from "./shared/tracing.ts";

const adapter: AnyTextAdapter = {
  anthropic: () => createAnthropicChat("claude-sonnet-4-6", "dummy"),
  openai: () => createOpenaiChat("gpt-5", "dummy"),
  gemini: () => createGeminiChat("gemini-2.5-flash", "dummy", { httpOptions: { baseUrl: mockUrl } }),
}[provider]();

await traced(async () => {
  const lookUp = toolDefinition({ name: toolName, description: "Looks up.", inputSchema: z.object({}) });
  const middleware = [otelMiddleware({ tracer: trace.getTracer(serviceName) })];
  const request = { adapter, middleware, messages: [{ role: "user" as const, content: prompt }] };
  await chat({ ...request, stream: false });
  await drain(chat({ ...request, tools: [lookUp.server(() => "found")] }));
});
