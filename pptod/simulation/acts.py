"""What the two sides of a simulated dialogue mean, before it is put into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from pptod.booking import Booking, Outcome
from pptod.dialogue import BookingStatus, Move, Row


class Says(StrEnum):
    """The acts of a user. Each has its wordings in `phrases/user.yaml`."""

    SEARCH = auto()  # opens a domain
    NAME = auto()  # asks for a row by its key
    INFORM = auto()
    ADD = auto()  # more values, in a second sentence
    ANSWER = auto()  # gives the value that the clerk just asked for
    CORRECT = auto()
    WAIVE = auto()  # any value of a slot will do
    SHRUG = auto()  # the same, of the slot that the clerk just asked for
    SUGGEST = auto()  # leaves the choice of a row to the clerk
    SELECT = auto()  # takes the row on offer, without booking it
    AGREE = auto()  # takes the values that the clerk proposed
    ASK = auto()
    CHECK = auto()  # asks whether the row has a certain value
    ANOTHER = auto()
    ORDER = auto()  # opens a domain that books without a table
    BOOK = auto()
    ACCEPT = auto()  # yes to the offer to book
    CONFIRM = auto()  # yes to the booking's exact values
    AMEND = auto()  # "yes, but ..."
    DECLINE = auto()
    CHANGE = auto()  # a booking that is made
    CANCEL = auto()
    UNCLEAR = auto()
    OFF_TOPIC = auto()
    RESTART = auto()
    HUMAN = auto()
    HELLO = auto()
    THANKS = auto()
    BYE = auto()


_MOVES = {
    Says.ANOTHER: {Move.ANOTHER},
    Says.ORDER: {Move.BOOK},
    Says.BOOK: {Move.BOOK},
    Says.ACCEPT: {Move.YES, Move.BOOK},
    Says.CONFIRM: {Move.YES},
    Says.AGREE: {Move.YES},
    Says.CANCEL: {Move.CANCEL},
    Says.AMEND: {Move.YES},
    Says.DECLINE: {Move.NO},
    Says.UNCLEAR: {Move.UNCLEAR},
    Says.OFF_TOPIC: {Move.OFF_TOPIC},
    Says.RESTART: {Move.RESTART},
    Says.HUMAN: {Move.HUMAN},
    Says.HELLO: {Move.HELLO},
    Says.THANKS: {Move.THANKS},
    Says.BYE: {Move.BYE},
}


@dataclass(frozen=True)
class UserAct:
    name: Says
    values: Mapping[str, str] = field(default_factory=dict)  # these enter the state
    slots: tuple[str, ...] = ()  # those spoken of without being set
    mentions: tuple[str, ...] = ()  # values of the first of `slots` that stay out of the state


@dataclass(frozen=True)
class Message:
    """All that a user says in one turn."""

    domain: str  # "" while there is none
    acts: tuple[UserAct, ...]

    @property
    def values(self) -> dict[str, str]:
        return {slot: value for act in self.acts for slot, value in act.values.items()}

    def has(self, name: Says) -> bool:
        return any(act.name == name for act in self.acts)

    @property
    def asked(self) -> tuple[str, ...]:
        return tuple(slot for act in self.acts if act.name in (Says.ASK, Says.CHECK) for slot in act.slots)

    @property
    def moves(self) -> tuple[Move, ...]:
        made = {move for act in self.acts for move in _MOVES.get(act.name, ())}
        return tuple(move for move in Move if move in made)


class Replies(StrEnum):
    """The clerk's replies."""

    # A model learns to word these.
    GREET = auto()
    WELCOME = auto()
    BYE = auto()
    REQMORE = auto()
    REQUEST = auto()
    INFORM = auto()
    ONLY_MATCH = auto()
    FIRST_MATCH = auto()
    NEXT_MATCH = auto()
    NAMED_MATCH = auto()
    NO_MATCH = auto()
    BOOK = auto()

    # In a served turn code words these, so they are history only.
    QUESTION = auto()
    BOOKED = auto()
    NOBOOK = auto()
    DECLINED = auto()
    NO_OTHER = auto()
    ASIDE = auto()
    AFTERWARDS = auto()  # to a change or a cancellation, with which a dialogue ends


OFFERS = (Replies.ONLY_MATCH, Replies.FIRST_MATCH, Replies.NEXT_MATCH, Replies.NAMED_MATCH)


@dataclass(frozen=True)
class Reply:
    name: Replies
    slots: tuple[str, ...] = ()  # those requested or answered
    names_row: bool = False  # an answer does, where the clerk has not named the row yet
    matches: int | None = None
    row: Row | None = None  # the one on offer
    booking: Booking | None = None  # the one asked about or tried
    outcome: Outcome | None = None
    invites: bool = False  # it ends by offering to book
    proposal: Mapping[str, str] = field(default_factory=dict)  # values that enter the state if the user agrees

    @property
    def is_booked(self) -> bool:
        return self.outcome is not None and self.outcome.status == BookingStatus.CONFIRMED
