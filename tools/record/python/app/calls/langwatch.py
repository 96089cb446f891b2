import langwatch
from openai import OpenAI

from app.calls.openai import chat
from app.shared import GPT, MOCK_URL


def gpt() -> None:
    langwatch.setup(api_key="dummy", endpoint_url=MOCK_URL)
    client = OpenAI()
    with langwatch.trace(name="request") as trace:
        trace.autotrack_openai_calls(client)
        chat(client, GPT)
