import agento11y_anthropic
import agento11y_gemini
import agento11y_openai
from anthropic import Anthropic
from google import genai
from openai import OpenAI

from app.calls.anthropic import MESSAGES, SYSTEM
from app.setups.grafana import client
from app.shared import CLAUDE, GEMINI, GPT, MAX_TOKENS, PROMPT


def claude() -> None:
    wrapped, api = agento11y_anthropic.messages, Anthropic().messages
    request = {"model": CLAUDE, "max_tokens": MAX_TOKENS, "system": SYSTEM, "messages": MESSAGES}
    summary = agento11y_anthropic.AnthropicStreamSummary
    wrapped.create(client(), request, lambda sent: api.create(**sent))
    wrapped.stream(client(), request, lambda sent: summary(events=list(api.create(**sent, stream=True))))


def gpt() -> None:
    wrapped, api = agento11y_openai.chat.completions, OpenAI().chat.completions
    request = {"model": GPT, "messages": [{"role": "user", "content": PROMPT}]}
    streamed = {**request, "stream": True, "stream_options": {"include_usage": True}}
    summary = agento11y_openai.ChatCompletionsStreamSummary
    wrapped.create(client(), request, lambda sent: api.create(**sent))
    wrapped.stream(client(), streamed, lambda sent: summary(events=list(api.create(**sent))))


def gemini() -> None:
    wrapped, summary = agento11y_gemini.models, agento11y_gemini.GeminiStreamSummary
    with genai.Client() as sdk:
        plain = sdk.models.generate_content
        wrapped.generate_content(client(), GEMINI, [PROMPT], None, lambda *_: plain(model=GEMINI, contents=PROMPT))
        chunks = sdk.models.generate_content_stream(model=GEMINI, contents=PROMPT)
        wrapped.generate_content_stream(client(), GEMINI, [PROMPT], None, lambda *_: summary(list(chunks)))
