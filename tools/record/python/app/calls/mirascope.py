from mirascope import llm

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT, drain


def claude() -> None:
    _run(f"anthropic/{CLAUDE}")


def gpt() -> None:
    _run(f"openai/{GPT}")


def gemini() -> None:
    llm.register_provider("google", api_key="dummy", base_url=MOCK_URL)
    _run(f"google/{GEMINI}")


def _run(model_id: str) -> None:
    model = llm.Model(model_id)
    model.call(PROMPT)
    drain(model.stream(PROMPT).chunk_stream())
