import { createRequire } from "node:module";
import { CallbackManager } from "@langchain/core/callbacks/manager";
import * as chatModels from "@langchain/core/language_models/chat_models";
import { installed } from "../runtimes/node.ts";
import { callLangChain } from "./shared/langchain.ts";
import { traced } from "./shared/tracing.ts";

interface Instrumentation {
  _patchCallbackManager(manager: typeof CallbackManager): void;
  _patchChatModelsModule(module: typeof chatModels): void;
}

// Its one public entry always asks EC2's metadata address, so the instrumentation is loaded by itself.
const file = "build/src/instrumentation/instrumentation-langchain/instrumentation.js";
const { LangChainInstrumentation } = createRequire(import.meta.url)(
  installed("@aws/aws-distro-opentelemetry-node-autoinstrumentation", file),
) as { LangChainInstrumentation: new (config: { captureMessageContent: boolean }) => Instrumentation };

await traced(async () => {
  const instrumentation = new LangChainInstrumentation({ captureMessageContent: true });
  instrumentation._patchCallbackManager(CallbackManager);
  instrumentation._patchChatModelsModule(chatModels);
  await callLangChain();
});
