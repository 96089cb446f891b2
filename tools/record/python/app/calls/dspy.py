import dspy

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT


def claude() -> None:
    _run(f"anthropic/{CLAUDE}", f"{MOCK_URL}/v1")


def gpt() -> None:
    _run(f"openai/{GPT}", f"{MOCK_URL}/v1")


def gemini() -> None:
    _run(f"gemini/{GEMINI}", f"{MOCK_URL}/v1beta")


def _run(model: str, url: str) -> None:
    """The mock's answer has none of a signature's fields, so the model is called without a module."""
    lm = dspy.LM(model, api_base=url, api_key="dummy", cache=False)
    lm(PROMPT)
    lm(PROMPT)
