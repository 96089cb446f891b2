import asyncio

from genkit import Genkit
from genkit_anthropic import Anthropic
from genkit_google_genai import GoogleAI
from genkit_openai import OpenAI

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT, drain_async


def claude() -> None:
    asyncio.run(_run(Genkit(plugins=[Anthropic(base_url=MOCK_URL)], model=f"anthropic/{CLAUDE}")))


def gpt() -> None:
    asyncio.run(_run(Genkit(plugins=[OpenAI(base_url=f"{MOCK_URL}/v1")], model=f"openai/{GPT}")))


def gemini() -> None:
    asyncio.run(_run(Genkit(plugins=[GoogleAI(base_url=MOCK_URL)], model=f"googleai/{GEMINI}")))


async def _run(ai: Genkit) -> None:
    await ai.generate(prompt=PROMPT)
    streamed = ai.generate_stream(prompt=PROMPT)
    await drain_async(streamed.stream)
    await streamed.response
