export const providerNames = { anthropic: "Anthropic", openai: "OpenAI", gemini: "Gemini" };

export type Provider = keyof typeof providerNames;
