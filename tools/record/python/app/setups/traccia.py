import traccia

from app.shared import MOCK_URL, SERVICE_NAME


def instrument() -> None:
    traccia.init(endpoint=f"{MOCK_URL}/v1/traces", service_name=SERVICE_NAME, enable_metrics=False, load_env=False)
