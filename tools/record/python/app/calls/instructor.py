import instructor
from openai import OpenAI
from pydantic import BaseModel

from app.calls.openai import MESSAGES
from app.shared import GPT, drain


class look_up(BaseModel):
    """Instructor offers a model as a tool, and the mock calls a tool of this name."""


def gpt() -> None:
    client = instructor.from_openai(OpenAI())
    client.create(model=GPT, messages=list(MESSAGES), response_model=look_up)
    streamed = {"stream_options": {"include_usage": True}}
    drain(client.create_partial(model=GPT, messages=list(MESSAGES), response_model=look_up, **streamed))
