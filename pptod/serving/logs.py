"""The server's log. An exception's message may quote a user or a password, so only its type and place are kept."""

import logging
import traceback
from types import TracebackType


class Discreet(logging.Formatter):
    def formatException(
        self, info: tuple[type[BaseException] | None, BaseException | None, TracebackType | None]
    ) -> str:
        lines: list[str] = []
        error = info[1]
        while error:
            lines += [f"{type(error).__name__}\n", *traceback.format_tb(error.__traceback__)]
            error = error.__cause__
        return "".join(lines).rstrip()


def log_to_standard_error() -> None:
    """Libraries keep to warnings: below that, they log addresses and queries."""
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("pptod").setLevel(logging.INFO)
