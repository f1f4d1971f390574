"""Words the sentences that code writes: where a reply must be exact, and where a model left something out."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from pptod.assistant.facts import constraints
from pptod.assistant.session import Question
from pptod.booking import Booking, Outcome
from pptod.dialogue import PLACEHOLDER, REFERENCE, BookingStatus, Move, words
from pptod.responses import RESPONSES
from pptod.schema import Domain, Schema, Slot, SlotType

_ARTICLE_AND_PLACEHOLDER = re.compile(rf"(\b[Aa]n? )?{PLACEHOLDER.pattern}")
_VOWEL_SOUND = re.compile(r"(?!eu|uni|use)[aeiou]", re.IGNORECASE)
_DENIALS = {"has": "does not have", "is": "is not"}  # of a description such as "has free parking"
_BOUNDS = {"equal": "", "at_least": "at least ", "at_most": "at most "}
_SIGNS = ("$", "£", "€", "¥", "₹")  # units that stand before their number
# Spelt out, since `strftime` follows the machine's language.
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = "January February March April May June July August September October November December"

RESTARTED = RESPONSES["restarted"].text
NO_OTHER = RESPONSES["no_other"].text
TRY_AGAIN = RESPONSES["try_again"].text
NOT_BOOKED = RESPONSES["not_booked"].text


@dataclass(frozen=True)
class Sentence:
    template: str  # with placeholders, as the scorer reads it
    text: str


def fill(template: str, values: Mapping[str, str], domain: Domain | None = None) -> Sentence:
    """One pass, so a value that looks like a placeholder stays as it is. With `domain`, values are `spoken`."""

    def with_article(found: re.Match[str]) -> str:
        article, value = found[1], values[found[2]]
        if domain and (slot := domain.slots.get(found[2])):
            before, after = template[: found.start()], template[found.end() :].lstrip().lower()
            unit = slot.unit.lower().removesuffix("s")
            value = spoken(slot, value, with_unit=not (before.endswith(_SIGNS) or after.startswith(unit)))
        if article and value[:1].isalpha():
            article = article[0] + ("n " if _VOWEL_SOUND.match(value) else " ")
        return (article or "") + value

    return Sentence(template, _ARTICLE_AND_PLACEHOLDER.sub(with_article, template))


def spoken(slot: Slot, value: str, with_unit: bool = True) -> str:
    """A state's value as a reply says it: "Friday 8 January 2027", "12.5 euros", "£12.50"."""
    if slot.type == SlotType.DATE:
        with suppress(ValueError):  # a back end's `results` may hold any text
            day = date.fromisoformat(value)
            return f"{_WEEKDAYS[day.weekday()]} {day.day} {_MONTHS.split()[day.month - 1]} {day.year}"
    if not with_unit or not slot.unit:
        return value
    if slot.unit in _SIGNS:
        return slot.unit + value + ("0" if re.fullmatch(r"\d+\.\d", value) else "")
    return f"{value} {slot.unit}"


def joined(*sentences: Sentence) -> Sentence:
    return Sentence(" ".join(each.template for each in sentences), " ".join(each.text for each in sentences))


def is_reworded(domain: Domain, key: str, slot: str = "") -> bool:
    return key in domain.responses or f"{key}.{slot}" in domain.responses


def phrase(domain: Domain, key: str, slot: str = "", **parts: str) -> str:
    """A response as a template: the domain's own wording or the default, with `parts` for its placeholders."""
    text = domain.responses.get(f"{key}.{slot}") or domain.responses.get(key) or RESPONSES[key].text
    if slot:
        parts = {"label": described(domain, slot), "value": f"[{slot}]"} | parts
    return _with_parts(text, parts)


def say(domain: Domain, key: str, slot: str = "", **parts: str) -> Sentence:
    """A response that states nothing of a row or a booking."""
    return fill(phrase(domain, key, slot, **{name: _literal(part) for name, part in parts.items()}), {})


def _with_parts(text: str, parts: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: parts.get(found[1], found[0]), text)


def _literal(text: str) -> str:
    return text.replace("[", "(").replace("]", ")")


def speaker(schema: Schema, topic: str) -> Domain:
    """The active domain. While there is none, an empty one with the wordings of all."""
    if topic in schema.domains:
        return schema.domains[topic]
    wordings = {key: text for each in reversed(schema.domains.values()) for key, text in each.responses.items()}
    return Domain().model_copy(update={"responses": wordings})


def described(domain: Domain, slot: str) -> str:
    """A slot as a noun: its description, unless that is a clause."""
    about = domain.slots[slot]
    text = about.description if about.type != SlotType.BOOLEAN else ""
    if about.unit:
        text = text.removesuffix(f" in {about.unit}")  # the value says it
    return _literal(text.removeprefix("the ") or words(slot))


def abilities(schema: Schema, topic: str = "") -> str:
    topics = [_literal(domain.description or words(name)) for name, domain in schema.domains.items()]
    listed = " and ".join(filter(None, (", ".join(topics[:-1]), *topics[-1:])))
    return phrase(speaker(schema, topic), "abilities", topics=listed) if topics else "How can I help?"


