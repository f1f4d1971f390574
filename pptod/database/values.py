"""Times, numbers, dates, booleans and listed values, in the one spelling that states and rows share."""

import re
import unicodedata
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from dateutil import parser as date_parser
from text_to_num import alpha2digit

from pptod.dialogue import DONTCARE, fold
from pptod.schema import Slot, SlotType

NUMERIC = (SlotType.INTEGER, SlotType.NUMBER)
_LONGEST = 80  # characters

_BOOLEANS = dict.fromkeys(("yes", "y", "true", "t", "1"), "yes") | dict.fromkeys(("no", "n", "false", "f", "0"), "no")

_TIME = re.compile(
    r"""(?:(?:at|around|about)\ )?
    (?:(?:a\ )?(?P<offset>half|quarter|\d\d?)(?:\ minutes?)?\ (?P<direction>past|after|to|before)\ )?
    (?P<hour>\d\d?)(?:(?:\ ?[:.h]\ ?|\ oh?\ (?=\d\b)|\ )?(?P<minute>\d\d|(?<=[oh]\ )\d)(?::\d\d(?:\.0+)?)?)?
    (?:\ ?(?:o\ ?['’]?\ ?clock|h|hrs|hours))?
    (?:\ ?(?:(?P<am>a\.?\ ?m|(?:in\ the\ |this\ )?morning)
            |(?P<pm>p\.?\ ?m|(?:in\ the\ |this\ )?(?:afternoon|evening))
            |(?P<night>at\ night|tonight)))?\.?""",
    re.VERBOSE,
)
_NUMBER = re.compile(
    r"""(?P<sign>[-+]|minus\ )?(?:(?:[a-z]{0,2}[$£€¥₹]|usd|eur|gbp|chf)\ ?)?(?P<late_sign>-)?
    (?P<digits>[.,]?\d(?:[\d.,'’\ ]*\d)?)(?P<exponent>e[-+]?\d\d?)?(?P<unit>\D*)""",
    re.VERBOSE,
)
_CHANGES_THE_NUMBER = re.compile(r"\b(?:k|bn|dozen|hundred|thousand|[mb]illion|half|quarter|or)\b")


def typed_value(slot: Slot, text: str) -> str | None:
    """The state's spelling of a time, number, boolean, date or listed value; None if `text` is not one."""
    if fold(text) == DONTCARE:
        return DONTCARE
    named = listed_value(slot, text)
    if slot.type is SlotType.TEXT:
        return named
    value = parse(slot.type, named or text)
    if slot.values and all(value != parse(slot.type, allowed) for allowed in slot.values):
        return None
    return value


def listed_value(slot: Slot, text: str) -> str | None:
    """The entry of `values` or `synonyms` that `text` stands for."""
    ways = [(value, value) for value in (*slot.values, *slot.synonyms)]
    ways += [(way, value) for value, others in slot.synonyms.items() for way in others]
    # Folding would make 1.5 of 15, and C of C++: it comes second, and for text alone.
    for normal in (plain, fold) if slot.type is SlotType.TEXT else (plain,):
        wanted = normal(text)
        for way, value in ways:
            if wanted and normal(way) == wanted:
                return value
    return None


def plain(text: str) -> str:
    """`text` without regard to letter case, to the width of characters and to runs of spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=4096)
def parse(kind: SlotType, text: str) -> str | None:
    """The state's spelling of `text` as a value of any type but text."""
    return _PARSERS[kind](text)


def magnitude(kind: SlotType, value: str) -> float | str:
    """What orders values of one type. Times and dates are spelled so that they sort as text."""
    return float(value) if kind in NUMERIC else value


def parse_number(text: str, marks: str = ".,") -> str | None:
    """A number with its currency or unit dropped. The first of `marks` that can be its decimal mark is."""
    found = _NUMBER.fullmatch(_in_digits(text.replace("−", "-")))
    if not found or _CHANGES_THE_NUMBER.search(found["unit"]):
        return None
    for mark in marks:
        whole, _, fraction = found["digits"].partition(mark)
        if re.fullmatch(r"\d*|[1-9]\d{0,2}(\D)(?:\d{2,3}\1)*\d{3}", whole) and re.fullmatch(r"\d*", fraction):
            sign = "-" if found["late_sign"] or found["sign"] not in (None, "+") else ""
            return spell_number(Decimal(sign + re.sub(r"\D", "", whole) + f".{fraction}0" + (found["exponent"] or "")))
    return None


def spell_number(number: Decimal) -> str:
    """With a point, and with no exponent, trailing zero or negative zero."""
    whole, _, fraction = f"{number or abs(number):f}".partition(".")
    return f"{whole}.{fraction.rstrip('0')}".removesuffix(".")


def parse_date(text: str, day_first: tuple[bool, ...] = (True, False)) -> str | None:
    """A date with its day, month and year all given, and the same in each of the orders `day_first`."""
    text = _in_digits(text).removeprefix("on ").replace("the ", "")
    if re.match(r"\d{4}", text):
        day_first = (False,)
    elif re.match(r"\d\d?\.\d\d?\.", text):
        day_first = (True,)
    try:
        # A part that the text leaves out comes from the default, so two defaults give two dates.
        dates = {
            date_parser.parse(text, default=default, dayfirst=order, ignoretz=True).date()
            for order in day_first
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        }
    except (ValueError, ArithmeticError):
        return None
    return dates.pop().isoformat() if len(dates) == 1 else None


def _parse_integer(text: str) -> str | None:
    number = parse_number(text)
    return number if number and "." not in number else None


def _parse_boolean(text: str) -> str | None:
    return _BOOLEANS.get(plain(text).rstrip(".!"))


def _parse_time(text: str) -> str | None:
    text = re.sub(r"\b(?:12 )?(?:noon|midday)\b", "12 pm", _in_digits(text))
    found = _TIME.fullmatch(re.sub(r"\b(?:12 )?midnight\b", "12 am", text))
    if not found:
        return None
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    if hour > 24 or minute > 59 or (found["am"] and hour > 12) or (found["offset"] and found["minute"]):
        return None
    if hour <= 12 and (found["am"] or found["pm"] or found["night"]):
        hour = hour % 12 + (12 if found["pm"] or (found["night"] and 5 <= hour < 12) else 0)
    minutes = 60 * hour + minute
    if found["offset"]:
        offset = {"half": 30, "quarter": 15}.get(found["offset"]) or int(found["offset"])
        if offset > 30 or (found["offset"].isdigit() and offset % 5 and "minute" not in text):
            return None  # "6 to 8" is a range
        minutes = (minutes + (offset if found["direction"] in ("past", "after") else -offset)) % (24 * 60)
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _in_digits(text: str) -> str:
    """`text` in lower case with its number words as digits; "" if it is too long to be one value."""
    return str(alpha2digit(plain(text), "en", threshold=0)) if len(text) <= _LONGEST else ""


_PARSERS: dict[SlotType, Callable[[str], str | None]] = {
    SlotType.INTEGER: _parse_integer,
    SlotType.NUMBER: parse_number,
    SlotType.TIME: _parse_time,
    SlotType.DATE: parse_date,
    SlotType.BOOLEAN: _parse_boolean,
}
