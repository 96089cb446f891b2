from llama_index.observability.otel import LlamaIndexOpenTelemetry
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

from app.shared import SERVICE_NAME


def instrument() -> None:
    LlamaIndexOpenTelemetry(span_exporter=OTLPSpanExporter(), service_name_or_resource=SERVICE_NAME).start_registering()
