from azure.ai.inference import ChatCompletionsClient
from azure.ai.inference.models import UserMessage
from azure.ai.inference.tracing import AIInferenceInstrumentor
from azure.core.credentials import AzureKeyCredential
from azure.core.settings import settings

from app.shared import GPT, MOCK_URL, PROMPT, drain


def gpt() -> None:
    settings.tracing_implementation = "opentelemetry"
    AIInferenceInstrumentor().instrument()
    client = ChatCompletionsClient(f"{MOCK_URL}/v1", AzureKeyCredential("dummy"), model=GPT)
    client.complete(messages=[UserMessage(PROMPT)])
    usage = {"stream_options": {"include_usage": True}}
    drain(client.complete(messages=[UserMessage(PROMPT)], stream=True, model_extras=usage))
