from unittest.mock import patch

from anthropic import Anthropic
from google.genai import Client
from openai import OpenAI
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from app.calls.anthropic import messages_of
from app.calls.gemini import generate_content_of
from app.calls.openai import chat
from app.shared import GPT, MOCK_URL

# On import it starts a thread that looks for a newer release, and that has no switch.
with patch("threading.Thread.start"):
    from judgeval import Tracer


def claude() -> None:
    _export()
    messages_of(Tracer.wrap(Anthropic()))


def gpt() -> None:
    _export()
    chat(Tracer.wrap(OpenAI()), GPT)


def gemini() -> None:
    _export()
    generate_content_of(Tracer.wrap(Client()))


def _export() -> None:
    """With no key of its maker's, it exports only through the processors that it is given."""
    Tracer.init(api_url=MOCK_URL, span_processors=[SimpleSpanProcessor(OTLPSpanExporter())])
