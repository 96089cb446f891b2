import { register } from "node:module";
import { createAnthropic } from "ai-6-anthropic";
import { z } from "zod";
import { claude } from "../mock/anthropic.ts";
import { toolName } from "../mock/reply.ts";
import { prompt } from "./shared/requests.ts";
import { otlpProcessor, serviceName } from "./shared/tracing.ts";
import { providerSettings } from "./shared/vercel.ts";

register("./shared/vercel-6-hook.ts", import.meta.url);
const { Agent, createTool, createVoltAgentObservability } = await import("@voltagent/core");

const observability = createVoltAgentObservability({ serviceName, spanProcessors: [otlpProcessor()] });
const lookUp = createTool({
  name: toolName,
  description: "Looks up.",
  parameters: z.object({}),
  execute: () => "found",
});
const model = createAnthropic(providerSettings)(claude.model);
const agent = new Agent({
  name: "greeter",
  instructions: "Be brief.",
  model,
  tools: [lookUp],
  memory: false,
  observability,
});
await agent.generateText(prompt);
await (
  await agent.streamText(prompt)
).text;
await observability.shutdown();
process.exit(); // Its timers would keep the program running.
