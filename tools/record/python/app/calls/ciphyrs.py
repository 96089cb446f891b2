"""Ciphyrs is handed each whole response, so these calls are not streamed."""

from collections.abc import Callable

import ciphyrs
from anthropic import Anthropic
from google.genai import Client
from openai import OpenAI

from app.shared import CLAUDE, GEMINI, GPT, MAX_TOKENS, MOCK_URL, PROMPT


def _record(provider: str, model: str, call: Callable[[], object]) -> None:
    ciphyrs.init("dummy", base_url=MOCK_URL, enforce=False, guard_input=False, guard_output=False, heartbeat_interval=0)
    for _ in range(2):
        with ciphyrs.llm(model, provider=provider) as span:
            span.record(call())
    ciphyrs.shutdown()


def claude() -> None:
    api = Anthropic(base_url=MOCK_URL).messages
    _record(
        "anthropic",
        CLAUDE,
        lambda: api.create(model=CLAUDE, max_tokens=MAX_TOKENS, messages=[{"role": "user", "content": PROMPT}]),
    )


def gpt() -> None:
    client = OpenAI(base_url=f"{MOCK_URL}/v1")
    _record("openai", GPT, lambda: client.responses.create(model=GPT, input=PROMPT))


def gemini() -> None:
    client = Client(http_options={"base_url": MOCK_URL})
    _record("google", GEMINI, lambda: client.models.generate_content(model=GEMINI, contents=PROMPT))
