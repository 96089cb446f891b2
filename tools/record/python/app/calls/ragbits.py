import asyncio

from ragbits.core.audit.traces import set_trace_handlers
from ragbits.core.llms import LiteLLM

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT, drain_async


async def _ask(model: str, url: str) -> None:
    set_trace_handlers("otel")
    llm = LiteLLM(model, api_base=url)
    await llm.generate(PROMPT)
    await drain_async(llm.generate_streaming(PROMPT))


def claude() -> None:
    asyncio.run(_ask(f"anthropic/{CLAUDE}", MOCK_URL))


def gpt() -> None:
    asyncio.run(_ask(GPT, f"{MOCK_URL}/v1"))


def gemini() -> None:
    asyncio.run(_ask(f"gemini/{GEMINI}", MOCK_URL))
