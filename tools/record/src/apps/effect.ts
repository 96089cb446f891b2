import { LanguageModel } from "@effect/ai";
import { AnthropicClient, AnthropicLanguageModel } from "@effect/ai-anthropic";
import { GoogleClient, GoogleLanguageModel } from "@effect/ai-google";
import { OpenAiClient, OpenAiLanguageModel } from "@effect/ai-openai";
import * as Resource from "@effect/opentelemetry/Resource";
import * as Tracer from "@effect/opentelemetry/Tracer";
import { FetchHttpClient } from "@effect/platform";
import { Effect, Layer, Stream } from "effect";
import { mockUrl, models, provider } from "./shared/provider.ts";
import { prompt } from "./shared/requests.ts";
import { serviceName, traced } from "./shared/tracing.ts";

const model = models[provider];
const languageModel = {
  anthropic: Layer.provide(AnthropicLanguageModel.layer({ model }), AnthropicClient.layer({ apiUrl: mockUrl })),
  openai: Layer.provide(OpenAiLanguageModel.layer({ model }), OpenAiClient.layer({ apiUrl: `${mockUrl}/v1` })),
  gemini: Layer.provide(GoogleLanguageModel.layer({ model }), GoogleClient.layer({ apiUrl: mockUrl })),
}[provider];

await traced(async () => {
  const calls = Effect.all([
    LanguageModel.generateText({ prompt }),
    Stream.runDrain(LanguageModel.streamText({ prompt })),
  ]);
  const tracer = Layer.provide(Tracer.layerGlobal, Resource.layer({ serviceName }));
  await Effect.runPromise(Effect.provide(calls, [Layer.provide(languageModel, FetchHttpClient.layer), tracer]));
});
