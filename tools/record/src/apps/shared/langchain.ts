import { ChatAnthropic } from "@langchain/anthropic";
import type { Callbacks } from "@langchain/core/callbacks/manager";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { ChatOpenAI } from "@langchain/openai";
import { drain } from "./calls.ts";
import { mockUrl, models, provider } from "./provider.ts";
import { prompt } from "./requests.ts";

/** Makes one plain call, then one streamed call, through LangChain. */
export async function callLangChain(callbacks: Callbacks = []): Promise<void> {
  const model = models[provider];
  const chat: BaseChatModel = {
    anthropic: () => new ChatAnthropic({ model, anthropicApiUrl: mockUrl }),
    openai: () => new ChatOpenAI({ model, configuration: { baseURL: `${mockUrl}/v1` } }),
    gemini: () => new ChatGoogleGenerativeAI({ model, apiKey: "dummy", baseUrl: mockUrl }),
  }[provider]();
  await chat.invoke(prompt, { callbacks });
  await drain(await chat.stream(prompt, { callbacks }));
}
