"""Dates as people write them: in full, or counted from today.

dateutil reads full dates and does the counting. The phrases are matched here, since dateparser takes "the 10th" for
October and parsedatetime "the day after tomorrow" for tomorrow, and a wrong date is worse than a question.
"""

import re
from datetime import date, datetime, time, timedelta

from dateutil import parser, rrule
from dateutil.relativedelta import relativedelta
from rapidfuzz.distance import OSA

from pptod.database.english import in_digits
from pptod.schema import WEEKDAYS

_MONTHS = tuple(names[-1].lower() for names in parser.parserinfo.MONTHS)
_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tonight": 0, "now": 0, "tomorrow": 1, "tmrw": 1, "tmr": 1}
_SHORT_FORMS = {"weds": "wednesday", "nxt": "next", "tonite": "tonight", "2moro": "tomorrow"}
_STEPS = {"last": -1, "this": 0, "next": 1}
_WIDEST = 4  # words of a date on either side of a partial copy

_WEEKDAY, _MONTH = f"(?P<weekday>{'|'.join(WEEKDAYS)})", f"(?P<month>{'|'.join(_MONTHS)})"
_STEP, _DAY = "(?P<step>last|this|next)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPAN = r"(?P<count>\d{1,3}|an?|a couple)? ?(?P<unit>day|week|fortnight|month)s?"
_YEAR = r"(?: (?P<year>20\d\d)| (?P<year_step>this|next) year)?"
_IDLE = re.compile(
    r"^(?:(?:for|by|from|until|starting|later|earlier|early|late) )+|\b(?:on|the|of)\b"
    r"|\b(?:in the |at )?(?:morning|afternoon|evening|night)(?:$| at \d.*)| at \d.*"
)
_STAY = re.compile(r"\b(?:days|weeks|from|a week|fortnight|months?)\b")  # "for three days from Friday" starts on Friday
_DAYS_OF_MONTHS = (
    f"{_DAY} {_MONTH}{_YEAR}",
    f"{_MONTH} {_DAY}{_YEAR}",
    f"{_DAY} {_STEP} month",
    f"{_STEP} month {_DAY}",
    r"(?P<day>\d\d?)(?:st|nd|rd|th)",
)


def written_date(text: str, day_first: tuple[bool, ...] = (True, False)) -> str | None:
    """A date with its day, month and year all given, and the same in each of the orders `day_first`."""
    text = in_digits(text).removeprefix("on ").replace("the ", "")
    if re.match(r"\d{4}", text):
        day_first = (False,)
    elif re.match(r"\d\d?\.\d\d?\.", text):
        day_first = (True,)
    try:
        # A part that the text leaves out comes from the default, so two defaults give two dates.
        dates = {
            parser.parse(text, default=default, dayfirst=order, ignoretz=True).date()
            for order in day_first
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        }
    except ValueError, ArithmeticError:
        return None
    return dates.pop().isoformat() if len(dates) == 1 else None


def date_meant(text: str, message: str, today: date) -> date | None:
    """The date of which `text` is a copy. A model may have copied only the "Friday" of "Friday next week"."""
    copy, words = _words(text), _words(message)
    phrases = [
        words[start:stop]
        for first in range(len(words))
        if copy and words[first : first + len(copy)] == copy
        for start in range(max(first - _WIDEST, 0), first + 1)
        if not _STAY.search(" ".join(words[start:first]))
        for stop in range(first + len(copy), first + len(copy) + _WIDEST + 1)
    ]
    for phrase in dict.fromkeys(map(" ".join, (*sorted(phrases, key=len, reverse=True), copy))):
        phrase = re.sub(r"\bthis (?=morning|afternoon|evening)", "today ", phrase)
        if day := _counted(" ".join(_IDLE.sub("", phrase).split()), today):
            return day
    written = written_date(text)
    return date.fromisoformat(written) if written else None


def _words(text: str) -> list[str]:
    text = re.sub(r"\b(?:this |the )?(?:up)?coming\b", "this", in_digits(text))
    return [_in_full(word) for word in re.findall(r"\d+(?:[-/.:]\d+)+|\w+", re.sub(r"['’]s\b", "", text))]


