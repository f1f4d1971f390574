"""Derives a model's inputs from a state and a database. Training calls the same functions on gold labels."""

from collections.abc import Collection, Mapping

from pptod.booking import missing_slots
from pptod.database import Database
from pptod.dialogue import DONTCARE, BookingStatus, Move, Row, State
from pptod.prompting import Amount, Facts
from pptod.schema import Domain, SlotType

UNKNOWN = "unknown"


def constraints(domain: Domain, values: Mapping[str, str]) -> dict[str, str]:
    """The values that narrow a search."""
    return {slot: v for slot, v in values.items() if slot in domain.columns and v != DONTCARE}


def rows_named(database: Database, name: str, text: str) -> list[str]:
    """The rows of a domain that `text` names, in order, if a state can hold such names."""
    domain = database.schema.domains.get(name)
    if not domain or domain.key not in domain.tracked or not database.has_table(name):
        return []
    return [value for slot, value in database.mentions(name, text) if slot == domain.key]


def last_named(database: Database, name: str, reply: str) -> str | None:
    return next(reversed(rows_named(database, name, reply)), None)


def changes_search(domain: Domain, changed: Collection[str], moves: Collection[Move]) -> bool:
    return Move.ANOTHER in moves or any(slot in domain.search for slot in changed)


def asks_to_book(domain: Domain, changes: Mapping[str, str | None], moves: Collection[Move]) -> bool:
    """Giving a booking's values asks for one, except in passing: "a class for two on Friday" only searches."""
    in_passing = domain.confirm and any(slot in domain.search for slot in changes)
    gives_values = any(changes.get(slot) for slot in domain.book) and not in_passing
    return bool(domain.book) and (Move.BOOK in moves or gives_values)


def after_booking(state: State, name: str, domain: Domain) -> State:
    """The state that the turn after a confirmed booking starts from."""
    if domain.keep_booked:
        return state
    kept = {slot: v for slot, v in state.get(name, {}).items() if slot not in domain.book and slot != domain.key}
    return {each: values for each, values in {**state, name: kept}.items() if values}


def gather_facts(
    name: str,
    domain: Domain,
    values: Mapping[str, str],
    *,
    matches: int | None,
    row: Row | None,
    named: bool,
    asked: Collection[str],
    wanted: bool,
    booking: BookingStatus | None,
) -> Facts:
    amount = None
    if matches is not None and constraints(domain, values):
        amount = Amount(sum(matches > most for most in (0, *domain.count_buckets)))
    return Facts(
        domain=name,
        amount=amount,
        named=named,
        answers={slot: _answer(domain, slot, row) for slot in asked},
        missing=missing_slots(domain, values) if wanted and not booking else (),
        booking=booking,
    )


def _answer(domain: Domain, slot: str, row: Row | None) -> str:
    if row is None or slot not in domain.columns:
        return ""
    if slot not in row:
        return UNKNOWN
    return row[slot] if domain.columns[slot].type == SlotType.BOOLEAN else ""
