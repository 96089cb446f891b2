import mvk_sdk

from app.shared import MOCK_URL, SERVICE_NAME


def instrument() -> None:
    exporter = {"mode": "COLLECTOR", "type": "otlp_http", "endpoint": f"{MOCK_URL}/v1/traces", "insecure": True}
    mvk_sdk.instrument(agent_id=SERVICE_NAME, exporter=exporter, collect_cloud_metadata=False)
