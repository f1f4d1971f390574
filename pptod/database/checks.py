"""Checks what a schema says of its slots against their types and its tables."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pptod.database.cells import EXAMPLES
from pptod.database.table import ordering
from pptod.database.values import NUMERIC, magnitude, parse
from pptod.errors import InputError
from pptod.schema import Domain, Schema, Slot, SlotType


def check(schema: Schema) -> None:
    for name, domain in schema.domains.items():
        for place, problem in _domain_problems(domain):
            raise InputError(f"domain.yaml, at domains.{name}.{place}: {problem}.")


def _domain_problems(domain: Domain) -> Iterator[tuple[str, str]]:
    if domain.timezone:
        try:
            ZoneInfo(domain.timezone)
        except ZoneInfoNotFoundError, ValueError, OSError:
            yield "timezone", f"{domain.timezone!r} is not a time zone. Write one such as Europe/Paris or UTC"
    if domain.order_by and not ordering(domain):
        known = ", ".join(domain.columns) or "none"
        yield "order_by", f"{domain.order_by!r} is not among the columns ({known}). Use one, or add it under `inform`"
    sections = {"search": domain.search, "inform": domain.inform, "book": domain.book, "returns": domain.returns}
    for section, slots in sections.items():
        for name, slot in slots.items():
            for key, problem in _slot_problems(slot):
                yield f"{section}.{name}.{key}", problem


def _slot_problems(slot: Slot) -> Iterator[tuple[str, str]]:
    bounds = [(key, text) for key, text in (("min", slot.min), ("max", slot.max)) if text is not None]
    if bounds and slot.type in (SlotType.TEXT, SlotType.BOOLEAN):
        yield bounds[0][0], "a bound needs a `type` of integer, number, time or date. Give one, or remove the bound"
    if slot.unit and slot.type not in (*NUMERIC, SlotType.TEXT):
        yield "unit", f"a {slot.type} has no unit. Remove it"
    if slot.type is SlotType.TEXT:
        return
    for key, text in (*bounds, *(("values", value) for value in slot.values)):
        if parse(slot.type, text) is None:
            yield key, f"{text!r} is not of type {slot.type}. Write {EXAMPLES[slot.type]}"
    if len(bounds) == 2 and slot.type is not SlotType.TIME:
        low, high = (magnitude(slot.type, str(parse(slot.type, text))) for _, text in bounds)
        if low > high:
            yield "min", f"{slot.min} is above the `max` of {slot.max}. Swap them"
