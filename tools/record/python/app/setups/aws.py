"""The distro's instrumentors, without its configurator, which asks the cloud's metadata addresses."""

from importlib.metadata import entry_points


def _instrument(name: str) -> None:
    entry_points(group="opentelemetry_instrumentor")[name].load()().instrument()


def crewai() -> None:
    _instrument("aws_crewai")


def langchain() -> None:
    _instrument("aws_langchain")


def llamaindex() -> None:
    _instrument("aws_llama-index")


def agents() -> None:
    _instrument("aws_openai_agents")
