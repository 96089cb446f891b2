from unittest.mock import patch

from langtrace_python_sdk import langtrace


def instrument() -> None:
    with patch.object(langtrace, "check_if_sdk_is_outdated"):  # That check has no switch.
        langtrace.init(disable_logging=True)
