from agno.agent import Agent
from agno.models.anthropic import Claude
from agno.models.base import Model
from agno.models.google import Gemini
from agno.models.openai import OpenAIChat

from app.shared import CLAUDE, GEMINI, GPT, INSTRUCTIONS, PROMPT, drain, look_up


def claude() -> None:
    _run(Claude(id=CLAUDE, cache_system_prompt=True))


def gpt() -> None:
    _run(OpenAIChat(id=GPT))


def gemini() -> None:
    _run(Gemini(id=GEMINI, api_key="dummy"))


def _run(model: Model) -> None:
    agent = Agent(model=model, instructions=INSTRUCTIONS, tools=[look_up], telemetry=False)
    agent.run(PROMPT)
    drain(agent.run(PROMPT, stream=True))
