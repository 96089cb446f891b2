from uuid import uuid4

from fiddler_langgraph import FiddlerClient, LangGraphInstrumentor

from app.shared import MOCK_URL


def instrument() -> None:
    LangGraphInstrumentor(FiddlerClient(application_id=str(uuid4()), api_key="dummy", url=MOCK_URL)).instrument()
