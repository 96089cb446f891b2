from haystack import Pipeline
from haystack.components.agents import Agent
from haystack.components.generators.chat import OpenAIChatGenerator
from haystack.components.generators.chat.types import ChatGenerator
from haystack.dataclasses import ChatMessage, StreamingChunk
from haystack.tools import create_tool_from_function
from haystack_integrations.components.generators.anthropic import AnthropicChatGenerator
from haystack_integrations.components.generators.google_genai import GoogleGenAIChatGenerator

from app.shared import CLAUDE, GEMINI, GPT, PROMPT, look_up


def claude() -> None:
    _run(AnthropicChatGenerator(model=CLAUDE))


def gpt() -> None:
    _run(OpenAIChatGenerator(model=GPT))


def gemini() -> None:
    _run(GoogleGenAIChatGenerator(model=GEMINI))


def _run(generator: ChatGenerator) -> None:
    """Makes a plain call and a streamed one in a pipeline, then an agent's turn."""
    messages = [ChatMessage.from_user(PROMPT)]
    pipeline = Pipeline()
    pipeline.add_component("llm", generator)
    pipeline.run({"llm": {"messages": messages}})
    streamed = {"stream_options": {"include_usage": True}} if isinstance(generator, OpenAIChatGenerator) else {}
    pipeline.run({"llm": {"messages": messages, "streaming_callback": _ignore, "generation_kwargs": streamed}})
    Agent(chat_generator=generator, tools=[create_tool_from_function(look_up)]).run(messages=messages)


def _ignore(_: StreamingChunk) -> None:
    pass
