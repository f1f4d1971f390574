"""What a prompt may show of a turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from pptod.dialogue import Act, BookingStatus, State


class Amount(IntEnum):
    """How many rows match, as coarsely as a model needs it."""

    NONE = 0
    ONE = 1
    FEW = 2
    MANY = 3


@dataclass(frozen=True)
class Facts:
    """The database input of POL and NLG."""

    domain: str
    amount: Amount | None = None  # None: no table, or nothing to search by
    named: bool = False  # the user has been told which row is meant
    # Each slot asked about, with "yes", "no" or "unknown", or "" where a placeholder will carry the answer.
    answers: Mapping[str, str] = field(default_factory=dict)
    missing: tuple[str, ...] = ()  # what a booking that the user wants still needs
    booking: BookingStatus | None = None


@dataclass(frozen=True)
class Context:
    history: tuple[str, ...]  # the speakers alternate, and the user spoke last
    previous: State = field(default_factory=dict)
    topic: str = ""  # the active domain before this message
    offer: str | None = None  # the row that the assistant last named in that domain
    domains: tuple[str, ...] = ()  # those whose slots are described; empty for all

    # Known once the earlier tasks of this turn have run.
    intent: str | None = None
    state: State = field(default_factory=dict)
    facts: Facts | None = None
    acts: tuple[Act, ...] = ()
