"""Draws what a simulated user wants, and the other values that one may say on the way."""

import math
from datetime import date, timedelta
from random import Random

from pptod.database import in_bounds, typed_value
from pptod.dialogue import Goal, Row
from pptod.schema import Slot, SlotType
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.phrasebook import phrasebook

_BY_NAME = 0.2
_BOOKS = 0.65
_FIRST_DATE = date(2025, 1, 1)  # of a timeless catalogue
_TRIES = 50


def draw_goal(catalogue: Catalogue, rng: Random) -> Goal:
    """A goal that some row of the table meets, if there are rows."""
    row = rng.choice(catalogue.rows) if catalogue.rows else {}
    if catalogue.key and row and (not catalogue.search or rng.random() < _BY_NAME):
        told = [slot for slot in catalogue.categories if slot in row and rng.random() < 0.25]
        constraints = {slot: row[slot] for slot in (catalogue.key, *told[:1])}
    else:
        # Schemas tend to list first what people care about most.
        usable = [slot for slot in catalogue.search if slot in row or not row]
        ranked = sorted(usable, key=lambda slot: rng.random() * (2 + usable.index(slot)))
        constraints = {
            slot: _constraint(catalogue, slot, row, rng) for slot in ranked[: rng.choice((1, 2, 2, 3, 3, 4, 5))]
        }

    unknown = [slot for slot in catalogue.askable if slot not in constraints]
    weights = [_interest(catalogue, slot) for slot in unknown]
    requests = rng.choices(unknown, weights, k=rng.choice((0, 1, 1, 2, 2))) if unknown else []

    book = catalogue.domain.book if not catalogue.has_table or rng.random() < _BOOKS else {}
    booking: dict[str, str] = {}
    for name, slot in book.items():
        if slot.unless not in booking:
            booking[name] = draw_value(catalogue, name, rng)
    return Goal(constraints, tuple(dict.fromkeys(requests)), booking)


def draw_value(catalogue: Catalogue, name: str, rng: Random) -> str:
    """Any value of a slot, in the state's spelling."""
    slot = catalogue.domain.slots[name]
    values = (_draw(catalogue, name, rng) for _ in range(_TRIES))
    bound = typed_value(slot, slot.min or slot.max or "") or ""
    return next((value for value in values if in_bounds(slot, value)), bound)


def _draw(catalogue: Catalogue, name: str, rng: Random) -> str:
    attribute = catalogue.attributes[name]
    if attribute.vocabulary:
        return rng.choice(attribute.vocabulary)
    if catalogue.rows and name in (row := rng.choice(catalogue.rows)):
        return _constraint(catalogue, name, row, rng)
    match attribute.slot.type:
        case SlotType.BOOLEAN:
            return rng.choice(("yes", "no"))
        case SlotType.INTEGER | SlotType.NUMBER:
            return _draw_number(attribute.slot, rng)
        case SlotType.TIME:
            return f"{rng.randint(6, 22):02}:{rng.choice((0, 0, 0, 15, 30, 30, 45)):02}"
        case SlotType.DATE:
            today = catalogue.today or _FIRST_DATE + timedelta(rng.randrange(3650))
            return (today + timedelta(rng.randint(1, rng.choice((7, 14, 60))))).isoformat()
    return _invent(next(kind.invent for kind in attribute.kinds if kind.invent), rng)


def _draw_number(slot: Slot, rng: Random) -> str:
    least, most = (float(typed_value(slot, bound) or 0) if bound else None for bound in (slot.min, slot.max))
    least = 1 if least is None else least
    span = rng.choice((4, 8, 8, 12)) if slot.type == SlotType.INTEGER else 99
    if most is not None and rng.random() < 0.5:
        span = max(1, int(most - least) + 1)
    half = rng.choice((0, 0, 0.5)) if slot.type == SlotType.NUMBER else 0
    return f"{least + rng.randrange(span) + half:.12g}"


def draw_unknown(catalogue: Catalogue, name: str, rng: Random) -> str:
    """A value of the key or of a category that no row has."""
    attribute = catalogue.attributes[name]
    synonyms = (synonym for group in attribute.slot.synonyms.values() for synonym in group)
    fitting = next((kind.invent for kind in attribute.kinds if kind.cues and kind.invent), ("<category>",))
    value = _invent(("<title>", "<title>", "<person>", "<word>") if name == catalogue.key else fitting, rng)
    is_known = value.casefold() in map(str.casefold, (*attribute.vocabulary, *synonyms))
    return f"{_invent(('<word>',), rng)} {value}" if is_known else value


def _invent(phrases: tuple[str, ...], rng: Random) -> str:
    value = " ".join(phrasebook().expand(rng.choice(phrases), rng).split())
    return value.lower() if rng.random() < 0.2 else value


def _interest(catalogue: Catalogue, slot: str) -> int:
    """How often a slot is asked about. A yes-or-no slot has two answers to teach."""
    if catalogue.domain.slots[slot].type == SlotType.BOOLEAN:
        return 8
    return 1 if slot in catalogue.categories else 3


def _constraint(catalogue: Catalogue, name: str, row: Row, rng: Random) -> str:
    if name not in row:
        return draw_value(catalogue, name, rng)
    slot = catalogue.domain.slots[name]
    return row[name] if slot.match == "equal" or slot.values else _round_bound(slot, row[name], rng)


def _round_bound(slot: Slot, cell: str, rng: Random) -> str:
    """A bound that `cell` meets, as round as the ones that people give."""
    outwards = math.ceil if slot.match == "at_most" else math.floor
    if slot.type == SlotType.TIME:
        hours, minutes = map(int, cell.split(":"))
        step = rng.choice((15, 30, 60))
        hours, minutes = divmod(outwards((hours * 60 + minutes) / step) * step, 60)
        return f"{hours:02}:{minutes:02}" if hours < 24 else cell
    if slot.type == SlotType.DATE:
        return cell
    step = rng.choice((1, 5, 10)) if abs(float(cell)) >= 10 else 1
    return str(outwards(float(cell) / step) * step)
