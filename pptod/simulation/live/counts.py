"""Holds a count, a "nothing matches" or a "no other match" against the table."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice, product

from pptod.database import typed_value
from pptod.dialogue import DONTCARE
from pptod.schema import SlotType
from pptod.simulation.live.faults import Cause
from pptod.simulation.live.mentions import Mention
from pptod.simulation.live.reading import Reader
from pptod.simulation.live.searches import is_same_search
from pptod.simulation.live.sentences import Claim, Sentence

COUNTING = (Claim.COUNT, Claim.NO_MATCH, Claim.NO_OTHER)
_MOST_SEARCHES = 2000

Choice = tuple[str, str] | None
"""A slot with its value, or no constraint."""


def miscount(
    sentence: Sentence,
    reader: Reader,
    reported: Mapping[str, str],
    wishes: Mapping[str, str],
    said: Sequence[tuple[str, str]],
    named: Collection[str],
) -> tuple[Cause, str] | None:
    """`wishes` are what the user is asking for, `said` all that they have uttered, and `named` the rows shown so far.

    A sentence must be true of the search that its reply has `reported` or, if there is none, of some search made of the
    user's own values. Where that is not the user's search, it was misheard.
    """
    database, name = reader.database, reader.catalogue.name
    if not reader.catalogue.has_table:
        return (Cause.FALSE_CLAIM, "There is no table to count.") if sentence.claim == Claim.COUNT else None

    def holds(search: Mapping[str, str]) -> bool:
        if sentence.claim == Claim.NO_OTHER:
            return not database.lookup(name, search, exclude=named, limit=1).rows
        return database.lookup(name, search, limit=1).matches == (sentence.count or 0)

    of_rows = [fact for row in sentence.rows for fact in row.items()] if sentence.claim == Claim.COUNT else []
    stated = [_choices(each, reader) for each in sentence.values if not any(each.means(cell) for _, cell in of_rows)]
    stated += [[(slot, answer), (slot, "yes")] for slot, answer in sentence.features.items()]
    is_heard = all(any(each is None or _is_among(each, wishes) for each in choices) for choices in stated)
    if is_heard and (not reported or is_same_search(reported, wishes, reader.catalogue.domain)) and holds(wishes):
        return None
    asked = ", ".join(f"{slot} = {value}" for slot, value in wishes.items() if value != DONTCARE) or "anything"
    truth = f"The user asks for {asked}, and the table has {database.lookup(name, wishes, limit=1).matches} of those."
    heard: list[list[Choice]] = [[each] for each in reported.items()] or _audible(reader, said)
    searches = (dict(filter(None, choices)) for choices in product(*heard, *stated))
    if any(map(holds, islice(searches, _MOST_SEARCHES))):
        return Cause.MISHEARD_SEARCH, f"This is true only of another search. {truth}"
    return Cause.FALSE_CLAIM, truth


def _is_among(choice: tuple[str, str], wishes: Mapping[str, str]) -> bool:
    return wishes.get(choice[0], "").casefold() == choice[1].casefold()


def _choices(value: Mention, reader: Reader) -> list[Choice]:
    """The constraints that a value of the sentence may state."""
    domain = reader.catalogue.domain
    choices: list[Choice] = [
        (name, each)
        for name, slot in domain.tracked.items()
        if name in domain.columns and name in (value.labels or (name,))
        for each in sorted(value.values)
        if name in value.holders or (value.type and slot.type != SlotType.TEXT and typed_value(slot, each) == each)
    ]
    return choices if choices and not value.is_everyday else [None, *choices]


def _audible(reader: Reader, said: Sequence[tuple[str, str]]) -> list[list[Choice]]:
    """For each slot, the constraints that the user's values could be taken for."""
    catalogue = reader.catalogue
    heard: list[list[Choice]] = []
    for name in filter(None, (catalogue.key, *catalogue.search)):
        attribute = catalogue.attributes[name]
        is_typed = attribute.slot.type not in (SlotType.TEXT, SlotType.BOOLEAN)
        values = (
            value
            for slot, value in said
            if slot == name
            or value in attribute.vocabulary
            or (is_typed and typed_value(attribute.slot, value) == value)
        )
        if attribute.slot.type == SlotType.TIME:
            values = (each for value in values for each in _either_half_of_the_day(value))
        heard.append([None, *((name, value) for value in dict.fromkeys(values))])
    return heard


def _either_half_of_the_day(time: str) -> tuple[str, ...]:
    """People often leave out "am" and "pm"."""
    return (time,) if time == DONTCARE else (time, f"{(int(time[:2]) + 12) % 24:02}{time[2:]}")
