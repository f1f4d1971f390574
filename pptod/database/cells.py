"""Turns a table's cells, however they are written, into rows in the state's spelling."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from pptod.database.values import LONGEST, NUMERIC, listed_value, parse, parse_date, parse_number, plain
from pptod.dialogue import Row, fold
from pptod.errors import InputError
from pptod.schema import Domain, Slot, SlotType

_EXAMPLES = {
    SlotType.INTEGER: "a whole number, such as 1200",
    SlotType.NUMBER: "a number, such as 1200 or 12.5",
    SlotType.TIME: "a time, such as 19:30",
    SlotType.DATE: "a date, such as 2025-01-31",
    SlotType.BOOLEAN: "yes or no",
}


@dataclass(frozen=True)
class Sheet:
    """A table as its source holds it."""

    source: str
    records: Sequence[Mapping[str, Any]]
    lines: Sequence[int] | None = None  # of the records, where the source has lines
    headers: Sequence[str] | None = None  # where the source declares its columns
    continental: bool = False  # saved where a comma is the usual decimal mark

    def place(self, index: int) -> str:
        return f"{self.source}, line {self.lines[index]}" if self.lines else f"{self.source}, row {index + 1}"


def headers_for(name: str, slot: Slot, headers: Iterable[str]) -> list[str]:
    """The headers that name a slot's column: exactly or, failing that, in another letter case or spacing."""
    wanted = slot.column or name
    alike = [header for header in headers if fold(header) == fold(wanted)]
    return [header for header in alike if header == wanted] or alike


def find_columns(domain: Domain, headers: Sequence[str], source: str) -> dict[str, str]:
    """The header of each slot's column."""
    columns = {}
    for name, slot in domain.columns.items():
        found = headers_for(name, slot, headers)
        if not found:
            raise InputError(
                f"{source}: no column {slot.column or name!r} among {', '.join(map(repr, headers))}. "
                f"Add it, or give the slot {name!r} the right `column`."
            )
        if len(found) > 1:
            raise InputError(f"{source}: the columns {found[0]!r} and {found[1]!r} both fit {name!r}. Rename one.")
        columns[name] = found[0]
    return columns


def typed_rows(domain: Domain, sheet: Sheet) -> list[Row]:
    """The sheet's rows. Where it declares no columns, one that no record has is empty."""
    headers = sheet.headers
    if headers is None:
        headers = list(dict.fromkeys(header for record in sheet.records for header in record))
        headers += [
            slot.column or name for name, slot in domain.columns.items() if not headers_for(name, slot, headers)
        ]
    rows: list[Row] = [{} for _ in sheet.records]
    for name, header in find_columns(domain, headers, sheet.source).items():
        slot = domain.columns[name]
        cells = [record.get(header) for record in sheet.records]
        texts = [cell_text(slot, cell) for cell in cells]
        spellings = spell_column(slot, texts, continental=sheet.continental)
        for index, (row, text) in enumerate(zip(rows, texts, strict=True)):
            if text in spellings:
                row[name] = spellings[text]
            elif text:
                raise unreadable(sheet.place(index), header, slot, text)
            elif name == domain.key:
                raise InputError(f"{sheet.place(index)}: the key {header!r} is empty. Name the row or remove it.")
    return rows


def unreadable(place: str, header: str, slot: Slot, text: str) -> InputError:
    return InputError(
        f"{place}: {text!r} in the column {header!r} has no single reading as type {slot.type}. "
        f"Write {_EXAMPLES[slot.type]}, or leave the cell empty."
    )


def cell_text(slot: Slot, cell: Any) -> str:
    """A cell of any Python type as text; "" if it is empty."""
    match cell:
        case str():
            return cell.strip()
        case None:
            return ""
        case bool():
            return "yes" if cell else "no"
        case float() | Decimal():
            # An exponent marks the point as decimal, whatever the column's other cells use.
            number = Decimal(str(cell)).normalize()
            return "" if number.is_nan() else f"{number:f}e0" if slot.type in NUMERIC else f"{number:f}"
        case timedelta() if slot.type is SlotType.TIME:
            return "{:02}:{:02}".format(*divmod(cell // timedelta(minutes=1), 60))
        case datetime() | time() if slot.type is SlotType.TIME or isinstance(cell, time):
            return f"{cell:%H:%M}"
        case list() | tuple():
            return ", ".join(cell_text(slot, part) for part in cell)
        case dict():
            return ", ".join(f"{label}: {cell_text(slot, part)}" for label, part in cell.items())
    return str(cell)


def spell_column(slot: Slot, texts: Iterable[str], *, continental: bool = False) -> dict[str, str]:
    """The state's spelling of each cell that has one. What one cell leaves open, the others may settle."""
    distinct = [text for text in dict.fromkeys(texts) if text]
    if slot.type is SlotType.TEXT:
        return {text: (listed_value(slot, text) if slot.values else None) or text for text in distinct}
    distinct = [text for text in distinct if len(text) <= LONGEST]
    read: Callable[[str], str | None] = partial(parse, slot.type)
    if slot.type in NUMERIC:
        read = _number_reader(distinct, slot.type is SlotType.INTEGER, continental)
    elif slot.type is SlotType.DATE:
        read = _date_reader(distinct)
    spellings = {text: read((listed_value(slot, text) if slot.synonyms else None) or text) for text in distinct}
    return {text: spelling for text, spelling in spellings.items() if spelling}


def _number_reader(texts: list[str], whole: bool, continental: bool) -> Callable[[str], str | None]:
    """Reads 1,200 and 1.200 by the decimal mark of the column's other cells."""

    def readings(text: str) -> dict[str, str]:
        marks = "." if text.endswith("e0") else ".,"
        found = {mark: parse_number(text, mark) for mark in marks}
        return {mark: number for mark, number in found.items() if number and not (whole and "." in number)}

    known = {text: readings(text) for text in texts}
    marks = {mark for text, found in known.items() if len(found) == 1 and not text.endswith("e0") for mark in found}

    def read(text: str) -> str | None:
        found = known.get(text) or readings(text)
        if len(set(found.values())) <= 1:
            return next(iter(found.values()), None)
        if len(marks) == 1:
            return found[next(iter(marks))]
        return found["."] if not marks and not continental and "," not in text else None

    return read


def _date_reader(texts: list[str]) -> Callable[[str], str | None]:
    """Reads 01/02/2025 in the order of the column's other cells."""
    pairs = [found for text in texts if (found := re.match(r"(\d\d?)[/-](\d\d?)[/-]", plain(text)))]
    shown = tuple(first for first in (True, False) if any(int(pair[1 if first else 2]) > 12 for pair in pairs))
    return partial(parse_date, day_first=shown or (True, False))
