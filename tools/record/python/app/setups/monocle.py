from monocle_apptrace import setup_monocle_telemetry
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from app.shared import SERVICE_NAME


def instrument() -> None:
    setup_monocle_telemetry(workflow_name=SERVICE_NAME, span_processors=[BatchSpanProcessor(OTLPSpanExporter())])
