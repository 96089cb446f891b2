from promptlayer import PromptLayer

from app.calls.openai import chat
from app.shared import CLAUDE, GPT, MAX_TOKENS, MOCK_URL, PROMPT, drain

# It also posts each call to its own API, which the mock answers with 404.
LAYER = PromptLayer("dummy", enable_tracing=True, base_url=MOCK_URL, throw_on_error=False)


def claude() -> None:
    api = LAYER.anthropic.Anthropic(base_url=MOCK_URL).messages
    request = {"model": CLAUDE, "max_tokens": MAX_TOKENS, "messages": [{"role": "user", "content": PROMPT}]}
    api.create(**request)
    drain(api.create(**request, stream=True))


def gpt() -> None:
    chat(LAYER.openai.OpenAI(base_url=f"{MOCK_URL}/v1"), GPT)
