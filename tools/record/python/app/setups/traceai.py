from traceai_anthropic import AnthropicInstrumentor
from traceai_google_genai import GoogleGenAIInstrumentor
from traceai_openai import OpenAIInstrumentor


def anthropic() -> None:
    AnthropicInstrumentor().instrument()


def openai() -> None:
    OpenAIInstrumentor().instrument()


def gemini() -> None:
    GoogleGenAIInstrumentor().instrument()
