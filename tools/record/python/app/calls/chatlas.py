from collections.abc import Callable

from chatlas import Chat, ChatAnthropic, ChatGoogle, ChatOpenAI

from app.shared import CLAUDE, GEMINI, GPT, INSTRUCTIONS, MOCK_URL, PROMPT, look_up


def claude() -> None:
    _run(lambda: ChatAnthropic(model=CLAUDE, system_prompt=INSTRUCTIONS))


def gpt() -> None:
    _run(lambda: ChatOpenAI(model=GPT, base_url=f"{MOCK_URL}/v1"))


def gemini() -> None:
    _run(lambda: ChatGoogle(model=GEMINI, api_key="dummy"))


def _run(new_chat: Callable[[], Chat]) -> None:
    for stream in (False, True):
        chat = new_chat()
        chat.register_tool(look_up)
        chat.chat(PROMPT, echo="none", stream=stream)
