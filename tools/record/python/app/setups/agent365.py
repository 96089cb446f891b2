from microsoft_agents_a365.observability.core import configure
from microsoft_agents_a365.observability.extensions.langchain import CustomLangChainInstrumentor

from app.shared import SERVICE_NAME


def instrument() -> None:
    """Its export to Microsoft is off unless a variable switches it on."""
    configure(service_name=SERVICE_NAME, service_namespace=SERVICE_NAME)
    CustomLangChainInstrumentor()
