"""Makes a whole reply of a model's grounded sentences, adding what the turn owes the user and they left out."""

import re
from dataclasses import dataclass

from pptod.assistant import wording
from pptod.assistant.facts import UNKNOWN
from pptod.assistant.grounding import Evidence, Grounded, ground
from pptod.assistant.slot_words import asked_for, spoken_of
from pptod.assistant.tracking import Heard
from pptod.assistant.wording import Sentence, fill, is_reworded, phrase
from pptod.dialogue import COUNT, REFERENCE, BookingStatus, Move
from pptod.prompting import Amount
from pptod.schema import Domain, SlotType

_OPEN_QUESTION = re.compile(r"(?:what|when|where|which|how)\b", re.IGNORECASE)
_ANSWERED_BY = {"how many": SlotType.INTEGER, "where": SlotType.TEXT}  # "Where to?" names no slot


@dataclass(frozen=True)
class Reply:
    sentences: list[Sentence]
    act: str | None = None  # where code, not the model, chose what to say
    is_at_a_loss: bool = False  # it only says that the message was not understood


def compose(template: str, evidence: Evidence, heard: Heard) -> Reply:
    domain, facts, found = evidence.domain, evidence.facts, evidence.found
    is_closing = takes_leave(heard) and not evidence.is_draft
    searched = [] if found.row and domain.key in evidence.values else wording.searched(domain, evidence.values)
    grounded = [each for each in ground(template, evidence) if not _ends_draft(each, evidence)]
    kept = [each for each in grounded if not _is_overruled(each, evidence, is_closing)]
    statements = [each.sentence for each in kept if not each.is_question]
    questions = [each.sentence for each in kept if each.is_question]
    told = {slot for each in kept for slot in each.told}
    fillers = evidence.fillers(of_row=True)

    def say(text: str) -> Sentence:
        return fill(text, fillers, domain)

    if facts.amount == Amount.NONE and not is_closing:
        denials = [each.sentence for each in kept if each.denies and not each.is_question]
        asks = [each.sentence for each in kept if each.is_question and "book" not in each.sentence.template]
        denials = denials or [say(phrase(domain, "no_match"))]
        return Reply(searched + denials + (asks or [say(phrase(domain, "try_again"))]))

    owed = [slot for slot in owed_slots(evidence) if slot not in told]
    if any(answer == UNKNOWN for answer in facts.answers.values()):
        # The model's way of saying so cannot be told from a made-up answer.
        statements = [each.sentence for each in kept if each.told and not each.is_question]
    statements += answers(evidence, owed)
    if facts.missing and not questions and not is_closing and (found.is_settled or found.matches is None):
        questions.append(say(phrase(domain, "request", facts.missing[0])))

    if found.row and domain.key in told and not facts.named and _is_named_late(kept, owed, domain):
        statements.insert(0, say(wording.offer(domain)))
    if found.row and domain.key not in told and not facts.named:
        speaks_of_it = any(each.needs_name for each in kept) or any(slot in domain.columns for slot in owed)
        is_due = (facts.amount is not None or evidence.is_draft) and not questions and not is_closing
        if (
            speaks_of_it
            or is_due
            or facts.booking
            or (facts.missing and found.is_settled)
            or Move.ANOTHER in heard.moves
        ):
            is_after_count = all(COUNT in each.told for each in kept if not each.is_question) and COUNT in told
            if is_after_count and not owed and found.matches != 1:
                statements.append(say(wording.offer(domain, "one_of_them")))
            else:
                statements.insert(0, say(wording.offer(domain)))
    if evidence.is_draft and found.row and not questions:
        questions.append(say(phrase(domain, "invite")))
    if not (statements or COUNT in told) and heard.changes.keys() & domain.search.keys() and (found.matches or 0) > 1:
        return Reply([*searched, say(phrase(domain, "found")), *questions])
    if statements or questions:
        is_counted = any(each.counts and each.sentence in statements + questions for each in kept)
        return Reply((searched if is_counted else []) + statements + questions)
    if is_closing:
        return Reply([say(phrase(domain, "goodbye"))])
    if evidence.values and heard.is_question:
        return Reply([say(phrase(domain, "no_answer")), say(phrase(domain, "anything_else"))], is_at_a_loss=True)
    if evidence.values:
        return Reply([say(phrase(domain, "anything_else"))])
    return Reply([say(wording.abilities(evidence.database.schema, facts.domain))])


