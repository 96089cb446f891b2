"""For these frameworks, OpenInference rewrites their own spans before they are exported."""

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor


def _export(rewriter: SpanProcessor) -> None:
    tracers = TracerProvider()
    tracers.add_span_processor(rewriter)
    tracers.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(tracers)


def agent_framework() -> None:
    from agent_framework.observability import enable_instrumentation
    from openinference.instrumentation.agent_framework import AgentFrameworkToOpenInferenceProcessor

    _export(AgentFrameworkToOpenInferenceProcessor())
    enable_instrumentation(enable_sensitive_data=True)


def pydantic_ai() -> None:
    from openinference.instrumentation.pydantic_ai import OpenInferenceSpanProcessor

    _export(OpenInferenceSpanProcessor())


def strands() -> None:
    from openinference.instrumentation.strands_agents import StrandsAgentsToOpenInferenceProcessor

    _export(StrandsAgentsToOpenInferenceProcessor())
