"""The cells of an Excel workbook, as its owner sees them."""

import io
import re
import warnings
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.worksheet.worksheet import Worksheet

from pptod.errors import InputError
from pptod.files import read_bytes

_PADDED = re.compile(r"0{2,}")  # the format that shows the postcode 1067 as 01067


def read_pages(path: Path) -> list[list[list[Any]]]:
    """The lines of each visible sheet. A formula gives its stored result."""
    content = io.BytesIO(read_bytes(path))
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which a save would lose
            workbook = openpyxl.load_workbook(content, data_only=True)
    except Exception as error:  # a damaged or half-written file raises anything from zlib's errors to TypeError
        raise InputError(f"{path}: not an Excel workbook. Save it as xlsx or CSV.") from error
    return [_lines(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def _lines(sheet: Worksheet) -> list[list[Any]]:
    lines = [[_shown(cell) for cell in cells] for cells in sheet.iter_rows()]
    # A cell merged down a column is stored in its first row alone, and holds for all of them.
    for merged in sheet.merged_cells.ranges:
        if merged.min_col == merged.max_col:
            first, *rest = lines[merged.min_row - 1 : merged.max_row]
            for line in rest:
                line[merged.min_col - 1] = first[merged.min_col - 1]
    return lines


def _shown(cell: Any) -> Any:
    if type(cell.value) is int and _PADDED.fullmatch(cell.number_format):
        return f"{cell.value:0{len(cell.number_format)}}"
    if type(cell.value) in (int, float) and cell.number_format.endswith("%"):
        return round(100 * cell.value, 10)
    return cell.value
