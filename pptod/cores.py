"""How many processors there are to use."""

import os
from contextvars import ContextVar

ONE_THREAD = ContextVar("one_thread", default=False)
"""Set by a caller whose other threads keep the other processors busy."""


def core_count() -> int:
    """Those that this process may run on, which can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
