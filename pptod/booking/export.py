"""Bookings as a table that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from pptod.booking.ledger import Entry
from pptod.errors import InputError
from pptod.files import staged

_FIXED = ("reference", "status", "domain", "row", "changed_to", "created", "updated", "id")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML cannot hold them


def as_table(entries: Sequence[Entry]) -> list[list[str]]:
    """A header, then a line for each booking: what it is, its values, and its row's cells as they were."""
    records = [
        {
            **{f"values.{name}" if name in _FIXED else name: value for name, value in (e.slots | e.results).items()},
            **{f"row.{name}": cell for name, cell in (e.cells or {}).items()},
        }
        for e in entries
    ]
    names = list(dict.fromkeys(name for record in records for name in record))
    lines = [
        [
            *(e.told_reference, e.status.value, e.domain, e.row_name),
            *(record.get(name, "") for name in names),
            *(e.replaced_by or "", e.created, e.updated, e.id),
        ]
        for e, record in zip(entries, records, strict=True)
    ]
    return [[*_FIXED[:4], *names, *_FIXED[4:]], *lines]


def write_csv(table: list[list[str]], file: TextIO) -> None:
    """A cell that a spreadsheet would run as a formula gets an apostrophe."""
    rows = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in line] for line in table)
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)


def export(table: list[list[str]], path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: end the name with .csv or .xlsx.")
    try:
        with staged(path) as staging:
            if path.suffix.lower() == ".xlsx":
                _write_xlsx(table, staging)
            else:
                with staging.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark
                    write_csv(table, file)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Choose another place.") from error


def _write_xlsx(table: list[list[str]], path: Path) -> None:
    """Every cell is text, so none is a formula and 007 stays 007."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("bookings")
    for line in table:
        cells = [WriteOnlyCell(sheet, _CONTROL.sub(" ", text)) for text in line]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    book.save(path)
