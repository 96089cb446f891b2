import { setTimeout } from "node:timers/promises";
import { init } from "@langtrase/typescript-sdk";
import { OTLPTraceExporter } from "otlp-exporter-0.52"; // It has version 1 of the SDK.
import OpenAI from "openai";
import { olderSdk } from "./shared/older-anthropic.ts";
import { callSdk } from "./shared/sdks.ts";
import { serviceName } from "./shared/tracing.ts";

init({
  custom_remote_exporter: new OTLPTraceExporter(),
  disable_latest_version_check: true,
  service_name: serviceName,
  instrumentations: { openai: { OpenAI }, anthropic: olderSdk },
});
await callSdk();
await setTimeout(1000); // It has no way to flush.
