"""Reads CSV, TSV, JSON and xlsx files as people save them."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pptod.database.cells import Sheet, find_columns, headers_for, headers_of
from pptod.dialogue import fold
from pptod.errors import InputError
from pptod.files import read_bytes, read_json
from pptod.schema import Domain

Line = tuple[int, Sequence[Any]]

_ENCODINGS = ["utf-8", "cp1252"]  # of a file without a byte-order mark
_SEPARATORS = [",", ";", "\t", "|"]
_HEADER_WITHIN = 30  # lines that are not empty


def is_table_file(table: str) -> bool:
    return Path(table).suffix.lower() in _READERS


def read_sheet(path: Path, domain: Domain | None = None) -> Sheet:
    """Without a domain whose columns show them, the header and the separator are told by the shape of the lines."""
    if not is_table_file(path.name):
        raise InputError(f"{path}: a table is a file ending in {', '.join(_READERS)}, or a table of a `database`.")
    return _READERS[path.suffix.lower()](path, domain)


def _read_objects(path: Path, domain: Domain | None) -> Sheet:
    records = read_json(path)
    if isinstance(records, dict):  # an export's wrapper, such as {"count": 2, "items": [...]}
        lists = [part for part in records.values() if isinstance(part, list)]
        records = lists[0] if len(lists) == 1 else None
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise InputError(f"{path}: a JSON table is a list of objects, one for each row.")
    return Sheet(str(path), records, headers=headers_of(records) or None)


def _read_separated(path: Path, domain: Domain | None) -> Sheet:
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(read_bytes(path) or b"\n", user_encodings=_ENCODINGS)  # it logs a warning for b""
    text = decoded.unicode_markup or ""
    is_known = str(decoded.original_encoding).startswith(("utf", *_ENCODINGS))
    if not is_known or decoded.contains_replacement_characters or "\0" in text:
        raise InputError(f"{path}: not text in a known encoding. Save it as CSV in UTF-8.")
    separator = _separator(text, domain)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    lines: list[Line] = []
    start = 1
    try:
        for cells in reader:
            lines.append((start, cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {start}: not valid CSV ({error}). Check its quotation marks.") from error
    return _under_header(path, domain, lines, continental=separator == ";")


def _separator(text: str, domain: Domain | None) -> str:
    """Judged by the line that names most columns, since cells may be full of the other separators."""
    import clevercsv

    lines = list(islice(filter(fold, text.splitlines()), _HEADER_WITHIN))
    if domain:
        names = [fold(slot.column or name) for name, slot in domain.columns.items()]
        lines = [max(lines, key=lambda line: (sum(name in fold(line) for name in names), -len(line)), default="")]
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=_SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _read_workbook(path: Path, domain: Domain | None) -> Sheet:
    from pptod.database.workbooks import read_pages

    def fitness(lines: Sequence[Sequence[Any]]) -> int:
        """Of the sheets that have the domain's columns, or that hold a table at all, the first is read."""
        if domain is None:
            return sum(sum(cell is not None for cell in cells) > 1 for cells in lines) > 1
        filled = (texts for cells in lines if any(texts := [_text(cell) for cell in cells]))
        return max((_columns_named(texts, domain) for texts in islice(filled, _HEADER_WITHIN)), default=0)

    return _under_header(path, domain, enumerate(max(read_pages(path), key=fitness, default=[]), start=1))


def _under_header(path: Path, domain: Domain | None, lines: Iterable[Line], *, continental: bool = False) -> Sheet:
    filled = [(number, cells) for number, cells in lines if any(map(_text, cells))]
    if not filled:
        raise InputError(f"{path}: the file is empty. Give it a line of column names, then a line for each row.")

    texts = [[_text(cell) for cell in cells] for _, cells in filled[:_HEADER_WITHIN]]
    top = texts.index(max(texts, key=lambda line: _columns_named(line, domain))) if domain else _first_wide(texts)
    headers = texts[top]
    if domain:
        find_columns(domain, headers, f"{path}, line {filled[top][0]}")
    body = [(number, cells) for number, cells in filled[top + 1 :] if cells != filled[top][1]]
    for number, cells in body:
        if any(map(_text, cells[len(headers) :])):
            raise InputError(
                f"{path}, line {number}: {len(cells)} cells under {len(headers)} column names. "
                "Put quotation marks around a cell that holds the separator."
            )
    if body and len(headers) > 2 and _is_footer(body[-1][1]):
        raise InputError(f"{path}, line {body[-1][0]}: this looks like a total or a note, not a row. Remove it.")
    records = [dict(zip(headers, cells, strict=False)) for _, cells in body]
    return Sheet(str(path), records, [number for number, _ in body], headers, continental)


def _columns_named(headers: Sequence[str], domain: Domain) -> int:
    return sum(bool(headers_for(name, slot, headers)) for name, slot in domain.columns.items())


def _first_wide(lines: Sequence[list[str]]) -> int:
    """A title fills few cells. A header fills nearly all, or has words in as many as any line."""
    widths = [sum(map(bool, line)) for line in lines]
    worded = [sum(any(map(str.isalpha, cell)) for cell in line) for line in lines]
    return next(at for at, width in enumerate(widths) if width > 0.7 * max(widths) or 1 < worded[at] == max(worded))


def _is_footer(cells: Sequence[Any]) -> bool:
    words = [fold(text) for text in map(_text, cells) if any(map(str.isalpha, text))]
    return len(cells) == 1 or words in (["total"], ["totals"], ["grandtotal"], ["sum"])


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


_READERS = {".csv": _read_separated, ".tsv": _read_separated, ".json": _read_objects, ".xlsx": _read_workbook}
