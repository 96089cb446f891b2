import { OtelBridge } from "@mastra/otel-bridge";
import { trace } from "@opentelemetry/api";
import { callMastra } from "./shared/mastra.ts";
import { traced } from "./shared/tracing.ts";

// Its own copy of OpenTelemetry's API is too new to find the global provider.
await traced(() => callMastra({ bridge: new OtelBridge({ tracerProvider: trace.getTracerProvider() }) }));
