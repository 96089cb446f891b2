from upsonic import Agent, Task
from upsonic.models import Model
from upsonic.models.anthropic import AnthropicModel
from upsonic.models.google import GoogleModel
from upsonic.models.instrumented import InstrumentationSettings
from upsonic.models.openai import OpenAIChatModel
from upsonic.providers.anthropic import AnthropicProvider
from upsonic.providers.google import GoogleProvider
from upsonic.providers.openai import OpenAIProvider

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT, drain


def claude() -> None:
    _run(AnthropicModel(CLAUDE, provider=AnthropicProvider(base_url=MOCK_URL)))


def gpt() -> None:
    _run(OpenAIChatModel(GPT, provider=OpenAIProvider(base_url=f"{MOCK_URL}/v1")))


def gemini() -> None:
    _run(GoogleModel(GEMINI, provider=GoogleProvider(api_key="dummy", base_url=MOCK_URL)))


def _run(model: Model) -> None:
    Agent(model, instrument=InstrumentationSettings()).do(Task(PROMPT))
    drain(Agent(model, instrument=InstrumentationSettings()).stream(Task(PROMPT)))
