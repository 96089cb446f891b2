from agentops.instrumentation import instrument_all


def instrument() -> None:
    """Leaves out agentops.init, whose export of metrics to its maker has no switch."""
    instrument_all()
