import asyncio

from agent_framework import Agent, SupportsChatGetResponse
from agent_framework.anthropic import AnthropicClient
from agent_framework.openai import OpenAIChatClient

from app.shared import CLAUDE, GPT, INSTRUCTIONS, MOCK_URL, PROMPT, drain_async, look_up


async def _run(client: SupportsChatGetResponse) -> None:
    agent = Agent(client, INSTRUCTIONS, name="greeter", tools=[look_up])
    await agent.run(PROMPT)
    await drain_async(agent.run(PROMPT, stream=True))


def claude() -> None:
    asyncio.run(_run(AnthropicClient(model=CLAUDE, base_url=MOCK_URL)))


def gpt() -> None:
    asyncio.run(_run(OpenAIChatClient(model=GPT, base_url=f"{MOCK_URL}/v1")))
