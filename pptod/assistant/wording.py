"""The sentences that code writes: where a reply must be exact, and where a model left something out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from pptod.assistant.session import Question
from pptod.booking import Booking, Outcome
from pptod.dialogue import COUNT, PLACEHOLDER, REFERENCE, BookingStatus, Move
from pptod.schema import Domain, Schema, SlotType

_ARTICLE_AND_PLACEHOLDER = re.compile(rf"(\b[Aa]n? )?{PLACEHOLDER.pattern}")
_VOWEL_SOUND = re.compile(r"(?!eu|uni|use)[aeiou]", re.IGNORECASE)
_DENIALS = {"has": "does not have", "is": "is not"}  # of a description such as "has free parking"


@dataclass(frozen=True)
class Sentence:
    template: str  # with placeholders, as the scorer reads it
    text: str


def fill(template: str, values: Mapping[str, str]) -> Sentence:
    """One pass, so a value that looks like a placeholder stays as it is."""

    def with_article(found: re.Match[str]) -> str:
        article, value = found[1], values[found[2]]
        if article and value[:1].isalpha():
            article = article[0] + ("n " if _VOWEL_SOUND.match(value) else " ")
        return (article or "") + value

    return Sentence(template, _ARTICLE_AND_PLACEHOLDER.sub(with_article, template))


def words(name: str) -> str:
    return name.replace("_", " ")


def described(domain: Domain, slot: str) -> str:
    """A slot as a noun: its description, unless that is a clause."""
    about = domain.slots[slot]
    text = about.description if about.type != SlotType.BOOLEAN else ""
    return _literal(text.removeprefix("the ") or words(slot))


def _literal(text: str) -> str:
    return text.replace("[", "(").replace("]", ")")


def abilities(schema: Schema) -> str:
    topics = [_literal(domain.description or words(name)) for name, domain in schema.domains.items()]
    listed = " and ".join(filter(None, (", ".join(topics[:-1]), *topics[-1:])))
    return f"I can help with {listed}. What are you looking for?" if topics else "How can I help?"


def for_moves(moves: frozenset[Move], schema: Schema) -> str | None:
    """The whole reply to a message that left the state alone, if code writes that reply."""
    if Move.HUMAN in moves:
        return f"I'm sorry, I cannot put you through to a person. {abilities(schema)}"
    if Move.OFF_TOPIC in moves:
        return f"I'm sorry, I cannot help with that. {abilities(schema)}"
    if Move.UNCLEAR in moves:
        return "I can only search for one choice at a time. Which one would you like?"
    return None


RESTARTED = "All right, let's start over. What are you looking for?"
FOUND = f"I found [{COUNT}] matches."
NO_MATCH = "I'm sorry, I found nothing that matches."
NO_ANSWER = "I'm sorry, I cannot answer that."
NO_OTHER = "I'm sorry, there is no other match."
TRY_AGAIN = "Would you like to try something else?"
ANYTHING_ELSE = "What else can I do for you?"
GOODBYE = "You're welcome. Goodbye!"


def which(domain: Domain, slot: str) -> str:
    return f"Which {described(domain, slot)} would you like? Please give just one."


def request(domain: Domain, slot: str) -> str:
    return f"What is the {described(domain, slot)}?"


def offer(domain: Domain) -> str:
    return f"I have [{domain.key}]."


def one_of_them(domain: Domain) -> str:
    return f"One is [{domain.key}]."


def answer(domain: Domain, slot: str, value: str | None) -> str:
    """What a row, or a booking, says of a slot. `value` is None for an empty cell."""
    if domain.slots[slot].type == SlotType.BOOLEAN and value:
        verb, _, feature = _literal(domain.slots[slot].description).partition(" ")
        if verb not in _DENIALS:
            return f"As for {words(slot)}: {value}."
        return f"Yes, it {verb} {feature}." if value == "yes" else f"No, it {_DENIALS[verb]} {feature}."
    if value is None:
        return f"I'm sorry, I have no information on the {described(domain, slot)}."
    return f"The {described(domain, slot)} is [{slot}]."


YOUR_REFERENCE = f"Your reference is [{REFERENCE}]."


def ask_to_agree(question: Question, domain: Domain) -> Sentence:
    verb = "book" if question.action == "book" else "cancel the booking of"
    return fill(f"Shall I {verb} {_booked(question.booking, domain)}?", _values(question.booking))


NOT_BOOKED = "All right, I have not booked it. What would you like to change?"
NOTHING_MORE = "All right, I will book nothing more."
NOT_CANCELLED = "All right, I have cancelled nothing."
NOTHING_TO_CANCEL = "There is no booking to cancel."


def reminder(booking: Booking, outcome: Outcome, domain: Domain) -> Sentence:
    stands = "stands" if outcome.status == BookingStatus.CONFIRMED else "may have gone through"
    return fill(f"Your earlier booking of {_booked(booking, domain)} {stands}.", _values(booking))


def outcome_of(booking: Booking, outcome: Outcome, domain: Domain) -> Sentence:
    what = _booked(booking, domain)
    template = {
        BookingStatus.CONFIRMED: f"Booked: {what}.",
        BookingStatus.CANCELLED: f"Cancelled: {what}.",
        BookingStatus.FAILED: f"I'm sorry, the request for {what} was refused. What would you like to change?",
        BookingStatus.UNKNOWN: f"I do not know yet whether the request for {what} went through. Ask me to try again.",
    }[outcome.status]
    if outcome.status == BookingStatus.CONFIRMED:
        details = [answer(domain, slot, value) for slot, value in outcome.results.items()]
        template = " ".join([template, *details, *([YOUR_REFERENCE] if outcome.reference else [])])
    return fill(template, {**_values(booking), **outcome.results, REFERENCE: outcome.reference or ""})


def _booked(booking: Booking, domain: Domain) -> str:
    name = f"[{domain.key}]" if booking.row else words(booking.domain)
    return f"{name} ({', '.join(f'{words(slot)}: [{slot}]' for slot in booking.values)})" if booking.values else name


def _values(booking: Booking) -> dict[str, str]:
    return {**(booking.row or {}), **booking.values}
