"""Makes a whole reply of a model's grounded sentences, adding what the turn owes the user and they left out."""

from pptod.assistant import wording
from pptod.assistant.facts import UNKNOWN
from pptod.assistant.grounding import Evidence, ground
from pptod.assistant.tracking import Heard
from pptod.assistant.wording import Sentence, fill
from pptod.dialogue import COUNT, REFERENCE, BookingStatus, Move
from pptod.prompting import Amount


def compose(template: str, evidence: Evidence, heard: Heard) -> list[Sentence]:
    domain, facts, found = evidence.domain, evidence.facts, evidence.found
    is_closing = bool(heard.moves & {Move.THANKS, Move.BYE}) and not heard.changes and not heard.asked
    kept = ground(template, evidence)
    statements = [each.sentence for each in kept if not each.is_question]
    questions = [each.sentence for each in kept if each.is_question]
    told = {slot for each in kept for slot in each.told}
    fillers = evidence.fillers(of_row=True)

    def say(text: str) -> Sentence:
        return fill(text, fillers)

    if facts.amount == Amount.NONE and not is_closing:
        denials = [each.sentence for each in kept if each.denies and not each.is_question]
        asks = [each.sentence for each in kept if each.is_question and "book" not in each.sentence.template]
        return (denials or [say(wording.NO_MATCH)]) + (asks or [say(wording.TRY_AGAIN)])

    owed = [slot for slot in owed_slots(evidence) if slot not in told]
    if any(answer == UNKNOWN for answer in facts.answers.values()):
        # The model's way of saying so cannot be told from a made-up answer.
        statements = [each.sentence for each in kept if each.told and not each.is_question]
    statements += answers(evidence, owed)
    if facts.missing and not questions and not is_closing and (found.is_settled or found.matches is None):
        questions.append(say(wording.request(domain, facts.missing[0])))

    if found.row and domain.key not in told and not facts.named:
        speaks_of_it = any(each.needs_name for each in kept) or any(slot in domain.columns for slot in owed)
        is_due = facts.amount is not None and not questions and not is_closing
        if (
            speaks_of_it
            or is_due
            or facts.booking
            or (facts.missing and found.is_settled)
            or Move.ANOTHER in heard.moves
        ):
            is_after_count = all(COUNT in each.told for each in kept if not each.is_question) and COUNT in told
            if is_after_count and not owed and found.matches != 1:
                statements.append(say(wording.one_of_them(domain)))
            else:
                statements.insert(0, say(wording.offer(domain)))
    if not statements and heard.changes.keys() & domain.search.keys() and (found.matches or 0) > 1:
        statements.append(say(wording.FOUND))
    if statements or questions:
        return statements + questions
    if is_closing:
        return [say(wording.GOODBYE)]
    if evidence.values and heard.is_question:
        return [say(wording.NO_ANSWER), say(wording.ANYTHING_ELSE)]
    return [say(wording.ANYTHING_ELSE if evidence.values else wording.abilities(evidence.database.schema))]


def owed_slots(evidence: Evidence) -> list[str]:
    """The slots that were asked about and can be answered, and what a booking just gave back."""
    row_slots = evidence.domain.columns if evidence.found.row else {}
    owed = [slot for slot in evidence.facts.answers if slot in row_slots or slot in evidence.booked]
    if evidence.facts.booking == BookingStatus.CONFIRMED:
        owed += evidence.booked
    return list(dict.fromkeys(owed))


def answers(evidence: Evidence, slots: list[str]) -> list[Sentence]:
    fillers = evidence.fillers(of_row=True)
    return [
        fill(
            wording.YOUR_REFERENCE if slot == REFERENCE else wording.answer(evidence.domain, slot, fillers.get(slot)),
            fillers,
        )
        for slot in slots
    ]
