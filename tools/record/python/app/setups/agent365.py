from microsoft_agents_a365.observability.core import configure

from app.shared import SERVICE_NAME


def export() -> None:
    """Its export to Microsoft is off unless a variable switches it on."""
    configure(service_name=SERVICE_NAME, service_namespace=SERVICE_NAME)


def langchain() -> None:
    from microsoft_agents_a365.observability.extensions.langchain import CustomLangChainInstrumentor

    CustomLangChainInstrumentor()


def openai() -> None:
    from microsoft_agents_a365.observability.extensions.openai import OpenAIAgentsTraceInstrumentor

    OpenAIAgentsTraceInstrumentor().instrument()
