import asyncio
from collections.abc import Callable

from agentscope.agent import Agent
from agentscope.credential import AnthropicCredential, GeminiCredential, OpenAICredential
from agentscope.message import UserMsg
from agentscope.middleware import TracingMiddleware
from agentscope.model import AnthropicChatModel, ChatModelBase, GeminiChatModel, OpenAIChatModel

from app.shared import CLAUDE, GEMINI, GPT, INSTRUCTIONS, MOCK_URL, PROMPT


def claude() -> None:
    credential = AnthropicCredential(api_key="dummy", base_url=MOCK_URL)
    asyncio.run(_run(lambda stream: AnthropicChatModel(credential=credential, model=CLAUDE, stream=stream)))


def gpt() -> None:
    credential = OpenAICredential(api_key="dummy", base_url=f"{MOCK_URL}/v1")
    asyncio.run(_run(lambda stream: OpenAIChatModel(credential=credential, model=GPT, stream=stream)))


def gemini() -> None:
    credential = GeminiCredential(api_key="dummy")
    asyncio.run(_run(lambda stream: GeminiChatModel(credential=credential, model=GEMINI, stream=stream)))


async def _run(new_model: Callable[[bool], ChatModelBase]) -> None:
    for stream in (False, True):
        agent = Agent("greeter", INSTRUCTIONS, new_model(stream), middlewares=[TracingMiddleware()])
        await agent.reply(UserMsg("reader", PROMPT))
