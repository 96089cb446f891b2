import type { Emitter } from "../emitter.ts";

export const providerNames = { anthropic: "Anthropic", openai: "OpenAI", gemini: "Gemini" };

export type Provider = keyof typeof providerNames;

/** One recording for each provider, named NAME-PROVIDER. */
export function forProviders(
  name: string,
  make: (provider: Provider, providerName: string) => Emitter,
  supported: Provider[] = ["anthropic", "openai", "gemini"],
): Record<string, Emitter> {
  return Object.fromEntries(supported.map((one) => [`${name}-${one}`, make(one, providerNames[one])]));
}
