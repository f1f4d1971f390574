"""Puts the clerk's replies into acts and words, and so completes a labelled turn."""

from dataclasses import replace

from pptod.assistant import wording
from pptod.assistant.session import Question
from pptod.dialogue import COUNT, REFERENCE, Act, Turn
from pptod.schema import Schema, SlotType
from pptod.simulation.acts import Replies, Reply
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.phrasebook import phrasebook

_GENERAL = (Replies.GREET, Replies.WELCOME, Replies.BYE, Replies.REQMORE)


def with_reply(turn: Turn, reply: Reply, catalogue: Catalogue, schema: Schema) -> Turn:
    """`turn`, which has the user's side, with the assistant's side too."""
    row, key, outcome = reply.row or {}, catalogue.domain.key or "", reply.outcome
    turn = replace(turn, matches=reply.matches, entity=reply.row, booking=outcome.status if outcome else None)
    if text := _written_by_code(turn, reply, catalogue, schema):
        is_refused = reply.name == Replies.NOBOOK
        return replace(turn, reply=text, acts=(Act(catalogue.name, "nobook"),) if is_refused else None)
    acts, template = _acts_and_template(reply, catalogue)
    facts = {**row, COUNT: str(reply.matches), REFERENCE: (outcome and outcome.reference) or ""}
    offer = row[key] if f"[{key}]" in template else None
    return replace(turn, reply=wording.fill(template, facts).text, acts=acts, template=template, offer=offer)


def _written_by_code(turn: Turn, reply: Reply, catalogue: Catalogue, schema: Schema) -> str | None:
    """The served assistant's own sentence, where no model words the reply."""
    match reply:
        case Reply(name=Replies.ASIDE):
            return wording.for_moves(frozenset(turn.moves or ()), schema) or wording.RESTARTED
        case Reply(name=Replies.NO_OTHER):
            return f"{wording.NO_OTHER} {wording.TRY_AGAIN}"
        case Reply(name=Replies.QUESTION, booking=booking) if booking:
            return wording.ask_to_agree(Question(action="book", booking=booking), catalogue.domain).text
        case Reply(name=Replies.DECLINED, booking=booking) if booking:
            return wording.NOT_BOOKED
        case Reply(name=Replies.BOOKED | Replies.NOBOOK, booking=booking, outcome=outcome) if booking and outcome:
            return wording.outcome_of(booking, outcome, catalogue.domain).text
    return None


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
        case Replies.NO_MATCH:
            return (Act(domain, "nooffer"),), texts[reply.name]
        case Replies.BOOK:
            return (Act(domain, "book"),), texts[reply.name]
    recommend, text = Act(domain, "recommend", (key,)), texts[reply.name].format(row=f"[{key}]")
    if reply.invites:
        return (recommend, Act(domain, "offerbook")), f"{text} {texts['offerbook']}"
    return (recommend,), text


def _request(slot: str, catalogue: Catalogue) -> str:
    attribute = catalogue.attributes[slot]
    if attribute.slot.type == SlotType.BOOLEAN:
        name = "request_boolean"
    else:
        name = "request_booking" if slot in catalogue.domain.book else "request"
    return phrasebook().clerk[name].format(label=attribute.label)


def _answer(slot: str, reply: Reply, catalogue: Catalogue) -> str:
    attribute, cell = catalogue.attributes[slot], (reply.row or {}).get(slot)
    if cell is None:
        unknown = wording.answer(catalogue.domain, slot, None)
        return f"{wording.offer(catalogue.domain)} {unknown}" if reply.names_row else unknown
    name = f"inform_{cell}_{attribute.verb}" if attribute.slot.type == SlotType.BOOLEAN else "inform"
    row = f"[{catalogue.domain.key}]" if reply.names_row else ""
    fields = {"label": attribute.label, "value": f"[{slot}]", "it": row or "it", "of": row and f" of {row}"}
    return phrasebook().clerk[name].format_map(fields)
