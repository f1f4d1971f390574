"""All that is remembered of a conversation. The caller holds it, as plain JSON."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from pptod.booking import Booking, Outcome
from pptod.dialogue import Row, State


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Question(_Record):
    """What the last reply asked the user to agree to."""

    action: Literal["book", "cancel"]
    booking: Booking


class Thread(_Record):
    """Where one domain stands."""

    mentioned: str | None = None  # the row last named on the assistant's side of the history, whoever wrote that
    offer: Row | None = None  # the row that this assistant last named
    named: bool = False  # whether it has done so since the search last changed
    shown: list[str] = Field(default_factory=list)  # rows passed over for another one
    wanted: bool = False  # the user has asked for a booking that is not made yet
    booking: Booking | None = None  # the last one that was not refused
    outcome: Outcome | None = None


class Session(_Record):
    version: Literal[1] = 1
    history: list[str] = Field(default_factory=list)  # the speakers alternate; between turns the assistant spoke last
    state: State = Field(default_factory=dict)
    topic: str = ""
    threads: dict[str, Thread] = Field(default_factory=dict)
    question: Question | None = None

    def thread(self, domain: str) -> Thread:
        return self.threads.setdefault(domain, Thread())

    def with_reply(self, reply: str) -> "Session":
        """The conversation as if the last reply had been `reply`, for following a corpus or a message list."""
        # A yes counts only for a question that the user saw.
        question = self.question if reply.split() == self.history[-1].split() else None
        return self.model_copy(update={"history": [*self.history[:-1], reply], "question": question})
