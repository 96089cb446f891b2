from mellea import MelleaSession
from mellea.backends import ModelOption
from mellea.backends.openai import OpenAIBackend
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from app.shared import GPT, MOCK_URL, PROMPT


def gpt() -> None:
    # Mellea sets the global provider on import, and its own exporter speaks only gRPC.
    provider = trace.get_tracer_provider()
    assert isinstance(provider, TracerProvider)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    with MelleaSession(OpenAIBackend(GPT, base_url=f"{MOCK_URL}/v1")) as session:
        for stream in (False, True):
            session.chat(PROMPT, model_options={ModelOption.STREAM: stream})
