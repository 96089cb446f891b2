import { Agent } from "@mastra/core/agent";
import { Mastra } from "@mastra/core/mastra";
import { Observability, type ObservabilityInstanceConfig } from "@mastra/observability";
import { prompt } from "./requests.ts";
import { serviceName } from "./tracing.ts";
import { model } from "./vercel-models.ts";

/** Makes one plain call, then one streamed call, through a Mastra agent. */
export async function callMastra(tracing: Pick<ObservabilityInstanceConfig, "exporters" | "bridge">): Promise<void> {
  const observability = new Observability({ configs: { recorded: { serviceName, ...tracing } } });
  const greeter = new Agent({ id: "greeter", name: "greeter", instructions: "Be brief.", model });
  const agent = new Mastra({ agents: { greeter }, observability }).getAgent("greeter");
  await agent.generate(prompt);
  await (await agent.stream(prompt)).consumeStream();
  await observability.shutdown();
}
