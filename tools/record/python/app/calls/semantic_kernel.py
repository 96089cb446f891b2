import asyncio

from semantic_kernel.connectors.ai.anthropic import AnthropicChatCompletion
from semantic_kernel.connectors.ai.chat_completion_client_base import ChatCompletionClientBase
from semantic_kernel.connectors.ai.google.google_ai import GoogleAIChatCompletion
from semantic_kernel.connectors.ai.open_ai import OpenAIChatCompletion
from semantic_kernel.contents import ChatHistory

from app.shared import CLAUDE, GEMINI, GPT, PROMPT, drain_async


def claude() -> None:
    asyncio.run(_run(AnthropicChatCompletion(ai_model_id=CLAUDE)))


def gpt() -> None:
    asyncio.run(_run(OpenAIChatCompletion(ai_model_id=GPT)))


def gemini() -> None:
    asyncio.run(_run(GoogleAIChatCompletion(gemini_model_id=GEMINI, api_key="dummy")))


async def _run(service: ChatCompletionClientBase) -> None:
    history = ChatHistory()
    history.add_user_message(PROMPT)
    settings = service.get_prompt_execution_settings_class()
    await service.get_chat_message_contents(history, settings())
    await drain_async(service.get_streaming_chat_message_contents(history, settings()))
