import * as gemini from "@google/genai";
import { Laminar } from "@lmnr-ai/lmnr";
import OpenAI from "openai";
import { olderSdk } from "./shared/older-anthropic.ts";
import { mockUrl } from "./shared/provider.ts";
import { callSdk } from "./shared/sdks.ts";

Laminar.initialize({
  projectApiKey: "dummy",
  baseUrl: "http://127.0.0.1",
  httpPort: Number(new URL(mockUrl).port),
  forceHttp: true,
  instrumentModules: { OpenAI, anthropic: olderSdk, google_genai: gemini },
});
await callSdk();
await Laminar.shutdown();
