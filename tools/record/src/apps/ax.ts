import { ax, AxAIAnthropic, AxAIGoogleGemini, AxAIOpenAI } from "@ax-llm/ax";
import { AxAIAnthropicModel, AxAIGoogleGeminiModel, AxAIOpenAIModel } from "@ax-llm/ax";
import { trace } from "@opentelemetry/api";
import { drain } from "./shared/calls.ts";
import { mockUrl, provider } from "./shared/provider.ts";
import { prompt } from "./shared/requests.ts";
import { serviceName, traced } from "./shared/tracing.ts";

await traced(async () => {
  const settings = { apiKey: "dummy", options: { tracer: trace.getTracer(serviceName) } };
  const llm = {
    anthropic: () => new AxAIAnthropic({ ...settings, config: { model: AxAIAnthropicModel.Claude46Sonnet } }),
    openai: () => new AxAIOpenAI({ ...settings, config: { model: AxAIOpenAIModel.GPT5 } }),
    gemini: () => new AxAIGoogleGemini({ ...settings, config: { model: AxAIGoogleGeminiModel.Gemini25Flash } }),
  }[provider]();
  llm.setAPIURL(`${mockUrl}/v1`);
  const greeter = ax("userRequest:string -> greeting:string");
  await greeter.forward(llm, { userRequest: prompt }, { stream: false });
  await drain(greeter.streamingForward(llm, { userRequest: prompt }));
});