def _in_full(word: str) -> str:
    """The name of the day or month that `word` shortens or misspells."""
    if len(word) < 3 or word in _SHORT_FORMS:
        return _SHORT_FORMS.get(word, word)
    slips = (len(word) >= 6) + (len(word) >= 8)
    fitting = [name for name in (*WEEKDAYS, *_MONTHS) if name.startswith(word)]
    fitting += [name for name in (*WEEKDAYS, *_MONTHS, "tomorrow") if OSA.distance(name, word) <= slips]
    return min(fitting, key=lambda name: OSA.distance(name, word), default=word)


def _counted(text: str, today: date) -> date | None:
    if text in _DAYS_AHEAD:
        return today + timedelta(_DAYS_AHEAD[text])
    if found := _first(text, f"in {_SPAN}(?: time)?", f"{_SPAN}(?: (?P<way>from|after|before))? (?P<start>.+)"):
        return _after_span(found, today)
    if found := _first(text, f"(?:{_STEP} )?{_WEEKDAY}", f"{_WEEKDAY} (?P<after>after next)"):
        return _weekday(found, today, is_of_week=found.get("step") in ("next", "last"))
    if found := _first(text, f"{_WEEKDAY} {_STEP} week", f"{_STEP} week {_WEEKDAY}"):
        return _weekday(found, today, is_of_week=True)
    if pair := re.fullmatch(r"(\d\d?)[-/](\d\d?)", text):
        orders = {(int(day), int(month)) for day, month in (pair.groups(), pair.groups()[::-1]) if 0 < int(month) < 13}
        return _next_such(today, *orders.pop()) if len(orders) == 1 else None
    if found := _first(text, *(f"(?:(?:this |next )?{_WEEKDAY} )?{pattern}" for pattern in _DAYS_OF_MONTHS)):
        return _day_of_month(found, today)
    return None


def _first(text: str, *patterns: str) -> dict[str, str]:
    """The groups that took part in the first pattern to fit."""
    found = next(filter(None, (re.fullmatch(pattern, text) for pattern in patterns)), None)
    return {name: part for name, part in found.groupdict().items() if part} if found else {}


def _after_span(found: dict[str, str], today: date) -> date | None:
    count = found.get("count", "1")
    number = int(count) if count.isdigit() else 2 if "couple" in count else 1
    is_plain = "start" in found and "way" not in found
    # "A week on Friday" is a date, and "two days on Friday" is not.
    if is_plain and (count != "a" or found["unit"] not in ("week", "fortnight")):
        return None
    start = _counted(found["start"], today) if "start" in found else today
    spans = {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "fortnight": relativedelta(weeks=2)}
    span = spans.get(found["unit"], relativedelta(months=1)) * (-number if found.get("way") == "before" else number)
    return start and start + span


def _weekday(found: dict[str, str], today: date, *, is_of_week: bool) -> date:
    """Weeks start on Monday, and "next Friday" is that of next week."""
    ahead = WEEKDAYS.index(found["weekday"]) - today.weekday()
    if is_of_week:
        return today + timedelta(ahead, weeks=_STEPS[found["step"]])
    return today + (timedelta(ahead, weeks=2) if "after" in found else timedelta(ahead % 7))


def _day_of_month(found: dict[str, str], today: date) -> date | None:
    day, month = int(found["day"]), _MONTHS.index(found["month"]) + 1 if "month" in found else None
    start = today
    if "step" in found:
        start = today + relativedelta(months=_STEPS[found["step"]], day=1)
        month = start.month
    elif "year" in found or "year_step" in found:
        start = date(int(found["year"]) if "year" in found else today.year + _STEPS[found["year_step"]], 1, 1)
    meant = _next_such(start, day, month)
    if meant and found.keys() & {"step", "year", "year_step"} and meant.year != start.year:
        return None
    return meant if meant and found.get("weekday") in (None, WEEKDAYS[meant.weekday()]) else None


def _next_such(start: date, day: int, month: int | None) -> date | None:
    try:
        date(2000, month or 1, day)  # a leap year
    except ValueError:
        return None
    return rrule.rrule(rrule.MONTHLY, datetime.combine(start, time()), bymonth=month, bymonthday=day)[0].date()
