from netra import Netra


def instrument() -> None:
    """It exports to the endpoint in the OTEL_ variables."""
    Netra.init()
