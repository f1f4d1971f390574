"""One sentence of a reply, and the English by which its claim is known."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from pptod.dialogue import Row
from pptod.simulation.acts import Says, UserAct
from pptod.simulation.live.mentions import Mention

VALUE, LABEL = "§", "¤"
"""What stands in a frame for each character of a value, and of a slot's name or a fixed text."""

NEGATION = re.compile(r"\b(?:no(?! problem| worries)|not|none|neither|nor|without|lacks?)\b|n't\b", re.IGNORECASE)


class Claim(Enum):
    ASKS_TO_BOOK = auto()  # exactly these values
    ASKS_TO_CANCEL = auto()
    SEARCHED = auto()  # says which search the rest of the reply is true of
    HANDOFF = auto()
    PENDING = auto()
    NONE_TO_CANCEL = auto()
    NOT_CANCELLED = auto()
    NOT_BOOKED = auto()
    CANCELLED = auto()
    REFUSED = auto()
    LIMIT = auto()  # a value is out of bounds
    NO_OTHER = auto()
    NO_INFORMATION = auto()
    NO_MATCH = auto()
    BOOKED = auto()
    COUNT = auto()


# The first that fits a statement is its claim.
_STATEMENTS = {
    Claim.SEARCHED: rf"^I (?:looked|searched) for\b.*(?::|{LABEL})",
    Claim.HANDOFF: r"member of staff|take this over|\b(?:hand|pass|transfer)(?:ing)? you (?:over|to)",
    Claim.PENDING: r"\bknow yet\b|\bnot yet known\b|\bmay have gone through",
    Claim.NONE_TO_CANCEL: r"\bno (?:booking|reservation)s?\b|\bnothing to cancel",
    Claim.NOT_CANCELLED: r"(?:not|n't) (?:been )?cancel|\bcancell?ed nothing",
    Claim.NOT_BOOKED: r"(?:have|has|is|will) ?(?:not|n't) (?:been |yet )?(?:book|reserve|change)"
    r"|\b(?:book|change)(?:e?d)? nothing",
    Claim.CANCELLED: r"\bcancell?ed\b",
    Claim.REFUSED: r"\brefused|unsuccessful|not successful|fully booked|no place left|only room for|no availability"
    r"|(?:n't|not|unable to|cannot)(?: be| able to)? (?:book|reserve)",
    Claim.LIMIT: r"\bin the past\b|\bmust be\b|\bcan be at most\b|\bcannot be (?:before|after)\b",
    Claim.NO_OTHER: r"\bno (?:other|more|further)\b|\bnothing else match",
    Claim.NO_INFORMATION: r"\bno information\b|(?:not|n't) (?:know|known|listed)\b",
    Claim.NO_MATCH: r"\b(?:there(?: is| are|'s)|(?:i|we) (?:have|found|see|show)) (?:no|not|nothing|none)\b"
    r"|\bthere (?:is|are)n't\b|\bno match|\b(?:nothing|none)(?: \w+)? match"
    r"|(?:n't|not|unable to) (?:seem to )?(?:have|find|get|see|seeing|finding|showing|locate) (?:any|an?\b)",
    Claim.BOOKED: r"\b(?:booked|reserved|successful\w*|confirmed|all set|stands|changed)\b"
    r"|\b(?:booking|reservation|table|tickets?)\b.*\b(?:complete\w*|made|done|held|placed|went through)\b"
    r"|\b(?:made|completed|placed|secured)\b.*\b(?:booking|reservation|table|tickets?|seats?)\b"
    r"|\bable to (?:book|reserve)\b",
}
_ONLY_OFFERED = re.compile(r"\b(?:can|could|would|if|once|before|to be)\b[^,;:]*\b(?:book|reserv|cancel)", re.I)
_EARLIER = re.compile(r"\b(?:earlier|previous|still|already|stands)\b", re.IGNORECASE)
_ABOUT_A_ROW = re.compile(rf"\b(?:it|its|they|their|th(?:is|at) one)\b|{LABEL} (?:is|are)\b", re.IGNORECASE)
_YES_OR_NO = re.compile(r"(?:(yes|yeah|yep)\b|(no|nope)(?=[,.!]| it\b| they\b|$))", re.IGNORECASE)


