from openai import OpenAI
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from trulens.apps.app import TruApp
from trulens.core import TruSession
from trulens.core.otel.instrument import instrument

from app.calls.openai import chat
from app.shared import GPT, SERVICE_NAME


class Greeter:
    @instrument()  # type: ignore[untyped-decorator, unused-ignore]
    def greet(self) -> None:
        chat(OpenAI(), GPT)


def gpt() -> None:
    session = TruSession(span_exporter=OTLPSpanExporter())
    greeter = Greeter()
    with TruApp(greeter, app_name=SERVICE_NAME, app_version="1", main_method=greeter.greet):
        greeter.greet()
    session.force_flush()
