"""Numbers as people write them, with their currencies and units."""

import re
from collections.abc import Iterable
from decimal import Decimal

from pptod.database.english import in_digits, root

_NUMBER = re.compile(
    r"""(?P<sign>[-+]|minus\ )?(?:(?P<currency>[a-z]{0,2}[$£€¥₹]|usd|eur|gbp|chf)\ ?)?(?P<late_sign>-)?
    (?P<digits>[.,]?\d(?:[\d.,'’\ ]*\d)?)(?P<exponent>e[-+]?\d\d?)?(?P<unit>\D*)""",
    re.VERBOSE,
)
_CHANGES_THE_NUMBER = re.compile(r"\b(?:k|bn|dozen|hundred|thousand|[mb]illion|half|quarter|or|and (?:a|my))\b")
_LEAD = re.compile(
    r"^(?:(?:for|just|only|about|around|roughly|under|over|below|above|up to|at (?:least|most)|m(?:ax|in)(?:imum)?"
    r"|within|(?:not? )?(?:less|more|cheaper) than|(?:a )?(?:party|group|family|total) of|all|the) |[<>~≤≥]=? ?)+"
    r"| (?:or|and) (?:more|less|fewer|so|under|over|above|below|up|better|higher|lower)$"
)
_IDIOMS = {
    r"^(?:me|myself|by myself|alone|on my own|solo|(?:a )?single|once)\b(?! and| plus| \+)": "1",
    r"^(?:(?:a )?(?:couple|pair)(?: of)?|both|twice)\b(?!.*\d)": "2",
    r"^(?:me|myself) (?:and|plus) my (?:wife|husband|partner|\w*friend)$": "2",
    r"^my (?:wife|husband|partner|\w*friend) and (?:i|me|myself)$": "2",
    r"^half an? ": "0.5 ",
    r"^(?:a )?fortnight": "2 weeks",
    r"^an? (?=\d)": "",
    r"^an? (?!few|lot|bit|little|number|group|party|family|bunch|handful)(?=\w+(?: and a half)?$)|^(?=dozen)": "1 ",
    r"^(\d+)(\D*) and a half": r"\1.5\2",
    r"(?<=\d) ?h$": " hours",
    r"(?<=\d) 1000\b": "k",  # what `in_digits` makes of "2 thousand"
    r"(?<=\d) 1000000\b": " million",
}
CURRENCIES = {"€": "euros", "eur": "euros", "$": "dollars", "usd": "dollars", "£": "pounds", "gbp": "pounds"}
_UNITS = CURRENCIES | {"%": "percent", "min": "minutes", "mins": "minutes"} | dict.fromkeys(("h", "hr", "hrs"), "hours")
_FACTORS = {"k": 1000, "grand": 1000, "million": 1_000_000, "dozen": 12}
_MINUTES = {"min": 1, "minute": 1, "hr": 60, "hour": 60, "night": 1440, "day": 1440, "week": 10080}
_HOURS_AND_MINUTES = re.compile(r"^(\d+) ?(?:h|hrs?|hours?)(?: and)? ?([0-5]?\d) ?(?:m|mins?|minutes)?$")
_DURATION = re.compile(rf"(?<!per )(?<!a )(?<![a-z/])({'|'.join(_MINUTES)})s?\b")


def written_number(text: str, marks: str = ".,") -> str | None:
    """A number with its currency or unit dropped. The first of `marks` that can be its decimal mark is."""
    found = _NUMBER.fullmatch(in_digits(text.replace("−", "-")))
    if not found or _CHANGES_THE_NUMBER.search(found["unit"]):
        return None
    for mark in marks:
        whole, _, fraction = found["digits"].partition(mark)
        if re.fullmatch(r"\d*|[1-9]\d{0,2}(\D)(?:\d{2,3}\1)*\d{3}", whole) and re.fullmatch(r"\d*", fraction):
            sign = "-" if found["late_sign"] or found["sign"] not in (None, "+") else ""
            return spell_number(Decimal(sign + re.sub(r"\D", "", whole) + f".{fraction}0" + (found["exponent"] or "")))
    return None


def written_unit(text: str) -> str:
    """The name of the currency or unit that `written_number` drops: "euros" for "12 € each"."""
    found = _NUMBER.fullmatch(in_digits(text))
    first = found and re.search(r"[^\W\d]+|[$£€¥₹%]", found["currency"] or found["unit"])
    return unit_name(first[0]) if first and first[0] not in ("per", "a", "each", "pp") else ""


def unit_name(unit: str) -> str:
    return _UNITS.get(unit.lower(), unit.lower())


def one_of_each_unit(texts: Iterable[str]) -> list[str]:
    """Of the numbers that have a currency or unit, the first with each."""
    firsts: dict[str, str] = {}
    for text in texts:
        if unit := written_unit(text):
            firsts.setdefault(root(unit), text)
    return list(firsts.values())


def spell_number(number: Decimal) -> str:
    """With a point, and with no exponent, trailing zero or negative zero."""
    whole, _, fraction = f"{number or abs(number):f}".partition(".")
    return f"{whole}.{fraction.rstrip('0')}".removesuffix(".")


def number_meant(text: str, message: str, unit: str) -> str | None:
    """The number of which `text` is a copy. A length of time is converted to the one that `unit` names."""
    text = in_digits(text)
    followers = re.findall(rf"(?<![\w.,]){re.escape(text)}(?![.,]?\d) ?([a-z]*)", in_digits(message))
    if len(followers) == 1 and (followers[0] in _FACTORS or _DURATION.fullmatch(followers[0])):
        text = f"{text} {followers[0]}"
    text = _LEAD.sub("", text)
    for idiom, digits in _IDIOMS.items():
        text = re.sub(idiom, digits, text)
    if _DURATION.search(unit.lower()):
        text = _HOURS_AND_MINUTES.sub(lambda found: f"{60 * int(found[1]) + int(found[2])} minutes", text)
    factor = re.search(rf"(?<=\d) ?({'|'.join(_FACTORS)})\b", text)
    number = written_number(text.replace(factor[0], "") if factor else text)
    if number is None:
        return None
    amount = Decimal(number) * (_FACTORS[factor[1]] if factor else 1)
    said, wanted = _DURATION.search(text), _DURATION.search(unit.lower())
    if said and wanted:
        amount = round(amount * _MINUTES[said[1]] / _MINUTES[wanted[1]], 4)
    return spell_number(amount)
