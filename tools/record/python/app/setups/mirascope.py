from mirascope import ops
from opentelemetry import trace


def instrument() -> None:
    ops.configure(tracer_provider=trace.get_tracer_provider())
    ops.instrument_llm()