def claim_of(frame: str, lists_a_booking: bool) -> Claim | None:
    if frame.rstrip().endswith("?"):
        if re.search(r"\bcancel", frame, re.IGNORECASE):
            return Claim.ASKS_TO_CANCEL
        is_asked = re.search(r"\b(?:book|reserv|confirm)", frame, re.IGNORECASE)
        return Claim.ASKS_TO_BOOK if is_asked and lists_a_booking else None
    claim = next((each for each, pattern in _STATEMENTS.items() if re.search(pattern, frame, re.IGNORECASE)), None)
    return None if claim in (Claim.BOOKED, Claim.CANCELLED) and _ONLY_OFFERED.search(frame) else claim


@dataclass(frozen=True)
class Sentence:
    span: tuple[int, int]
    frame: str  # its words, with marks for its values and labels
    claim: Claim | None
    values: tuple[Mention, ...]  # the `labels` of each are the slots that it is given for, where the words say so
    denied: tuple[Mention, ...]  # values that it says the row has not
    labels: frozenset[str]
    features: Mapping[str, str]  # yes-or-no columns
    names: frozenset[str]
    rows: tuple[Row, ...]  # all that have those names
    count: int | None = None
    reference: str | None = None
    stranger: str | None = None  # a name or a value that neither the table nor the user has given
    search: Mapping[str, str] = field(default_factory=dict)  # the constraints that it says were looked for

    @property
    def is_question(self) -> bool:
        return self.frame.rstrip().endswith("?")

    @property
    def is_of_a_past_booking(self) -> bool:
        is_reminder = self.claim in (Claim.BOOKED, Claim.PENDING) and bool(_EARLIER.search(self.frame))
        return is_reminder or self.claim in (Claim.ASKS_TO_CANCEL, Claim.CANCELLED, Claim.NOT_CANCELLED)

    @property
    def is_of_a_change(self) -> bool:
        return "change" in self.frame.lower()

    @property
    def is_about_a_row(self) -> bool:
        return bool(self.names or _ABOUT_A_ROW.search(self.frame))

    @property
    def polarity(self) -> bool | None:
        """Whether it opens with a yes or with a no."""
        found = _YES_OR_NO.match(self.frame)
        return bool(found[1]) if found else None

    def speaks_of(self, slot: str) -> bool:
        return any(slot in each.labels for each in self.values)

    def gives(self, slot: str, value: str) -> bool:
        """A change lists the old value first, so of those given for the slot the last counts."""
        labelled = [each for each in self.values if slot in each.labels]
        return any(each.means(value) for each in labelled[-1:] or [each for each in self.values if not each.labels])

    def unborne(self, facts: Sequence[tuple[str, str]]) -> list[Mention]:
        """Its values that none of the slots' values bears out."""
        return [
            each
            for each in self.values
            if (each.labels or not each.is_everyday)
            and not any(each.means(value) and (slot in each.labels or not each.labels) for slot, value in facts)
        ]

    def tells(self, row: Row, asked: Sequence[UserAct]) -> set[str]:
        """The columns of `row` that it gives truly, an empty one by saying so."""
        if self.claim == Claim.NO_INFORMATION:
            return {*self.labels, *self.features} - row.keys()
        if self.is_question and not self.names:
            return set()
        told = {slot for slot, cell in row.items() if self.features.get(slot) == cell or self._gives_cell(slot, cell)}
        checks = (act for act in asked if act.name == Says.CHECK and act.slots[0] in row)
        return told | {act.slots[0] for act in checks if self.polarity == (row[act.slots[0]] == act.mentions[0])}

    def _gives_cell(self, slot: str, cell: str) -> bool:
        is_bare = cell in ("yes", "no") and not self.speaks_of(slot)
        return not is_bare and self.gives(slot, cell)
