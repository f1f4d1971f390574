"""Words the free clerk's replies. They mention values that the user has not chosen, as people's replies do."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random

from pptod.dialogue import DONTCARE, Turn
from pptod.simulation.acts import OFFERS, Replies, Reply, Says, UserAct
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.phrasebook import phrasebook
from pptod.simulation.user_wording import Draft

Sentences = Iterator[tuple[str, UserAct]]
"""Each is the name of its phrases under `free_clerk`, and what their fields speak of."""


def can_retell(reply: Reply) -> bool:
    return reply.name not in (Replies.ASIDE, Replies.NO_OTHER, Replies.DECLINED, Replies.AFTERWARDS)


def with_retold_reply(turn: Turn, reply: Reply, catalogue: Catalogue, rng: Random) -> tuple[Turn, dict[str, str]]:
    """`turn` with a reply that is no target, and that reply's words for the values that it proposes."""
    draft, outcome, key = Draft(catalogue, True, rng), reply.outcome, catalogue.domain.key
    state = {slot: value for slot, value in (turn.state or {}).get(catalogue.name, {}).items() if value != DONTCARE}
    fields = {"count": str(reply.matches or ""), "reference": (outcome and outcome.reference) or ""}
    sentences = list(_sentences(reply, state, catalogue, rng))
    text = " ".join(draft.sentence(phrasebook().free_clerk[name], about, **fields) for name, about in sentences)
    turn = replace(
        turn,
        reply=draft.finish(text),
        booking=outcome.status if outcome else None,
        matches=reply.matches,
        entity=reply.row,
        offer=reply.row[key] if reply.row and key and reply.name in OFFERS else None,
    )
    return turn, draft.said(reply.proposal)


def _about(values: Mapping[str, str]) -> UserAct:
    return UserAct(Says.INFORM, values)


def _sentences(reply: Reply, state: dict[str, str], catalogue: Catalogue, rng: Random) -> Sentences:
    domain, row = catalogue.domain, reply.row or {}
    wishes = _about({slot: value for slot, value in state.items() if slot in catalogue.search})
    name = {domain.key: row[domain.key]} if row and domain.key else {}
    booking = _about(
        {**name, **{slot: value for slot, value in state.items() if slot in domain.book}, **reply.proposal}
    )
    if (reply.matches or 0) > 1 and reply.name in (Replies.FIRST_MATCH, Replies.REQUEST) and rng.random() < 0.6:
        yield "counted", wishes
    match reply.name:
        case Replies.REQUEST if not reply.proposal:
            vocabulary = catalogue.attributes[reply.slots[0]].vocabulary
            lists_options = len(reply.slots) == 1 and len(vocabulary) > 1 and rng.random() < 0.4
            options = rng.sample(vocabulary, min(len(vocabulary), rng.randint(2, 3))) if lists_options else ()
            yield "request", UserAct(Says.ASK, slots=reply.slots, mentions=tuple(options))
        case offer if offer in OFFERS:
            told = [slot for slot in catalogue.askable if slot in row]
            yield (
                "offer",
                _about(name | {slot: row[slot] for slot in rng.sample(told, min(len(told), rng.randint(0, 3)))}),
            )
        case Replies.INFORM:
            known = {slot: row[slot] for slot in reply.slots if slot in row}
            yield "inform" if known else "unknown", _about(known)
        case Replies.NO_MATCH:
            yield "no_match", wishes
        case Replies.QUESTION | Replies.NOBOOK:
            yield reply.name, booking
        case Replies.BOOK | Replies.BOOKED:
            yield "booked", booking
        case Replies.GREET | Replies.WELCOME | Replies.BYE | Replies.REQMORE if not reply.invites:
            yield reply.name, wishes
    if reply.proposal and reply.name != Replies.QUESTION:
        yield "propose", _about(reply.proposal)
    elif reply.invites:
        yield "invite", wishes
    elif reply.name in (Replies.NO_MATCH, Replies.NOBOOK) and rng.random() < 0.6:
        yield "retry", wishes
    elif reply.name in (Replies.INFORM, Replies.BOOK, Replies.BOOKED) and rng.random() < 0.4:
        yield "reqmore", wishes
