"""Usage: python -m app CALLS [SETUP...]

CALLS is a function in app.calls, such as langgraph.claude. Each SETUP runs before it, and is either a function in
app.setups, such as logfire.anthropic, or the name of a package that has an OpenTelemetry instrumentor.
"""

import os
import sys
from importlib import import_module

from app import loopback


def call(package: str, function: str) -> None:
    module, name = function.split(".")
    getattr(import_module(f"app.{package}.{module}"), name)()


def main(calls: str, *setups: str) -> None:
    loopback.confine()
    sys.argv[0] = os.environ["OTEL_SERVICE_NAME"]  # Some packages name the service after the program.
    # Imported late, so that what a package does on import is confined too.
    from app.setups.opentelemetry import instrument

    for setup in setups:
        if "." in setup:
            call("setups", setup)
        else:
            instrument(setup)
    call("calls", calls)


main(*sys.argv[1:])
