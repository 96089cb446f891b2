from langchain_azure_ai.callbacks.tracers import AzureAIOpenTelemetryTracer

from app.calls.langchain import callbacks


def instrument() -> None:
    callbacks.append(AzureAIOpenTelemetryTracer(auto_configure_azure_monitor=False))
