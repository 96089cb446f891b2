"""Each of traceAI's instrumentors is in a package of its own, and has no entry point."""

from functools import partial
from importlib import import_module


def _instrument(library: str, instrumentor: str) -> None:
    getattr(import_module(f"traceai_{library}"), instrumentor)().instrument()


anthropic = partial(_instrument, "anthropic", "AnthropicInstrumentor")
google_adk = partial(_instrument, "google_adk", "GoogleADKInstrumentor")
google_genai = partial(_instrument, "google_genai", "GoogleGenAIInstrumentor")
langchain = partial(_instrument, "langchain", "LangChainInstrumentor")
openai = partial(_instrument, "openai", "OpenAIInstrumentor")
openai_agents = partial(_instrument, "openai_agents", "OpenAIAgentsInstrumentor")
