from openhands.sdk import LLM, Agent, Conversation
from pydantic import SecretStr

from app.shared import CLAUDE, GEMINI, GPT, INSTRUCTIONS, MOCK_URL, PROMPT


def _ask(model: str, url: str) -> None:
    for stream in (False, True):
        llm = LLM(model=model, base_url=url, api_key=SecretStr("dummy"), stream=stream)
        agent = Agent(llm=llm, tools=[], system_prompt=INSTRUCTIONS)
        conversation = Conversation(agent, workspace=".", visualizer=None, token_callbacks=[lambda _: None])
        conversation.send_message(PROMPT)
        conversation.run()
        conversation.close()


def claude() -> None:
    _ask(f"anthropic/{CLAUDE}", MOCK_URL)


def gpt() -> None:
    _ask(f"openai/{GPT}", f"{MOCK_URL}/v1")


def gemini() -> None:
    _ask(f"gemini/{GEMINI}", MOCK_URL)
