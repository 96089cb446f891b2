import { OpenInferenceBatchSpanProcessor } from "@arizeai/openinference-vercel";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { generateText, stepCountIs, streamText } from "ai-6";
import { prompt } from "./shared/requests.ts";
import { traced } from "./shared/tracing.ts";
import { model } from "./shared/vercel-models.ts";
import { tools } from "./shared/vercel.ts";

const processor = new OpenInferenceBatchSpanProcessor({ exporter: new OTLPTraceExporter() });

await traced(async () => {
  const request = { model, prompt, tools, stopWhen: stepCountIs(2), experimental_telemetry: { isEnabled: true } };
  await generateText(request);
  await streamText(request).text;
}, processor);
