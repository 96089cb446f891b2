from datapizza.clients.anthropic import AnthropicClient
from datapizza.clients.google import GoogleClient
from datapizza.clients.openai import OpenAIClient
from datapizza.core.clients import Client

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT, drain


def _ask(client: Client) -> None:
    client.invoke(PROMPT)
    drain(client.stream_invoke(PROMPT))


def claude() -> None:
    _ask(AnthropicClient("dummy", CLAUDE))  # It has no setting for the URL, and its SDK reads the environment.


def gpt() -> None:
    _ask(OpenAIClient("dummy", GPT, base_url=f"{MOCK_URL}/v1"))


def gemini() -> None:
    _ask(GoogleClient("dummy", GEMINI))
