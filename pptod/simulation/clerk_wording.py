"""Puts the clerk's replies into acts and words, and so completes a labelled turn."""

from collections.abc import Mapping
from dataclasses import replace

from pptod.dialogue import COUNT, PLACEHOLDER, REFERENCE, Act, Turn
from pptod.schema import SlotType
from pptod.simulation.acts import Replies, Reply
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.clerk import ASIDES
from pptod.simulation.phrasebook import phrasebook

_GENERAL = (Replies.GREET, Replies.WELCOME, Replies.BYE, Replies.REQMORE)
_BY_CODE = (Replies.QUESTION, Replies.BOOKED, Replies.DECLINED, Replies.ASIDE)


def with_reply(turn: Turn, reply: Reply, catalogue: Catalogue) -> Turn:
    """`turn`, which has the user's side, with the assistant's side too."""
    row, key = reply.row or {}, catalogue.domain.key or ""
    turn = replace(turn, matches=reply.matches, entity=reply.row, booking=reply.booking)
    if reply.name in _BY_CODE:
        return replace(turn, reply=_fixed_text(turn, reply, catalogue))
    acts, template = _acts_and_template(reply, catalogue)
    facts = {**row, COUNT: str(reply.matches), REFERENCE: reply.reference or ""}
    return replace(
        turn,
        acts=acts,
        template=template,
        reply=PLACEHOLDER.sub(lambda found: facts[found[1]], template),
        offer=row[key] if f"[{key}]" in template else None,
    )


def _fixed_text(turn: Turn, reply: Reply, catalogue: Catalogue) -> str:
    if reply.name == Replies.ASIDE:
        return phrasebook().clerk[next(move for move in ASIDES if move in (turn.moves or ()))]
    values: Mapping[str, str] = (turn.state or {}).get(catalogue.name, {})
    return (
        phrasebook()
        .clerk[reply.name]
        .format(
            row=(reply.row or {}).get(catalogue.domain.key or "", catalogue.name),
            values=", ".join(f"{slot}: {values[slot]}" for slot in catalogue.domain.book if slot in values),
            reference=reply.reference,
        )
    )


def _acts_and_template(reply: Reply, catalogue: Catalogue) -> tuple[tuple[Act, ...], str]:
    domain, key, texts = catalogue.name, catalogue.domain.key or "", phrasebook().clerk
    if reply.name in _GENERAL:
        return (Act("general", reply.name.value),), texts[reply.name]
    match reply.name:
        case Replies.REQUEST:
            return (Act(domain, "request", reply.slots),), _request(reply.slots[0], catalogue)
        case Replies.INFORM:
            answers = (_answer(slot, reply, catalogue) for slot in reply.slots)
            return (Act(domain, "inform", reply.slots),), " ".join(answers)
        case Replies.NO_MATCH | Replies.NO_OTHER:
            return (Act(domain, "nooffer"),), texts[reply.name]
        case Replies.BOOK | Replies.NOBOOK:
            return (Act(domain, reply.name.value),), texts[reply.name]
    recommend, text = Act(domain, "recommend", (key,)), texts[reply.name].format(row=f"[{key}]")
    if catalogue.domain.book:
        return (recommend, Act(domain, "offerbook")), f"{text} {texts['offerbook']}"
    return (recommend,), text


def _request(slot: str, catalogue: Catalogue) -> str:
    attribute = catalogue.attributes[slot]
    if attribute.slot.type == SlotType.BOOLEAN:
        wording = "request_boolean"
    else:
        wording = "request_booking" if slot in catalogue.domain.book else "request"
    return phrasebook().clerk[wording].format(label=attribute.label)


def _answer(slot: str, reply: Reply, catalogue: Catalogue) -> str:
    attribute, cell = catalogue.attributes[slot], (reply.row or {}).get(slot)
    if attribute.slot.type == SlotType.BOOLEAN:
        wording = f"inform_{cell or 'unknown'}_boolean"
    else:
        wording = "inform" if cell else "inform_unknown"
    return phrasebook().clerk[wording].format(row=f"[{catalogue.domain.key}]", label=attribute.label, value=f"[{slot}]")
