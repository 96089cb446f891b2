from microsoft.opentelemetry import use_microsoft_opentelemetry


def instrument() -> None:
    use_microsoft_opentelemetry(enable_azure_monitor=False, enable_a365=False)
