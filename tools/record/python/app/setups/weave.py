from weave.integrations.patch import patch_openai_agents_otel


def agents() -> None:
    """Without weave.init, which logs in to its maker, it writes to the global provider."""
    patch_openai_agents_otel()
