import wardex_sdk

from app.shared import MOCK_URL


def instrument() -> None:
    wardex_sdk.init(backend=wardex_sdk.BackendConfig(endpoint=f"{MOCK_URL}/v1/traces", api_key="dummy"))