def for_moves(moves: frozenset[Move], schema: Schema, topic: str = "") -> str | None:
    """The whole reply to a message that left the state alone, if code writes that reply."""
    domain = speaker(schema, topic)
    if Move.HUMAN in moves:
        return phrase(domain, "handoff")
    if Move.OFF_TOPIC in moves:
        return phrase(domain, "off_topic", abilities=abilities(schema, topic))
    if Move.UNCLEAR in moves:
        return phrase(domain, "unclear")
    return None


def searched(domain: Domain, values: Mapping[str, str]) -> list[Sentence]:
    """The search that a count or a "no match" is true of. The tracker may have heard another than the user meant."""
    wishes = constraints(domain, values)
    if not wishes or not domain.confirm:
        return []
    slots = [domain.key] if domain.key in wishes else list(wishes)
    listed = ", ".join(f"{words(slot)}: {_BOUNDS[domain.slots[slot].match]}[{slot}]" for slot in slots)
    return [fill(phrase(domain, "searched", search=listed), wishes, domain)]


def offer(domain: Domain, key: str = "offer") -> str:
    return phrase(domain, key, row=f"[{domain.key}]")


def answer(domain: Domain, slot: str, value: str | None) -> str:
    """What a row, or a booking, says of a slot. `value` is None for an empty cell."""
    if value is None:
        return phrase(domain, "answer_unknown", slot)
    if domain.slots[slot].type != SlotType.BOOLEAN:
        return phrase(domain, "answer", slot)
    key = "answer_yes" if value == "yes" else "answer_no"
    verb, _, feature = _literal(domain.slots[slot].description).partition(" ")
    if verb not in _DENIALS:
        if not is_reworded(domain, key, slot):
            return f"As for {words(slot)}: {value}."
        verb, feature = "has", words(slot)
    return phrase(domain, key, slot, feature=f"{verb if value == 'yes' else _DENIALS[verb]} {feature}")


def about(booking: Booking, domain: Domain, key: str, reference: str | None = None, **parts: str) -> Sentence:
    """A response that states a booking. A wording that needs a value which this one lacks gives way to the default."""
    values = {**(booking.row or {}), **booking.values, **({REFERENCE: reference} if reference else {})}
    listed = _listed(booking, domain)
    template = phrase(domain, key, booking=listed)
    if any(name not in values | parts for name in PLACEHOLDER.findall(template)):
        template = _with_parts(RESPONSES[key].text, {"booking": listed})
    return fill(template, values | parts, domain)


def _listed(booking: Booking, domain: Domain) -> str:
    name = f"[{domain.key}]" if booking.row else words(booking.domain)
    # Rows may share a name, and differ in their day.
    days = [slot for slot in domain.occasion if slot in (booking.row or {}) and slot != domain.key]
    values = ", ".join(f"{words(slot)}: [{slot}]" for slot in (*days, *booking.values))
    return f"{name} ({values})" if values else name


def ask_to_agree(question: Question, domain: Domain, earlier: Booking | None = None) -> Sentence:
    """`earlier` is the standing booking that this one replaces, or joins."""
    booking = question.booking
    if question.action == "cancel":
        return about(booking, domain, "confirm_cancel")
    if earlier and booking.replaces:
        old = fill(_listed(earlier, domain), {**(earlier.row or {}), **earlier.values}, domain).text
        return about(booking, domain, "confirm_change", earlier=old)
    # A domain's own question serves for a second booking too, after the reminder of the first.
    is_another = earlier and (is_reworded(domain, "confirm_another") or not is_reworded(domain, "confirm"))
    return about(booking, domain, "confirm_another" if is_another else "confirm")


def reminder(booking: Booking, outcome: Outcome, domain: Domain) -> Sentence:
    keys = {BookingStatus.CONFIRMED: "stands", BookingStatus.CANCELLED: "was_cancelled"}
    return about(booking, domain, keys.get(outcome.status, "may_stand"))


def outcome_of(booking: Booking, outcome: Outcome, domain: Domain) -> Sentence:
    if outcome.status == BookingStatus.FAILED:
        return _refusal(booking, outcome, domain)
    if outcome.status != BookingStatus.CONFIRMED:
        return about(booking, domain, "cancelled" if outcome.status == BookingStatus.CANCELLED else "unknown")
    made = about(booking, domain, "changed" if booking.replaces else "booked", outcome.reference)
    details = [fill(answer(domain, slot, value), outcome.results, domain) for slot, value in outcome.results.items()]
    if outcome.reference and f"[{REFERENCE}]" not in made.template:
        told = phrase(domain, "new_reference" if booking.replaces else "reference")
        details.append(fill(told, {REFERENCE: outcome.reference}))
    return joined(made, *details)


def _refusal(booking: Booking, outcome: Outcome, domain: Domain) -> Sentence:
    if outcome.is_gone:
        return say(domain, "gone")
    key = {None: "refused", 0: "full"}.get(outcome.left, "too_few")
    refusal = about(booking, domain, key, left=str(outcome.left))
    if outcome.slot == domain.key and outcome.slot:
        return joined(refusal, say(domain, "change_value", label=words(booking.domain)))
    if outcome.slot and outcome.slot in domain.slots:
        return joined(refusal, say(domain, "change_value", outcome.slot))
    return joined(refusal, say(domain, "what_to_change"))
