import asyncio
import json
from pathlib import Path

from fast_agent import FastAgent

from app.shared import CLAUDE, GEMINI, GPT, INSTRUCTIONS, MOCK_URL, PROMPT, SERVICE_NAME

SETTINGS = {
    "anthropic": {"base_url": MOCK_URL},
    "openai": {"base_url": f"{MOCK_URL}/v1"},
    "google": {"base_url": MOCK_URL, "api_key": "dummy"},
    "otel": {"enabled": True, "otlp_endpoint": f"{MOCK_URL}/v1/traces"},
}


async def _ask(model: str) -> None:
    config = Path("fast-agent.yaml")
    config.write_text(json.dumps(SETTINGS))
    fast = FastAgent(SERVICE_NAME, config_path=str(config), parse_cli_args=False, quiet=True)

    async def run() -> None:
        async with fast.run() as agent:
            for _ in range(2):
                await agent.send(PROMPT)

    await fast.agent(instruction=INSTRUCTIONS, model=model)(run)()


def claude() -> None:
    asyncio.run(_ask(f"anthropic.{CLAUDE}"))


def gpt() -> None:
    asyncio.run(_ask(f"openai.{GPT}"))


def gemini() -> None:
    asyncio.run(_ask(f"google.{GEMINI}"))
