"""Turns a table's cells, however they are written, into rows in the state's spelling."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from pptod.database.amounts import one_of_each_unit, spell_number, written_number
from pptod.database.dates import written_date
from pptod.database.values import NUMERIC, listed_value, parse
from pptod.dialogue import Row, fold
from pptod.errors import InputError
from pptod.schema import Domain, Slot, SlotType

Cell = str | Decimal
"""Text, or a number that its source had typed already."""

UNKNOWN = frozenset({*"-–—?", "--", "n/a", "#n/a", "na", "nan", "null", "poa", "tba", "tbc", "tbd", "unknown"})
"""What people write for an empty cell. A column of text may mean it."""

FREE = "free"  # among numbers, 0

MOMENT = re.compile(r"(?P<date>.*\d),?[ T](?P<time>\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)")
"""A date with a time of day. Two slots may read it, each its part."""

EXAMPLES = {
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
    key_header: str | None = None  # where rows have no number that their owner could look up

    def place(self, index: int) -> str:
        if self.key_header:
            return f"{self.source}, row {str(self.records[index][self.key_header])!r}"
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
        used = headers_of(sheet.records)
        unused = {slot.column or name for name, slot in domain.columns.items() if not headers_for(name, slot, used)}
        headers = [*used, *unused]
    rows: list[Row] = [{} for _ in sheet.records]
    for name, header in find_columns(domain, headers, sheet.source).items():
        slot = domain.columns[name]
        cells = [clean(slot, record.get(header)) for record in sheet.records]
        spellings = spell_column(slot, cells, continental=sheet.continental)
        if slot.type in NUMERIC and len(units := one_of_each_unit(map(str, spellings))) > 1:
            raise InputError(
                f"{sheet.place(cells.index(units[1]))}: {units[1]!r} in the column {header!r} has another unit "
                f"than {units[0]!r}. Write the whole column in one unit."
            )
        for index, (row, cell) in enumerate(zip(rows, cells, strict=True)):
            if cell in spellings:
                row[name] = spellings[cell]
            elif cell != "":
                raise _unreadable(sheet.place(index), header, slot, cell)
            elif name == domain.key:
                raise InputError(f"{sheet.place(index)}: the key {header!r} is empty. Name the row or remove it.")
    return rows


def headers_of(records: Iterable[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(header for record in records for header in record))


def has_reading(kind: SlotType, text: str) -> bool:
    """Whether a cell is of this type by any convention, though its column may not show which."""
    return bool(written_date(text, (True,)) if kind is SlotType.DATE else parse(kind, text))


def _unreadable(place: str, header: str, slot: Slot, cell: Cell) -> InputError:
    problem = "can be read in two ways" if has_reading(slot.type, str(cell)) else f"is not of type {slot.type}"
    return InputError(
        f"{place}: {str(cell)!r} in the column {header!r} {problem}. "
        f"Write {EXAMPLES[slot.type]}, or leave the cell empty."
    )


def clean(slot: Slot, content: Any) -> Cell:
    """A cell of any Python type as a `Cell`; "" if it is empty."""
    match content:
        case str():
            text = " ".join(unicodedata.normalize("NFC", content).split())
            if slot.type in (SlotType.DATE, SlotType.TIME) and (moment := MOMENT.fullmatch(text)):
                return moment[slot.type.value]
            if slot.type in NUMERIC and text.lower() == FREE:
                return Decimal()
            return "" if slot.type is not SlotType.TEXT and text.lower() in UNKNOWN else text
        case None:
            return ""
        case bool():
            return "yes" if content else "no"
        case int() | float() | Decimal():
            number = Decimal(str(content))
            if not number.is_finite():
                return "" if number.is_nan() else str(content)
            return number if slot.type in NUMERIC else spell_number(number)
        case timedelta() if slot.type is SlotType.TIME:
            return "{:02}:{:02}".format(*divmod(content // timedelta(minutes=1), 60))
        case datetime() | time() if slot.type is SlotType.TIME or isinstance(content, time):
            return f"{content:%H:%M}"
        case datetime() if slot.type is SlotType.DATE or content.time() == time():
            return content.date().isoformat()
        case datetime():
            return f"{content:%Y-%m-%d %H:%M}"
        case list() | tuple():
            return ", ".join(str(clean(slot, part)) for part in content)
        case dict():
            return ", ".join(f"{label}: {clean(slot, part)}" for label, part in content.items())
    return str(content)


def spell_column(slot: Slot, cells: Iterable[Cell], *, continental: bool = False) -> dict[Cell, str]:
    """The state's spelling of each cell that has one. What one cell leaves open, the others may settle."""
    distinct = dict.fromkeys(cells)
    texts = [cell for cell in distinct if cell and isinstance(cell, str)]
    if slot.type is SlotType.TEXT:
        return {text: (listed_value(slot, text) if slot.values else None) or text for text in texts}
    meant = {text: listed_value(slot, text) or text for text in texts}
    read: Callable[[str], str | None] = partial(parse, slot.type)
    if slot.type in NUMERIC:
        read = _number_reader(meant.values(), slot, continental)
    elif slot.type is SlotType.DATE:
        read = _date_reader(meant.values())
    spellings: dict[Cell, str | None] = {text: read(meant[text]) for text in texts}
    spellings |= {cell: spell_number(cell) for cell in distinct if isinstance(cell, Decimal)}
    return {cell: spelling for cell, spelling in spellings.items() if spelling and _suits(slot, spelling)}


def _suits(slot: Slot, spelling: str) -> bool:
    return slot.type is not SlotType.INTEGER or "." not in spelling


def _number_reader(texts: Iterable[str], slot: Slot, continental: bool) -> Callable[[str], str | None]:
    """Reads 1,200 and 1.200 by the decimal mark of the column's other cells."""
    readings = {
        text: {mark: number for mark in _marks(text) if (number := written_number(text, mark)) and _suits(slot, number)}
        for text in texts
    }
    shown = {mark for found in readings.values() if len(found) == 1 for mark in found}

    def read(text: str) -> str | None:
        found = readings[text]
        if len(set(found.values())) <= 1:
            return next(iter(found.values()), None)
        if len(shown) == 1:
            return found[next(iter(shown))]
        return None if shown or continental or "," in text else found["."]

    return read


def _marks(text: str) -> str:
    """Nobody means one dollar twenty by $1,200."""
    return "." if re.fullmatch(r"[$£] ?\d{1,3},\d{3}\D*", text) else ".,"


def _date_reader(texts: Iterable[str]) -> Callable[[str], str | None]:
    """Reads 01/02/2025 in the order of the column's other cells."""
    pairs = [found for text in texts if (found := re.match(r"(\d\d?)[/-](\d\d?)[/-]", text))]
    shown = tuple(first for first in (True, False) if any(int(pair[1 if first else 2]) > 12 for pair in pairs))
    return partial(written_date, day_first=shown or (True, False))