def takes_leave(heard: Heard) -> bool:
    return bool(heard.moves & {Move.THANKS, Move.BYE}) and not heard.changes and not heard.asked


def _is_named_late(kept: list[Grounded], owed: list[str], domain: Domain) -> bool:
    """In "It has parking. How about [name]?", the first sentence would be taken to speak of the row before."""
    for each in kept:
        if not each.is_question and (domain.key in each.told or each.needs_name):
            return domain.key not in each.told
    return any(slot in domain.columns for slot in owed)


def _ends_draft(sentence: Grounded, evidence: Evidence) -> bool:
    """Whether a user might take the booking for made: "See you at [time]. Anything else?"."""
    domain, found = evidence.domain, evidence.found
    if not evidence.is_draft or evidence.facts.amount == Amount.NONE:
        return False
    if sentence.told:
        return not sentence.is_question and bool(sentence.told & domain.book.keys())
    is_due = found.is_settled or found.matches is None
    asks_for = set(spoken_of(sentence.sentence.template, domain)) if sentence.is_question else set()
    return not asks_for & set(evidence.facts.missing if is_due else domain.tracked)


def _is_astray(sentence: Grounded, evidence: Evidence) -> bool:
    """Whether an open question asks for none of the slots that are still empty."""
    domain, question = evidence.domain, sentence.sentence.template
    if not _OPEN_QUESTION.match(question):
        return False
    empty = domain.tracked.keys() - evidence.values.keys()
    kinds = {kind for opening, kind in _ANSWERED_BY.items() if question.lower().startswith(opening)}
    fits = any(domain.slots[slot].type in kinds for slot in empty)
    return not fits and empty.isdisjoint(spoken_of(question, domain) + asked_for(question, domain))


def _is_overruled(sentence: Grounded, evidence: Evidence, is_closing: bool) -> bool:
    """Whether the domain has its own wording for what the model's sentence says, or a better question to ask."""
    domain, facts, found = evidence.domain, evidence.facts, evidence.found
    if is_closing and not facts.booking:
        is_stale = facts.amount == Amount.NONE and (sentence.denies or sentence.is_question)
        return is_stale or is_reworded(domain, "goodbye")
    if facts.amount == Amount.NONE:
        return is_reworded(domain, "try_again" if sentence.is_question else "no_match")
    if sentence.is_question:
        is_due = bool(facts.missing) and (found.is_settled or found.matches is None)
        return is_due and (is_reworded(domain, "request", facts.missing[0]) or _is_astray(sentence, evidence))
    if REFERENCE in sentence.told and is_reworded(domain, "reference"):
        return True
    answered = sentence.told & facts.answers.keys()
    return any(is_reworded(domain, f"answer_{facts.answers[slot]}".rstrip("_"), slot) for slot in answered)


def owed_slots(evidence: Evidence) -> list[str]:
    """The slots that were asked about and can be answered, and what a booking just gave back."""
    row_slots = evidence.domain.columns if evidence.found.row else {}
    owed = [slot for slot in evidence.facts.answers if slot in row_slots or slot in evidence.booked]
    if evidence.facts.booking == BookingStatus.CONFIRMED:
        owed += evidence.booked
    return list(dict.fromkeys(owed))


def answers(evidence: Evidence, slots: list[str]) -> list[Sentence]:
    domain, fillers = evidence.domain, evidence.fillers(of_row=True)
    return [
        fill(
            phrase(domain, "reference") if slot == REFERENCE else wording.answer(domain, slot, fillers.get(slot)),
            fillers,
            domain,
        )
        for slot in slots
    ]
