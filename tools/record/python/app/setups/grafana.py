from agento11y import Client, ClientConfig, GenerationExportConfig


def client() -> Client:
    """It writes spans through the global provider, and sends nothing by itself."""
    return Client(ClientConfig(generation_export=GenerationExportConfig(protocol="none")))


def langchain() -> None:
    from agento11y_langchain import with_agento11y_langchain_callbacks

    from app.calls.langchain import callbacks

    callbacks.extend(with_agento11y_langchain_callbacks(None, client=client())["callbacks"])
