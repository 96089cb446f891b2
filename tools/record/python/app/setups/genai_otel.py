import genai_otel


def instrument() -> None:
    """It exports to the endpoint in the OTEL_ variables."""
    genai_otel.instrument(enable_gpu_metrics=False, enable_mcp_instrumentation=False)
