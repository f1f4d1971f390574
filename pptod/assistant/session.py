"""All that is remembered of a conversation. The caller holds it, as plain JSON."""

import re
import secrets
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from pptod.booking import Booking, Outcome
from pptod.dialogue import BookingStatus, Row, State
from pptod.errors import InputError
from pptod.schema import Schema

MOST_CHARACTERS = 4000
_BROKEN = re.compile(r"[\0\ud800-\udfff]")  # what UTF-16 or a legacy code page looks like when read as UTF-8


def check_message(text: str, place: str = "The message") -> None:
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{place} has {len(text):,} characters. Keep it to {MOST_CHARACTERS:,}.")
    if _BROKEN.search(text):
        raise InputError(f"{place} is not valid Unicode text. Send it as UTF-8.")


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Question(_Record):
    """What the last reply asked the user to agree to."""

    action: Literal["book", "change", "cancel"]
    booking: Booking
    is_retry: bool = False  # it was tried before, with an unknown outcome


class Thread(_Record):
    """Where one domain stands."""

    mentioned: str | None = None  # the row last named on the assistant's side of the history, whoever wrote that
    offer: Row | None = None  # the row that this assistant last named
    named: bool = False  # whether it has done so since the search last changed
    shown: list[str] = Field(default_factory=list)  # rows passed over for another one
    wanted: bool = False  # the user has asked for a booking that is not made yet
    changing: list[str] = Field(default_factory=list)  # the ids of the bookings that it is to replace


class Attempt(_Record):
    booking: Booking
    outcome: Outcome  # the latest: a cancellation replaces a confirmation
    action: Literal["book", "cancel"] = "book"  # what it is the outcome of


class Session(_Record):
    version: Literal[1] = 1
    history: list[str] = Field(default_factory=list)  # the speakers alternate; between turns the assistant spoke last
    state: State = Field(default_factory=dict)
    topic: str = ""
    threads: dict[str, Thread] = Field(default_factory=dict)
    question: Question | None = None
    attempts: list[Attempt] = Field(default_factory=list)
    salt: str = ""  # of the booking ids; drawn when a booking is first wanted
    misunderstood: int = 0  # the last turns, in a row
    # The row that the last reply named, or "". None where someone else wrote that reply, so that only its text tells.
    named: str | None = Field(None, exclude_if=lambda named: named is None)
    # The last state of a tracker that stands in for the T5's.
    belief: State = Field(default_factory=dict, exclude_if=lambda belief: not belief)

    def thread(self, domain: str) -> Thread:
        return self.threads.setdefault(domain, Thread())

    def add_salt(self) -> None:
        self.salt = self.salt or secrets.token_hex(16)

    def standing(self, domain: str | None = None) -> list[Attempt]:
        """The bookings that are made, or may be, oldest first."""
        return [
            each
            for each in self.attempts
            if each.outcome.status in (BookingStatus.CONFIRMED, BookingStatus.UNKNOWN)
            and domain in (None, each.booking.domain)
        ]

    def record(self, attempt: Attempt) -> None:
        self.attempts = [*(each for each in self.attempts if each.booking.id != attempt.booking.id), attempt]

    def check(self, schema: Schema) -> None:
        """Refuses a session that speaks of domains, slots or columns which `schema` lacks."""
        bookings = [each.booking for each in (*self.attempts, self.question) if each]
        rows = [*((name, each.offer) for name, each in self.threads.items()), *((b.domain, b.row) for b in bookings)]
        for name in filter(None, (self.topic, *self.state, *(name for name, _ in rows))):
            domain = schema.domains.get(name)
            if (
                domain is None
                or self.state.get(name, {}).keys() - domain.tracked.keys()
                or any(each.values.keys() - domain.book.keys() for each in bookings if each.domain == name)
                or any(row and domain.key not in row for each, row in rows if each == name)
            ):
                raise InputError(f"The session does not fit this model's schema, at {name!r}. Start a new one.")

    def with_reply(self, reply: str) -> Session:
        """The conversation as if the last reply had been `reply`, for following a corpus or a message list."""
        # A yes counts only for a question that the user saw.
        unseen = {} if reply.split() == self.history[-1].split() else {"question": None, "named": None}
        return self.model_copy(update={"history": [*self.history[:-1], reply], **unseen})
