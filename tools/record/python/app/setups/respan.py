from respan_instrumentation_anthropic import AnthropicInstrumentor
from respan_instrumentation_openai import OpenAIInstrumentor


def anthropic() -> None:
    AnthropicInstrumentor().activate()


def openai() -> None:
    OpenAIInstrumentor().activate()
