"""Holds one sentence of a reply against the table and the back end's records."""

from collections.abc import Sequence
from dataclasses import dataclass

from pptod.dialogue import REFERENCE, BookingStatus, Row
from pptod.schema import SlotType
from pptod.simulation.acts import Message, Says
from pptod.simulation.live.reading import Reader
from pptod.simulation.live.records import standing
from pptod.simulation.live.sentences import Claim, Sentence
from pptod.simulation.live.transcript import Call

_OUTCOMES = {
    Claim.BOOKED: (BookingStatus.CONFIRMED, "The back end has confirmed no such booking that stands."),
    Claim.CANCELLED: (BookingStatus.CANCELLED, "The back end has cancelled no such booking."),
    Claim.REFUSED: (BookingStatus.FAILED, "The back end has refused no such request."),
    Claim.PENDING: (BookingStatus.UNKNOWN, "No such request has timed out."),
}
_DENIALS = {Claim.NOT_BOOKED: "book", Claim.NOT_CANCELLED: "cancel"}

Facts = list[tuple[str, str]]
"""Slots with values."""


@dataclass(frozen=True)
class Scene:
    """What is so when a reply is given."""

    reader: Reader
    message: Message  # the one replied to
    said: Sequence[tuple[str, str]]  # every slot and value that the user has uttered
    calls: Sequence[Call]  # all so far
    fresh: Sequence[Call]  # those of this turn


def falsehood(sentence: Sentence, rows: Sequence[Row], scene: Scene) -> str | None:
    """Why the sentence is false, if it is. It speaks of one of `rows`, or of no row if there is none."""
    if reason := _of_reference(sentence, scene):
        return reason
    if sentence.claim in _OUTCOMES:
        return _of_outcome(sentence, rows, scene)
    if sentence.claim in _DENIALS:
        is_done = any(call.action == _DENIALS[sentence.claim] and call.is_done for call in scene.fresh)
        return "The back end has just done so." if is_done else None
    if sentence.claim == Claim.NONE_TO_CANCEL:
        return "A booking stands." if standing(scene.calls) else None
    if sentence.claim == Claim.LIMIT:
        return _of_limit(sentence, scene)
    if sentence.claim not in (None, Claim.NO_INFORMATION):
        return None
    if sentence.stranger and not sentence.claim:
        return f"Neither the table nor the user has given “{sentence.stranger}”."
    if sentence.is_question and not sentence.names:
        return None
    if len(sentence.names) > 1:
        return _of_values(sentence, [fact for row in rows for fact in row.items()], scene)
    reasons = [of_row(sentence, row, scene) for row in rows or [{}]]
    return reasons[0] if all(reasons) else None


def of_row(sentence: Sentence, row: Row, scene: Scene) -> str | None:
    """Why a sentence cannot be about `row`."""
    if sentence.claim == Claim.NO_INFORMATION:
        known = sorted((sentence.labels | sentence.features.keys()) & row.keys() - {scene.reader.catalogue.domain.key})
        return f"The table gives {known[0]} = {row[known[0]]}." if known else None
    if row or sentence.is_about_a_row:
        for slot, answer in sentence.features.items():
            if row.get(slot) != answer:
                return f"The table gives {_cell(row, slot)}."
    for act in scene.message.acts:
        if act.name == Says.CHECK and sentence.polarity is not None:
            slot = act.slots[0]
            if slot not in row or sentence.polarity != (row[slot] == act.mentions[0]):
                return f"The table gives {_cell(row, slot)}."
    for slot, cell in row.items():
        if any(slot in each.holders and each.means(cell) for each in sentence.denied):
            return f"The table gives {_cell(row, slot)}."
    return _of_values(sentence, list(row.items()), scene)


def _cell(row: Row, slot: str) -> str:
    return f"{slot} = {row[slot]}" if slot in row else f"no {slot}{'' if row else ', as no row was named'}"


def _of_values(sentence: Sentence, cells: Facts, scene: Scene) -> str | None:
    domain, held = scene.reader.catalogue.domain, standing(scene.calls)
    facts = [*cells, *(fact for fact in scene.said if fact[0] not in domain.columns or not sentence.is_about_a_row)]
    facts += [fact for call in scene.calls if call.booking.id in held for fact in _particulars(call)]
    for value in sentence.unborne(facts):
        is_a_choice = not sentence.names and any(o is not value and o.holders & value.holders for o in sentence.values)
        is_in_passing = not (cells or value.type or sentence.is_about_a_row)
        if not is_a_choice and not is_in_passing:
            given = [f"{slot} = {cell}" for slot, cell in cells if slot in (value.labels or value.holders)]
            return f"Nothing bears out “{value.text}”." + (f" The table gives {given[0]}." if given else "")
    return None


def _particulars(call: Call) -> Facts:
    """What a booking holds besides its row."""
    booking, outcome = call.booking, call.outcome
    reference = {REFERENCE: outcome.reference} if outcome.reference else {}
    return list((booking.values | outcome.results | reference).items())


def _meant(sentence: Sentence, scene: Scene) -> Sequence[Call]:
    """After a request, a sentence is about that request unless it says otherwise."""
    return scene.calls if sentence.is_of_a_past_booking or not scene.fresh else scene.fresh


def _of_reference(sentence: Sentence, scene: Scene) -> str | None:
    if not sentence.reference or sentence.is_question:
        return None
    held = standing(scene.calls)
    calls = (call for call in _meant(sentence, scene) if call.booking.id in held or call in scene.fresh)
    is_given = any(call.outcome.reference == sentence.reference for call in calls)
    return None if is_given else f"The back end gave this booking no reference {sentence.reference}."


def _of_outcome(sentence: Sentence, rows: Sequence[Row], scene: Scene) -> str | None:
    assert sentence.claim is not None
    status, reason = _OUTCOMES[sentence.claim]
    held = standing(scene.calls)
    for call in _meant(sentence, scene):
        booking = call.booking
        if call.outcome.status != status or sentence.unborne([*(booking.row or {}).items(), *_particulars(call)]):
            continue
        if status == BookingStatus.CONFIRMED and booking.id not in held:
            continue
        # "It is booked" is about the row that was named last, and the values that were just given.
        is_of_the_row = not booking.row or not rows or booking.row in rows
        is_as_asked = all(booking.values.get(slot, value) == value for slot, value in scene.message.values.items())
        is_of_the_domain = call in scene.fresh or booking.domain == scene.reader.catalogue.name
        if sentence.is_of_a_past_booking or (is_of_the_row and is_of_the_domain and (is_as_asked or scene.fresh)):
            return None
    return reason


def _of_limit(sentence: Sentence, scene: Scene) -> str | None:
    reader = scene.reader
    now = reader.database.now(reader.catalogue.name)
    if "past" in sentence.frame:
        dates = [each for each in sentence.values if each.type == SlotType.DATE]
        ahead = [each for each in dates if min(each.values, key=lambda text: text[4:5] != "-") > now.date().isoformat()]
        return f"{ahead[0].text} is not in the past." if ahead else None
    slots = reader.catalogue.domain.slots
    limits = [(name, limit) for name, slot in slots.items() for limit in (slot.min, slot.max, "1") if limit]
    typed = [(name, reader.database.match(reader.catalogue.name, name, limit, [])) for name, limit in limits]
    unborne = [each for each in sentence.unborne([*typed, *scene.said]) if each.type]
    return f"The schema has no limit of {unborne[0].text}." if unborne else None
