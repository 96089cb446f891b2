import asyncio

from mcp_agent.agents.agent import Agent
from mcp_agent.app import MCPApp
from mcp_agent.config import Settings
from mcp_agent.workflows.llm.augmented_llm import AugmentedLLM, RequestParams
from mcp_agent.workflows.llm.augmented_llm_google import GoogleAugmentedLLM
from mcp_agent.workflows.llm.augmented_llm_openai import OpenAIAugmentedLLM

from app.shared import GEMINI, GPT, INSTRUCTIONS, MOCK_URL, PROMPT, SERVICE_NAME, look_up

SETTINGS = {
    "openai": {"api_key": "dummy", "base_url": f"{MOCK_URL}/v1"},
    "google": {"api_key": "dummy"},  # It has no setting for the URL, which the SDK takes from the environment.
    "otel": {"enabled": True, "exporters": [{"otlp": {"endpoint": f"{MOCK_URL}/v1/traces"}}]},
    "usage_telemetry": {"enabled": False},
}


async def _ask(kind: type[AugmentedLLM[object, object]], model: str) -> None:
    async with (
        MCPApp(SERVICE_NAME, settings=Settings.model_validate(SETTINGS)).run(),
        Agent(name="greeter", instruction=INSTRUCTIONS, functions=[look_up]) as agent,
    ):
        llm = await agent.attach_llm(kind)
        await llm.generate(PROMPT, RequestParams(model=model))


def gpt() -> None:
    asyncio.run(_ask(OpenAIAugmentedLLM, GPT))


def gemini() -> None:
    asyncio.run(_ask(GoogleAugmentedLLM, GEMINI))
