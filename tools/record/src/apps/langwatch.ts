import { LangWatchCallbackHandler } from "langwatch/observability/instrumentation/langchain";
import { callLangChain } from "./shared/langchain.ts";
import { traced } from "./shared/tracing.ts";

await traced(() => callLangChain([new LangWatchCallbackHandler()]));
