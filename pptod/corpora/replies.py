"""Derives what a log seldom labels: the active domain, and the replies' templates."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pptod.corpora.corpus import Skip
from pptod.corpora.delexicalise import Span, find_values, learnable, replace_spans
from pptod.database import Database, typed_value
from pptod.dialogue import COUNT, DONTCARE, REFERENCE, Dialogue, Row, State, Turn, difference, words
from pptod.schema import Domain, Schema, SlotType

STRAY_FIGURE = Skip("a reply, for a figure that is in neither the table nor the state")
# The model would learn to give one when nothing was booked.
BOOKING_REFERENCE = Skip("a reply, for a booking's reference")

_GREETING_WORDS = 3
_FIGURE = re.compile(
    r"(?<![\w.,:])(?:\d+(?:[.,:/-]\d+)*(?: ?[ap]\.?m\b)?"
    r"|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)(?!\w)",
    re.IGNORECASE,
)
_FOUND = re.compile(r"\b(?:there are|have|found|see)(?: only| just)? $", re.IGNORECASE)
_REFERENCE = re.compile(r"\b(?i:ref(?:erence)?|confirmation)\b[^.?!]{0,20}?\b((?=[A-Z-]*\d)[A-Z\d][A-Z\d-]{3,})\b")


def with_derived_labels(
    dialogue: Dialogue, schema: Schema, database: Database | None = None
) -> Iterator[Dialogue | Skip]:
    """The dialogue, after a `Skip` for each reply that trains no NLG. A turn's `template` comes in as its reply.

    The active domain is the last one whose state changed or, in a turn without a state, whose row the reply names.
    Before that, a message longer than a greeting ("I need somewhere to stay") has the first domain that gets a value.
    """
    state: State = {}
    active = ""
    rows: dict[str, Row] = {}  # of each domain, the last that a reply named
    first = next((name for turn in dialogue.turns for name in turn.state or ()), "")
    turns = []
    for turn in dialogue.turns:
        named = _named_rows(turn, database) if database else {}
        rows |= named
        if turn.state is not None:
            active = _changed(state if turn.previous is None else turn.previous, turn.state) or active
            active = active or next(reversed(turn.state), first if len(turn.user.split()) > _GREETING_WORDS else "")
            state = turn.state
        if named and active not in named and (turn.state is None or not active):
            active = next(iter(named))
        active = turn.domain or active
        template = turn.template and _template(turn.template, active, state, rows, schema, database)
        if template and database and (f"[{REFERENCE}]" in template or not learnable(template)):
            yield BOOKING_REFERENCE if f"[{REFERENCE}]" in template else STRAY_FIGURE
            template = None
        turns.append(replace(turn, domain=active if turn.state is not None or named else None, template=template))
    yield replace(dialogue, turns=tuple(turns))


def _changed(before: State, after: State) -> str:
    """The last domain that gained a value, or else that lost one and kept others."""
    changes = {name: values for name, values in difference(before, after).items() if name in after}
    return next(reversed([name for name, values in changes.items() if any(values.values())] or list(changes)), "")


def _named_rows(turn: Turn, database: Database) -> dict[str, Row]:
    text = f"{turn.user} {turn.reply or ''}"
    return {
        name: row
        for name, domain in database.schema.domains.items()
        for slot, value in database.mentions(name, text)
        if slot == domain.key
        for row in database.lookup(name, {slot: value}, limit=1).rows
    }


def _template(
    reply: str, active: str, state: State, rows: Mapping[str, Row], schema: Schema, database: Database | None
) -> str:
    domain = schema.domains.get(active, Domain())
    known = [*state.get(active, {}).items(), *rows.get(active, {}).items()]
    # The "yes" or "no" of a boolean is an ordinary word of a reply, not a fact to fill in.
    texts = [(slot, value) for slot, value in known if value != DONTCARE and domain.slots[slot].type == SlotType.TEXT]
    if database is None:
        return replace_spans(reply, find_values(reply, texts))
    texts += [
        mention for name in ([active] if active else schema.domains) for mention in database.mentions(name, reply)
    ]
    references = [(*found.span(1), REFERENCE) for found in _REFERENCE.finditer(reply)]
    return replace_spans(reply, [*references, *find_values(reply, texts), *_figures(reply, domain, known)])


def _figures(reply: str, domain: Domain, known: list[tuple[str, str]]) -> Iterator[Span]:
    """The numbers, times and dates of the state and the row, however the reply writes them."""
    typed = [(name, value) for name, value in known if domain.slots[name].type not in (SlotType.TEXT, SlotType.BOOLEAN)]
    for found in _FIGURE.finditer(reply):
        before, after = reply[: found.start()], reply[found.end() :].lower().lstrip()
        fitting = [name for name, value in typed if typed_value(domain.slots[name], found[0]) == value]
        by_unit = [name for name in fitting if after.startswith(domain.slots[name].unit.lower() or words(name))]
        is_count = _FOUND.search(before[-20:]) and found[0].isalnum()
        if slots := by_unit or ([COUNT] if is_count else fitting):
            yield found.start(), found.end(), slots[0]
