import type { Emitter } from "../emitter.ts";
import { GoModule } from "../runtimes/go.ts";
import { forProviders } from "./providers.ts";

const genkit = new GoModule("genkit");

export const goEmitters: Record<string, Emitter> = forProviders("go-genkit", (provider, setup) => ({
  emitter: "Genkit",
  setup,
  runtime: genkit,
  packages: ["github.com/firebase/genkit/go"],
  launch: () => ({ command: genkit.program, args: [provider] }),
}));
