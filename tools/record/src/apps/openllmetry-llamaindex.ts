import * as openai from "@llamaindex/openai";
import { LlamaIndexInstrumentation } from "@traceloop/instrumentation-llamaindex";
import * as llamaindex from "llamaindex";
import { drain } from "./shared/calls.ts";
import { openaiRequest } from "./shared/requests.ts";
import { traced } from "./shared/tracing.ts";

await traced(async () => {
  const instrumentation = new LlamaIndexInstrumentation();
  instrumentation.manuallyInstrument(llamaindex, openai);
  const { model, messages } = openaiRequest;
  const llm = new openai.OpenAI({ model, baseURL: process.env.OPENAI_BASE_URL });
  await llm.chat({ messages });
  await drain(
    await llm.chat({ messages, stream: true, additionalChatOptions: { stream_options: { include_usage: true } } }),
  );
});
