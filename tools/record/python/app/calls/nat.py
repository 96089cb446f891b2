import asyncio
import json
from pathlib import Path

from nat.runtime.loader import load_workflow

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT, SERVICE_NAME, drain_async


async def _ask(kind: str, model: str, url: str) -> None:
    exporter = {"_type": "otelcollector", "endpoint": f"{MOCK_URL}/v1/traces", "project": SERVICE_NAME}
    config = {
        "general": {"telemetry": {"tracing": {"otlp": exporter}}},
        "llms": {"main": {"_type": kind, "model_name": model, "base_url": url, "api_key": "dummy"}},
        "functions": {"look_up": {"_type": "current_datetime"}},
        "workflow": {"_type": "tool_calling_agent", "llm_name": "main", "tool_names": ["look_up"]},
    }
    path = Path("workflow.yml")
    path.write_text(json.dumps(config))
    async with load_workflow(path) as workflow:
        async with workflow.run(PROMPT) as runner:
            await runner.result()
        async with workflow.run(PROMPT) as runner:
            await drain_async(runner.result_stream())
        await asyncio.sleep(1)  # Its spans are exported by tasks of their own.


def claude() -> None:
    asyncio.run(_ask("litellm", f"anthropic/{CLAUDE}", MOCK_URL))


def gpt() -> None:
    asyncio.run(_ask("openai", GPT, f"{MOCK_URL}/v1"))


def gemini() -> None:
    asyncio.run(_ask("litellm", f"gemini/{GEMINI}", MOCK_URL))
