from pathlib import Path

from app.shared import CLAUDE, GEMINI, GPT, MOCK_URL, PROMPT, drain


def _ask(model: str, url: str) -> None:
    (Path.home() / ".guardrailsrc").write_text("enable_metrics=false\nuse_remote_inferencing=false\n")
    from guardrails import Guard  # It reads that file on import.

    guard = Guard()
    messages = [{"role": "user", "content": PROMPT}]
    guard(model=model, api_base=url, messages=messages, temperature=1)
    usage = {"include_usage": True}
    drain(guard(model=model, api_base=url, messages=messages, temperature=1, stream=True, stream_options=usage))


def claude() -> None:
    _ask(f"anthropic/{CLAUDE}", MOCK_URL)


def gpt() -> None:
    _ask(GPT, f"{MOCK_URL}/v1")


def gemini() -> None:
    _ask(f"gemini/{GEMINI}", MOCK_URL)
