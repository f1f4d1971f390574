"""The present moment, by a clock that tests can set."""

import os
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from pptod.errors import InputError


def now(timezone: str | None) -> datetime:
    """`PPTOD_NOW` if it is set, else the machine's time, in `timezone` or the machine's own."""
    zone = ZoneInfo(timezone) if timezone else None
    text = os.environ.get("PPTOD_NOW")
    try:
        moment = datetime.fromisoformat(text) if text else datetime.now(UTC)
    except ValueError:
        raise InputError(f"PPTOD_NOW: {text!r} is not a date or time. Write 2025-01-31 or 2025-01-31T19:30.") from None
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(zone)
