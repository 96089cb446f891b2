from anthropic import Anthropic
from anthropic.types import MessageParam, TextBlockParam

from app.shared import CLAUDE, INSTRUCTIONS, MAX_TOKENS, MOCK_URL, PROMPT, drain

SYSTEM: list[TextBlockParam] = [
    {"type": "text", "text": INSTRUCTIONS, "cache_control": {"type": "ephemeral", "ttl": "1h"}}
]
MESSAGES: list[MessageParam] = [
    {"role": "user", "content": [{"type": "text", "text": PROMPT, "cache_control": {"type": "ephemeral"}}]}
]


def messages(url: str = MOCK_URL) -> None:
    messages_of(Anthropic(base_url=url))


def messages_of(client: Anthropic) -> None:
    """Makes a plain call, a streamed one, and one through the SDK's stream helper."""
    api = client.messages
    api.create(model=CLAUDE, max_tokens=MAX_TOKENS, system=SYSTEM, messages=MESSAGES)
    drain(api.create(model=CLAUDE, max_tokens=MAX_TOKENS, system=SYSTEM, messages=MESSAGES, stream=True))
    with api.stream(model=CLAUDE, max_tokens=MAX_TOKENS, system=SYSTEM, messages=MESSAGES) as stream:
        drain(stream)
