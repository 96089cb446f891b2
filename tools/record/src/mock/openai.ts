import { answer, newId, toolName, type Call, type Reply } from "./reply.ts";

export interface ChatRequest {
  stream_options?: { include_usage?: boolean };
  tools?: { function?: { name: string } }[] | null;
  messages?: { role: string }[];
}

export interface ResponsesRequest {
  tools?: { name?: string }[];
  input?: string | { type?: string }[];
}

export const gpt = {
  model: "gpt-5",
  uncached: 2_000,
  cache_read: 48_000,
  cache_write_5m: 0,
  cache_write_1h: 0,
  output: 900,
} satisfies Call;

const outputDetails = { reasoning_tokens: 600 };

function reply(forms: Pick<Reply, "whole" | "frames">): Reply {
  return { headers: { "x-request-id": newId("req_") }, ...forms };
}

function head(call: Call, idPrefix: string) {
  return { id: newId(idPrefix), model: call.model, service_tier: "default" };
}

function unixTime(): number {
  return Math.floor(Date.now() / 1000);
}

function chatTurn({ tools, messages = [] }: ChatRequest) {
  if (!tools?.some((tool) => tool.function?.name === toolName) || messages.some(({ role }) => role === "tool")) {
    const message = { role: "assistant", content: answer };
    return { message, delta: message, finish_reason: "stop" };
  }
  const toolCall = { id: newId("call_"), type: "function", function: { name: toolName, arguments: "{}" } };
  const message = { role: "assistant", content: null, tool_calls: [toolCall] };
  return { message, delta: { ...message, tool_calls: [{ index: 0, ...toolCall }] }, finish_reason: "tool_calls" };
}

/** Answers the Chat Completions API. A stream has usage only if the request asks for it. */
export function chatCompletions(call: Call, request: ChatRequest): Reply {
  const completion = { ...head(call, "chatcmpl-"), object: "chat.completion", created: unixTime() };
  const chunk = { ...completion, object: "chat.completion.chunk", usage: null };
  const { message, delta, finish_reason } = chatTurn(request);
  const input = call.uncached + call.cache_read;
  const usage = {
    prompt_tokens: input,
    completion_tokens: call.output,
    total_tokens: input + call.output,
    prompt_tokens_details: { cached_tokens: call.cache_read },
    completion_tokens_details: outputDetails,
  };
  return reply({
    whole: { ...completion, choices: [{ index: 0, message, finish_reason }], usage },
    frames: [
      { ...chunk, choices: [{ index: 0, delta, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }] },
      ...(request.stream_options?.include_usage ? [{ ...chunk, choices: [], usage }] : []),
      "[DONE]",
    ],
  });
}

function messageItem() {
  const part = { type: "output_text", text: answer, annotations: [] };
  const item = { id: newId("msg_"), type: "message", role: "assistant", status: "completed", content: [part] };
  const place = { item_id: item.id, content_index: 0 };
  const events = [
    { type: "response.output_item.added", item: { ...item, status: "in_progress", content: [] } },
    { type: "response.content_part.added", ...place, part: { ...part, text: "" } },
    { type: "response.output_text.delta", ...place, delta: answer, logprobs: [] },
    { type: "response.output_text.done", ...place, text: answer, logprobs: [] },
    { type: "response.content_part.done", ...place, part },
  ];
  return { item, events };
}

function toolItem() {
  const ids = { id: newId("fc_"), call_id: newId("call_") };
  const item = { ...ids, type: "function_call", status: "completed", name: toolName, arguments: "{}" };
  const events = [
    { type: "response.output_item.added", item: { ...item, status: "in_progress", arguments: "" } },
    { type: "response.function_call_arguments.delta", item_id: item.id, delta: item.arguments },
    { type: "response.function_call_arguments.done", item_id: item.id, name: toolName, arguments: item.arguments },
  ];
  return { item, events };
}

/** Answers the Responses API. */
export function responses(call: Call, { tools = [], input: items }: ResponsesRequest): Reply {
  const answered = Array.isArray(items) && items.some(({ type }) => type === "function_call_output");
  const { item, events } = tools.some(({ name }) => name === toolName) && !answered ? toolItem() : messageItem();
  const input = call.uncached + call.cache_read;
  const response = {
    ...head(call, "resp_"),
    object: "response",
    created_at: unixTime(),
    status: "completed",
    error: null,
    incomplete_details: null,
    instructions: null,
    metadata: {},
    temperature: 1,
    top_p: 1,
    parallel_tool_calls: true,
    tool_choice: "auto",
    tools,
    output: [item],
    usage: {
      input_tokens: input,
      output_tokens: call.output,
      total_tokens: input + call.output,
      input_tokens_details: { cached_tokens: call.cache_read },
      output_tokens_details: outputDetails,
    },
  };
  const frames = [
    { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
    ...[...events, { type: "response.output_item.done", item }].map((event) => ({ ...event, output_index: 0 })),
    { type: "response.completed", response },
  ];
  return reply({ whole: response, frames: frames.map((frame, sequence_number) => ({ ...frame, sequence_number })) });
}
