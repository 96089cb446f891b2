from opentelemetry import trace
from tokenjam.sdk.integrations.openai import OpenAIIntegration


def openai() -> None:
    """Leaves out patch_openai, which would also start TokenJam's own export."""
    OpenAIIntegration().install(trace.get_tracer("tokenjam.sdk"))
