import os

from anthropic import Anthropic
from brokle import get_client
from brokle.wrappers import wrap_anthropic, wrap_openai
from openai import OpenAI

from app.calls.openai import chat
from app.shared import CLAUDE, GPT, MAX_TOKENS, MOCK_URL, PROMPT, drain

os.environ.update(BROKLE_API_KEY="bk_" + "dummy" * 8, BROKLE_BASE_URL=MOCK_URL)


def claude() -> None:
    api = wrap_anthropic(Anthropic(base_url=MOCK_URL)).messages
    api.create(model=CLAUDE, max_tokens=MAX_TOKENS, messages=[{"role": "user", "content": PROMPT}])
    drain(api.create(model=CLAUDE, max_tokens=MAX_TOKENS, messages=[{"role": "user", "content": PROMPT}], stream=True))
    get_client().flush()


def gpt() -> None:
    chat(wrap_openai(OpenAI(base_url=f"{MOCK_URL}/v1")), GPT)
    get_client().flush()
