import type { Provider } from "../../emitters/providers.ts";
import { claude } from "../../mock/anthropic.ts";
import { gemini } from "../../mock/gemini.ts";
import { gpt } from "../../mock/openai.ts";

/** Each provider's model. */
export const models = { anthropic: claude.model, openai: gpt.model, gemini: gemini.model } as const;

/** The one that an app for several providers is to call. */
export const provider = process.env.PROVIDER as Provider;

export const mockUrl = process.env.ANTHROPIC_BASE_URL ?? "";
