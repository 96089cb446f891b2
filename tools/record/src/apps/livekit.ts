import { initializeLogger, llm, voice } from "@livekit/agents";
import * as google from "@livekit/agents-plugin-google";
import * as openai from "@livekit/agents-plugin-openai";
import { mockUrl, models, provider } from "./shared/provider.ts";
import { prompt } from "./shared/requests.ts";
import { traced } from "./shared/tracing.ts";

initializeLogger({ pretty: false, level: "warn" });

// Two turns of text, with no room. All its calls are streamed.
await traced(async () => {
  const model: llm.LLM =
    provider === "openai"
      ? new openai.LLM({ model: models.openai, baseURL: `${mockUrl}/v1` })
      : new google.LLM({ model: models.gemini, apiKey: "dummy", httpOptions: { baseUrl: mockUrl } });
  const session = new voice.AgentSession({ llm: model, vad: null, turnHandling: { turnDetection: "manual" } });
  await session.start({ agent: new voice.Agent({ instructions: "Be brief." }) });
  await session.run({ userInput: prompt }).wait();
  await session.run({ userInput: prompt }).wait();
  await session.close();
});
process.exit(); // Its native threads would keep the program running.
