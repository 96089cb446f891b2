import asyncio

from nemoguardrails import LLMRails, RailsConfig

from app.shared import GPT, MOCK_URL, PROMPT, drain_async


def gpt() -> None:
    asyncio.run(_ask())


async def _ask() -> None:
    parameters = {"base_url": f"{MOCK_URL}/v1"}
    config = {
        "models": [{"type": "main", "engine": "openai", "model": GPT, "parameters": parameters}],
        "tracing": {"enabled": True, "adapters": [{"name": "OpenTelemetry"}]},
    }
    rails = LLMRails(RailsConfig.from_content(config=config))
    messages = [{"role": "user", "content": PROMPT}]
    await rails.generate_async(messages=messages)
    await drain_async(rails.stream_async(messages=messages))
