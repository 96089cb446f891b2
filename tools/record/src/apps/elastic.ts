import { OpenAIInstrumentation } from "@elastic/opentelemetry-instrumentation-openai";
import type OpenAI from "openai";
import * as older from "openai-4"; // It supports no later release.
import { callOpenAI } from "./shared/calls.ts";
import { traced } from "./shared/tracing.ts";

await traced(async () => {
  for (const definition of new OpenAIInstrumentation().getModuleDefinitions()) definition.patch?.(older);
  await callOpenAI(new older.OpenAI() as unknown as OpenAI);
});
