import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createAnthropic } from "ai-6-anthropic";
import { models, provider } from "./provider.ts";
import { providerSettings } from "./vercel.ts";

const create = { anthropic: createAnthropic, openai: createOpenAI, gemini: createGoogleGenerativeAI }[provider];

/** The provider's model, for version 6 of the Vercel AI SDK. */
export const model = create({ ...providerSettings, apiKey: "dummy" })(models[provider]);
