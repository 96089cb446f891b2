from lmnr import Laminar


def instrument() -> None:
    """With no key of Laminar's, it exports to the endpoint in the OTEL_ variables."""
    Laminar.initialize(force_http=True)
