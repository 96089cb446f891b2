from collections.abc import Callable

from griptape.drivers.observability.open_telemetry import OpenTelemetryObservabilityDriver
from griptape.drivers.prompt import BasePromptDriver
from griptape.drivers.prompt.anthropic import AnthropicPromptDriver
from griptape.drivers.prompt.openai import OpenAiChatPromptDriver
from griptape.observability import Observability
from griptape.structures import Agent
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from app.shared import CLAUDE, GPT, MOCK_URL, PROMPT, SERVICE_NAME


def claude() -> None:
    _run(lambda stream: AnthropicPromptDriver(model=CLAUDE, stream=stream))


def gpt() -> None:
    _run(lambda stream: OpenAiChatPromptDriver(model=GPT, base_url=f"{MOCK_URL}/v1", stream=stream))


def _run(new_driver: Callable[[bool], BasePromptDriver]) -> None:
    processor = BatchSpanProcessor(OTLPSpanExporter())
    tracing = OpenTelemetryObservabilityDriver(service_name=SERVICE_NAME, span_processor=processor)
    with Observability(observability_driver=tracing):
        for stream in (False, True):
            # A conversation's memory would download a tokenizer.
            Agent(prompt_driver=new_driver(stream), conversation_memory=None).run(PROMPT)
