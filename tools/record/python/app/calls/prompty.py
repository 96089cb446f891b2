from pathlib import Path

import prompty
from prompty.tracing.otel import otel_tracer

from app.shared import CLAUDE, GPT, MOCK_URL, PROMPT, drain

FILE = """---
name: greeter
model:
  id: {model}
  provider: {provider}
  connection: {{kind: key, apiKey: dummy, endpoint: "{url}"}}
  options:
    additionalProperties: {options}
---
user:
{prompt}
"""


def _ask(provider: str, model: str, url: str, streamed: str) -> None:
    prompty.Tracer.add("otel", otel_tracer())
    path = Path("greeter.prompty")
    for options in ("{}", streamed):
        path.write_text(FILE.format(model=model, provider=provider, url=url, options=options, prompt=PROMPT))
        drain(prompty.invoke(str(path)))


def claude() -> None:
    _ask("anthropic", CLAUDE, MOCK_URL, "{stream: true}")


def gpt() -> None:
    _ask("openai", GPT, f"{MOCK_URL}/v1", "{stream: true, stream_options: {include_usage: true}}")
