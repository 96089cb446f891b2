from any_agent import AgentConfig, AnyAgent

from app.shared import CLAUDE, GEMINI, GPT, INSTRUCTIONS, MOCK_URL, PROMPT, look_up


def claude() -> None:
    _run(f"anthropic:{CLAUDE}", MOCK_URL)


def gpt() -> None:
    _run(f"openai:{GPT}", f"{MOCK_URL}/v1")


def gemini() -> None:
    _run(f"gemini:{GEMINI}", MOCK_URL)


def _run(model: str, url: str) -> None:
    """It has no streamed form."""
    config = AgentConfig(model_id=model, api_base=url, api_key="dummy", instructions=INSTRUCTIONS, tools=[look_up])
    AnyAgent.create("tinyagent", config).run(PROMPT)
