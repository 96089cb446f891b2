from azure.ai.projects.telemetry import AIProjectInstrumentor
from azure.core.settings import settings
from openai import OpenAI

from app.shared import GPT, PROMPT, drain


def gpt() -> None:
    """It traces the Responses API of any OpenAI client."""
    settings.tracing_implementation = "opentelemetry"
    AIProjectInstrumentor().instrument()
    client = OpenAI()
    client.responses.create(model=GPT, input=PROMPT)
    drain(client.responses.create(model=GPT, input=PROMPT, stream=True))
