import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Telemetry } from "../fixture/otlp.ts";
import { claude, messages, type MessagesRequest } from "./anthropic.ts";
import { gemini, generateContent, type GeminiRequest } from "./gemini.ts";
import { chatCompletions, gpt, responses, type ChatRequest, type ResponsesRequest } from "./openai.ts";
import { nthCall, type Call, type Frame, type Reply } from "./reply.ts";
import { receive } from "./sink.ts";

type ProviderRequest = MessagesRequest & ChatRequest & ResponsesRequest & GeminiRequest & { stream?: boolean };

/** What the mock served, and the telemetry that it received, in arrival order. */
export interface Capture extends Telemetry {
  calls: Call[];
}

const providers: { path: RegExp; first: Call; answer: (call: Call, request: ProviderRequest) => Reply }[] = [
  { path: /^\/v1\/messages$/, first: claude, answer: messages },
  { path: /^\/v1\/chat\/completions$/, first: gpt, answer: chatCompletions },
  { path: /^\/v1\/responses$/, first: gpt, answer: responses },
  { path: /:(generate|streamGenerate)Content$/, first: gemini, answer: generateContent },
];

function sendWhole(response: ServerResponse, { headers, whole }: Reply): void {
  response.writeHead(200, { ...headers, "content-type": "application/json" }).end(JSON.stringify(whole));
}

function encodeFrame(frame: Frame): string {
  if (frame === "[DONE]") return `data: ${frame}\n\n`;
  return `${frame.type ? `event: ${frame.type}\n` : ""}data: ${JSON.stringify(frame)}\n\n`;
}

function sendStream(response: ServerResponse, { headers, frames }: Reply): void {
  response.writeHead(200, { ...headers, "content-type": "text/event-stream" });
  for (const frame of frames) response.write(encodeFrame(frame));
  response.end();
}

async function handle(request: IncomingMessage, response: ServerResponse, capture: Capture): Promise<void> {
  const [path = ""] = (request.url ?? "").split("?");
  const provider = providers.find((candidate) => candidate.path.test(path));
  // Langfuse and LangSmith put a prefix before OTLP's paths.
  const signal = /\/v1\/(traces|logs|metrics)$/.exec(path)?.[1];
  if (provider && request.method === "POST") {
    const body = (await json(request)) as ProviderRequest;
    const call = nthCall(provider.first, capture.calls.length);
    const reply = provider.answer(call, body);
    capture.calls.push(call);
    if (body.stream || path.endsWith(":streamGenerateContent")) sendStream(response, reply);
    else sendWhole(response, reply);
  } else if (signal) {
    await receive(signal, request, response, capture);
  } else if (path.endsWith("/models")) {
    sendWhole(response, { headers: {}, whole: { data: [], models: [] }, frames: [] }); // Genkit lists them first.
  } else if (path === "/v1/projects/resolve/") {
    sendWhole(response, { headers: {}, whole: { project_id: "1" }, frames: [] }); // Judgeval exports nothing without.
  } else {
    response.writeHead(404).end();
  }
}

/** Serves the providers' APIs and OTLP/HTTP on loopback for as long as `client` runs. */
export async function withMock(client: (url: string) => Promise<void>): Promise<Capture> {
  const capture: Capture = { calls: [], traces: [], logs: [] };
  const faults: Error[] = [];
  const server = createServer((request, response) => {
    handle(request, response, capture).catch((cause: unknown) => {
      faults.push(new Error(`cannot answer ${request.url}`, { cause }));
      response.writeHead(400).end();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await client(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close().closeAllConnections();
  }
  if (faults[0]) throw faults[0];
  return capture;
}
