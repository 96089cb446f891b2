from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from promptflow.tracing import start_trace

from app.shared import SERVICE_NAME


def instrument() -> None:
    """It sets a global provider of its own, which has no exporter."""
    start_trace(collection=SERVICE_NAME)
    provider = trace.get_tracer_provider()
    assert isinstance(provider, TracerProvider)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
