import { OpenAIInstrumentation } from "@traceloop/instrumentation-openai";
import OpenAI from "openai";
import { callOpenAI } from "./shared/calls.ts";
import { traced } from "./shared/tracing.ts";

await traced(async () => {
  // With enrichTokens, it downloads a tokenizer.
  new OpenAIInstrumentation({ enrichTokens: false }).manuallyInstrument(OpenAI);
  await callOpenAI(new OpenAI());
});
