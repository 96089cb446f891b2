import confident_trace

from app.shared import MOCK_URL


def instrument() -> None:
    confident_trace.init(api_key="dummy", endpoint=f"{MOCK_URL}/v1/traces")
