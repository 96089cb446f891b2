import asyncio

from beeai_framework.backend import ChatModel, UserMessage

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT


def claude() -> None:
    asyncio.run(_run(f"anthropic:{CLAUDE}", MOCK_URL))


def gpt() -> None:
    asyncio.run(_run(f"openai:{GPT}", f"{MOCK_URL}/v1"))


def gemini() -> None:
    asyncio.run(_run(f"gemini:{GEMINI}", f"{MOCK_URL}/v1beta"))


async def _run(name: str, url: str) -> None:
    model = ChatModel.from_name(name, settings={"base_url": url, "api_base": url})
    for stream in (False, True):
        await model.run([UserMessage(PROMPT)], stream=stream)
