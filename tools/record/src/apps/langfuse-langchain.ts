import { CallbackHandler } from "@langfuse/langchain";
import { callLangChain } from "./shared/langchain.ts";
import { traced } from "./shared/tracing.ts";

await traced(() => callLangChain([new CallbackHandler()]));
