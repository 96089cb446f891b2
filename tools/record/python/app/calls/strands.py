from strands import Agent, tool
from strands.models import Model
from strands.models.anthropic import AnthropicModel
from strands.models.gemini import GeminiModel
from strands.models.openai import OpenAIModel

from app.shared import CLAUDE, GEMINI, GPT, MAX_TOKENS, MOCK_URL, PROMPT, look_up


def _run(model: Model) -> None:
    """All its calls are streamed."""
    Agent(model=model, tools=[tool(look_up)], callback_handler=None)(PROMPT)


def claude() -> None:
    _run(AnthropicModel(client_args={"base_url": MOCK_URL}, model_id=CLAUDE, max_tokens=MAX_TOKENS))


def gpt() -> None:
    _run(OpenAIModel(client_args={"base_url": f"{MOCK_URL}/v1"}, model_id=GPT))


def gemini() -> None:
    _run(GeminiModel(client_args={"http_options": {"base_url": MOCK_URL}}, model_id=GEMINI))
