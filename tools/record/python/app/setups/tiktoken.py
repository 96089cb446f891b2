from unittest.mock import patch


def no_download() -> None:
    """Fails the download of a vocabulary before it starts, since tiktoken has no switch for that."""
    patch("tiktoken.load.read_file", side_effect=OSError("no downloads")).start()
