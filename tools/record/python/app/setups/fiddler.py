from uuid import uuid4

from app.shared import MOCK_URL


def instrument() -> None:
    from fiddler_langgraph import FiddlerClient, LangGraphInstrumentor

    LangGraphInstrumentor(FiddlerClient(application_id=str(uuid4()), api_key="dummy", url=MOCK_URL)).instrument()


def langchain() -> None:
    from fiddler_langchain import FiddlerLangChainInstrumentor
    from fiddler_otel import FiddlerClient

    client = FiddlerClient(application_id=str(uuid4()), api_key="dummy", url=MOCK_URL)
    FiddlerLangChainInstrumentor(client=client).instrument()
