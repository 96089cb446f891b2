from traceai_langchain import LangChainInstrumentor


def instrument() -> None:
    LangChainInstrumentor().instrument()
