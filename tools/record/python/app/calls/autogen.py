import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_core.models import ChatCompletionClient, ModelInfo
from autogen_ext.models.anthropic import AnthropicChatCompletionClient
from autogen_ext.models.openai import OpenAIChatCompletionClient

from app.shared import CLAUDE, GPT, PROMPT, look_up

ABILITIES = ModelInfo(vision=False, function_calling=True, json_output=False, structured_output=False, family="unknown")


def claude() -> None:
    asyncio.run(_run(AnthropicChatCompletionClient(model=CLAUDE, model_info=ABILITIES), stream=False))
    asyncio.run(_run(AnthropicChatCompletionClient(model=CLAUDE, model_info=ABILITIES), stream=True))


def gpt() -> None:
    asyncio.run(_run(OpenAIChatCompletionClient(model=GPT), stream=False))
    asyncio.run(_run(OpenAIChatCompletionClient(model=GPT, stream_options={"include_usage": True}), stream=True))


async def _run(client: ChatCompletionClient, stream: bool) -> None:
    agent = AssistantAgent("greeter", client, tools=[look_up], max_tool_iterations=2, model_client_stream=stream)
    await agent.run(task=PROMPT)
    await client.close()
