import neatlogs

from app.shared import MOCK_URL, SERVICE_NAME


def instrument() -> None:
    libraries = ["anthropic", "openai", "google_genai"]
    neatlogs.init("dummy", MOCK_URL, SERVICE_NAME, instrumentations=libraries, uploads_enabled=False)
