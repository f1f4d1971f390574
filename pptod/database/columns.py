"""Guesses from a column's header and cells what slot it should be."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from anyascii import anyascii

from pptod.database.amounts import CURRENCIES, one_of_each_unit, unit_name, written_number, written_unit
from pptod.database.cells import FREE, MOMENT, UNKNOWN, Cell, Sheet, clean, has_reading, spell_column
from pptod.database.dates import written_date
from pptod.database.english import root
from pptod.database.values import NUMERIC, parse
from pptod.dialogue import fold, words
from pptod.schema import WEEKDAYS, Slot, SlotType

Role = Literal["search", "inform", "unused"]

_SAMPLE = 200  # distinct cells by which a type is guessed
_MOSTLY = 0.8
_FEW = 12  # distinct values
_UNIT_IN_HEADER = re.compile(
    r"[(\[] ?(?:in )?([^)\]]+)[)\]]|([€$£%])"
    r"|(?:[ _]|(?-i:(?<=[a-z])(?=[A-Z])))(?:in[ _])?"
    r"(eur|euros|usd|dollars|gbp|pounds|chf|kg|km|cm|mm|m2|sqm|sqft|mins|minutes|hrs)$",
    re.IGNORECASE,
)


def _cue(cues: str) -> Callable[[str], bool]:
    pattern = re.compile(rf"\b(?:{cues.replace(' ', '|')})s?\b")
    return lambda label: bool(pattern.search(label))


_is_code = _cue(
    r"phone telephone tel mobile fax zip postcode code id sku isbn ref reference no nr number(?!\sof) room$"
)
is_detail = _cue("phone telephone tel mobile fax email mail address website url link description summary detail note")
_is_private = _cue(r"password hash token secret internal private margin cost\sprice salary created updated modified")
_is_id = _cue("id uuid guid")
_is_category = _cue(
    "type kind category class level city town area district region colou?r brand size language ^from ^to$ origin "
    "destination"
)
is_cost = _cue("price cost fee fare rent rate charge")
_is_rating = _cue("rating score")
_is_length = _cue("duration length")
_is_ceiling = _cue(r"duration distance mileage weight stop arr arrive arrival end finish(?:es)? min(?:imum)?\sage")
_is_floor = _cue(
    "rating score star seat sleep bed bedroom bath bathroom max maximum year size area sq leave dep depart departure"
)
_is_opening = _cue("open opening close closing")
is_capacity = _cue("capacity places spots spaces stock")


@dataclass(frozen=True)
class Column:
    header: str
    label: str  # the header as plain words, without its unit
    slot: Slot
    role: Role
    values: tuple[str, ...]  # the distinct ones, in the state's spelling
    filled: int  # cells
    note: str = ""  # a doubt that its owner should settle


def label_of(header: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", words(anyascii(header)).replace("'", "")))


def guess_columns(sheet: Sheet, header: str) -> list[Column]:
    """One slot for the column, or a date and a time where its cells hold both."""
    column = _guess(sheet, header)
    if column.role == "unused" or not all(MOMENT.fullmatch(value) for value in column.values):
        return [column]
    stem = re.sub(r" ?\b(?:at|date|time|datetime|timestamp)\b", "", column.label)
    parts = [_guess(sheet, header, kind, f"{stem} {kind}".strip()) for kind in (SlotType.DATE, SlotType.TIME)]
    return parts if all(part.slot.type is not SlotType.TEXT for part in parts) else [column]


def _guess(sheet: Sheet, header: str, kind: SlotType | None = None, label: str = "") -> Column:
    contents = [record.get(header) for record in sheet.records]
    texts = [str(clean(Slot(), content)) for content in contents]
    sample = [text for text in dict.fromkeys(texts) if text and text.lower() not in UNKNOWN][:_SAMPLE]
    in_header = _UNIT_IN_HEADER.search(header)
    label = label or label_of(_UNIT_IN_HEADER.sub(" ", header)) or label_of(header)
    kind = kind or _type_of(sample, label)
    values, note = tuple(filter(None, dict.fromkeys(texts))), ""
    if kind is not SlotType.TEXT:
        kind, values, note = _typed(sheet, kind, [clean(Slot(type=kind), content) for content in contents], values)
    unit = ""
    if kind in NUMERIC:
        in_cells = max(map(written_unit, sample), key=len)
        unit = unit_name(in_header[in_header.lastindex or 0]) if in_header else in_cells
    is_price = kind in NUMERIC and (is_cost(label) or unit in CURRENCIES.values())
    is_measure = is_price or unit or _is_rating(label)
    if kind is SlotType.NUMBER and values and not is_measure and not any("." in value for value in values):
        kind = SlotType.INTEGER
    description = f"{label} in {unit}" if unit and root(unit) not in map(root, label.split()) else label
    slot = Slot(description=description, type=kind, match="at_most" if is_price else _match(kind, label), unit=unit)
    filled = sum(map(bool, texts))
    is_binary = any(isinstance(content, bytes | memoryview) for content in contents)
    is_unused = not sample or is_binary or _is_private(label) or _is_id(label)
    role: Role = "unused" if is_unused else "search" if _is_searched(slot, label, values, filled) else "inform"
    return Column(header, label, slot, role, values, filled, note)


def _type_of(sample: Sequence[str], label: str) -> SlotType:
    def mostly(is_one: Callable[[str], object]) -> bool:
        return sum(bool(is_one(text)) for text in sample) >= _MOSTLY * len(sample)

    if not sample:
        return SlotType.TEXT
    is_figure = any(cue(label) for cue in (is_cost, _is_floor, _is_ceiling, is_capacity, _is_code))
    if all(parse(SlotType.BOOLEAN, text) for text in sample) and not (is_figure and sample[0].isdigit()):
        return SlotType.BOOLEAN
    if mostly(lambda text: re.search(r"\d:\d|\dh\d|\d ?[ap]\.?m", text, re.I) and parse(SlotType.TIME, text)):
        return SlotType.TEXT if _is_length(label) else SlotType.TIME
    if mostly(
        lambda text: (
            re.search(r"\d\W\w+\W+\d|\d{4}", text) and any(written_date(text, (order,)) for order in (True, False))
        )
    ):
        return SlotType.TEXT if any(":" in text for text in sample) else SlotType.DATE
    numbers = [text for text in sample if any(map(str.isdigit, text)) and written_number(text)]
    numbers += [text for text in sample if numbers and text.lower() == FREE]
    is_code = _is_code(label) or any(re.match(r"0\d|\+", text) for text in numbers)
    return SlotType.NUMBER if mostly(set(numbers).__contains__) and not is_code else SlotType.TEXT


def _typed(
    sheet: Sheet, kind: SlotType, cells: Sequence[Cell], texts: tuple[str, ...]
) -> tuple[SlotType, tuple[str, ...], str]:
    """The type that reads the whole column, its values, and a note. Cells that can be read in two ways keep `kind`."""
    if kind is SlotType.NUMBER and len(units := one_of_each_unit(texts)) > 1:
        return SlotType.TEXT, texts, f"Read as text, since {units[0]!r} and {units[1]!r} differ in unit."
    spellings = spell_column(Slot(type=kind), cells, continental=sheet.continental)
    unread = {
        str(cell): index for index, cell in reversed(list(enumerate(cells))) if cell != "" and cell not in spellings
    }
    if not unread:
        return kind, tuple(dict.fromkeys(spellings[cell] for cell in cells if cell in spellings)), ""
    text = min(unread, key=unread.__getitem__)
    wholes = spell_column(Slot(type=SlotType.INTEGER), cells) if kind is SlotType.NUMBER else {}
    if all(cell == "" or cell in wholes for cell in cells) and ("." if sheet.continental else ",") in text:
        return SlotType.INTEGER, tuple(dict.fromkeys(wholes.values())), f"{text!r} is read as {wholes[text]}."
    if odd := [text for text in unread if not has_reading(kind, text)]:
        place = sheet.place(unread[odd[-1]]).rpartition(", ")[2]
        return SlotType.TEXT, texts, f"Read as text, since {odd[-1]!r} ({place}) is not a {kind}."
    return kind, (), ""


def _match(kind: SlotType, label: str) -> Literal["equal", "at_least", "at_most"]:
    if kind is SlotType.DATE and "available" in label:
        return "at_most" if label.endswith("from") else "at_least" if label.endswith(("until", "to")) else "equal"
    if kind not in (*NUMERIC, SlotType.TIME):
        return "equal"
    return "at_most" if _is_ceiling(label) else "at_least" if _is_floor(label) else "equal"


def _is_searched(slot: Slot, label: str, values: Sequence[str], filled: int) -> bool:
    if is_detail(label) or _is_opening(label) or (is_capacity(label) and slot.type in NUMERIC):
        return slot.type is SlotType.BOOLEAN
    if slot.type in (SlotType.BOOLEAN, SlotType.DATE, SlotType.TIME) or slot.match != "equal":
        return True
    repeats = 1 < len(set(map(fold, values))) <= max(0.7 * filled, min(filled - 1, _FEW))
    if slot.type in NUMERIC:
        return repeats and len(values) <= _FEW
    is_short = all(len(value.split()) <= 4 and not re.search("[,;|]", value) for value in values[:_SAMPLE])
    is_weekday = all(any(fold(value) in (day, day[:3]) for day in WEEKDAYS) for value in values)
    return is_short and len(values) > 1 and (is_weekday or _is_category(label) or (repeats and not _is_code(label)))
