import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { callAnthropic, callOpenAI, drain } from "./calls.ts";
import { olderSdk } from "./older-anthropic.ts";
import { mockUrl, models, provider } from "./provider.ts";
import { prompt } from "./requests.ts";

/** Makes one plain call, then one streamed call, through the provider's own SDK. */
export const callSdk = {
  anthropic: () => callAnthropic(new olderSdk.Anthropic()),
  openai: () => callOpenAI(new OpenAI()),
  gemini: async () => {
    const client = new GoogleGenAI({ apiKey: "dummy", httpOptions: { baseUrl: mockUrl } });
    const request = { model: models.gemini, contents: prompt };
    await client.models.generateContent(request);
    await drain(await client.models.generateContentStream(request));
  },
}[provider];
