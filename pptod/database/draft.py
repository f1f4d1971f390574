"""Drafts a `domain.yaml` for a table."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from pptod.database.cells import Sheet
from pptod.database.columns import Column, guess_columns, is_capacity, is_cost, is_detail, label_of
from pptod.database.english import root
from pptod.database.values import NUMERIC, magnitude, parse
from pptod.dialogue import COUNT, REFERENCE, fold
from pptod.errors import InputError
from pptod.schema import SlotType

_SHOWN = 3  # values of a column, in its comment
_BOOKING_SLOTS = {
    "people": "{description: number of people, type: integer, min: 1, max: 10}",
    "date": "{description: date of the booking, type: date}",
    "time": '{description: time of the booking, type: time, min: "09:00", max: "18:00"}',
}


@dataclass(frozen=True)
class Draft:
    name: str  # of the domain
    description: str
    key: str
    columns: dict[str, Column]  # by their slots' names

    def named(self, role: str) -> list[str]:
        return [name for name, column in self.columns.items() if column.role == role and name != self.key]


def draft_domain(sheet: Sheet, title: str) -> Draft:
    headers = [header for header in sheet.headers or () if fold(header)]
    if not sheet.records or not headers:
        raise InputError(f"{sheet.source}: has no rows. Give it column names and a few rows to draft from.")
    for header in headers:
        if re.fullmatch(r"(?!\d{4}$)[\d\W]+", header) and any(
            parse(kind, header) for kind in (*NUMERIC, SlotType.TIME)
        ):
            raise InputError(f"{sheet.source}: {header!r} is not a column's name. Add a first line of column names.")
    columns: dict[str, Column] = {}
    for column in (column for header in headers for column in guess_columns(sheet, header)):
        columns[_free_name(column.label.replace(" ", "_"), columns, "item")] = column
    description = re.sub(r"^(?:\d+ )+|(?: \d+)+$", "", label_of(title))
    name = _singular(description).replace(" ", "_") if description not in ("", "none") else "item"
    key = max(columns, key=lambda each: _fitness_as_key(columns[each], name, len(sheet.records)))
    return Draft(name, description or "items", key, columns)


def as_yaml(draft: Draft, table: str, database: str | None) -> str:
    lines = ["# Drafted by `pptod init`. The model reads the descriptions, so word them as your customers would."]
    lines += [f"database: {_scalar(database)}"] if database else []
    lines += ["domains:", f"  {draft.name}:", *(f"    {line}" for line in _domain(draft, table))]
    return "\n".join(lines) + "\n"


def _domain(draft: Draft, table: str) -> Iterator[str]:
    key = draft.columns[draft.key]
    yield f"description: {_scalar(draft.description)}"
    yield f"table: {_scalar(table)}"
    yield f"key: {draft.key}  # names a row: {_examples(key)}"
    # A key is read from the column of its own name, unless a slot says otherwise.
    renamed = [draft.key] if fold(key.header) != fold(draft.key) else []
    yield from _section(
        "search", "what a customer may search by, and ask about", renamed + draft.named("search"), draft
    )
    yield from _section("inform", "what a customer may only ask about", draft.named("inform"), draft)
    for name in draft.named("unused"):
        yield f"# Left out, as empty, an id or private: {draft.columns[name].header!r}"
    yield "book:  # what a booking needs besides the row; remove the section for no bookings"
    yield f"  {_free_name('customer', draft.columns, 'booking')}: name for the booking"
    types = {column.slot.type.value for column in draft.columns.values() if column.role == "search"}
    for name, slot in _BOOKING_SLOTS.items():
        if name not in types:
            yield f"  # {_free_name(name, draft.columns, 'booking')}: {slot}"
    numbers = {name: draft.columns[name] for name in draft.named("search") + draft.named("inform")}
    numbers = {name: column for name, column in numbers.items() if column.slot.type in NUMERIC}
    if ordered := next((name for name, column in numbers.items() if is_cost(column.label)), None):
        yield f"# order_by: {ordered}  # offers the cheapest first; -{ordered} the dearest"
    if places := next((name for name, column in numbers.items() if is_capacity(column.label)), None):
        yield f"# capacity: {places}  # refuses a booking once the row is full"


def _section(section: str, meaning: str, names: Sequence[str], draft: Draft) -> Iterator[str]:
    if names:
        yield f"{section}:  # {meaning}"
    for name in names:
        column = draft.columns[name]
        keys = column.slot.model_dump(mode="json", exclude_defaults=True)
        if fold(column.header) != fold(name):
            keys["column"] = " ".join(column.header.split())
        if column.note:
            yield f"  # {column.note}"
        pairs = ", ".join(f"{key}: {_scalar(value)}" for key, value in keys.items())
        yield f"  {name}: {f'{{{pairs}}}' if len(keys) > 1 else _scalar(keys['description'])}  # {_examples(column)}"


def _fitness_as_key(column: Column, domain: str, rows: int) -> tuple[bool | float, ...]:
    """The first of the columns that rank highest is the key."""
    words = column.label.split()
    is_text = column.slot.type is SlotType.TEXT and column.role != "unused"
    is_short = all(len(value) <= 80 and "@" not in value and "://" not in value for value in column.values)
    is_named = root(column.label) == root(domain.replace("_", " ")) or words[-1] in ("name", "title")
    is_named = is_named and words[0] not in ("first", "given")
    share = len(column.values) / rows
    return (
        is_text and is_named and len(column.values) > column.filled / 2 and column.filled >= rows / 2,
        column.filled == rows,
        is_short and column.slot.type in (SlotType.TEXT, SlotType.INTEGER) and share > 0.5,
        is_text and share > 0.5,
        not is_detail(column.label),
        is_text and any(map(str.isalpha, "".join(column.values[:_SHOWN]))) and share > 0.8,
        share > 0.8 or share,
    )


def _free_name(name: str, taken: Collection[str], prefix: str) -> str:
    while fold(name) in (COUNT, REFERENCE, *map(fold, taken)):
        name = f"{prefix}_{name}"
    return name


def _singular(words: str) -> str:
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<![sui])s$", "", re.sub(r"(?<!ov)ies$", "y", words)) or words


def _examples(column: Column) -> str:
    values = column.values
    if len(values) > _SHOWN and column.slot.type not in (SlotType.TEXT, SlotType.BOOLEAN):
        ends = sorted(values, key=lambda value: magnitude(column.slot.type, value))
        return f"{ends[0]} to {ends[-1]}"
    shown = ", ".join(value if len(value) <= 24 else f"{value[:21]}..." for value in values[:_SHOWN])
    return "".join(filter(str.isprintable, shown)) + (", ..." if len(values) > _SHOWN else "")


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\w[\w ./-]*(?<! )", text) else json.dumps(text, ensure_ascii=False)
