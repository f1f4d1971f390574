"""Times of day as people write them, and which half of the day they mean.

Neither dateparser nor parsedatetime reads "half past six", or tells that "7" leaves the half of the day open.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pptod.database.english import in_digits

_DAY = 24 * 60
_DIAL = 12 * 60
_NEAR = 2 * 60
# An hour of the dial means the reading that is closer to the middle of the part of the day that is spoken of.
_MIDDLES = {"morning": "05:59", "afternoon": "15:00", "evening": "19:00", "night": "22:45", "tonight": "22:45"}
_MEALS = {"breakfast": "08:00", "brunch": "11:00", "lunch": "13:00", "dinner": "18:00", "supper": "19:00"}
_DAYTIME = "13:50"

_PART = "|".join(_MIDDLES)
_CUE = re.compile(rf"(?<!good )(?<!\d )\b({_PART}|{'|'.join(_MEALS)})\b")
_LEAD = re.compile(r"^(?:(?:at|around|about|by|after|before|from|until|for|in the|this|today|tomorrow) |[@~] ?)+")
_ASIDE = re.compile(  # said beside a time, and never part of a table's
    r"^(?:not? )?(?:later|earlier) than "
    r"| (?:or (?:later|earlier|so)|at the (?:latest|earliest)|onwards?|tomorrow|(?:on )?\w+day)$",
    re.IGNORECASE,
)
_TIME = re.compile(
    rf"""(?<![\w:.])(?:(?<!good\ )(?P<part_before>{_PART}),?\ (?:at\ |around\ )?)?
    (?:(?:a\ )?(?P<offset>half|quarter|\d\d?)(?:\ min(?:ute)?s?)?\ (?P<direction>past|after|to|before|till?)[ ]
      |(?P<half>half\ ))?
    (?P<hour>\d\d?)(?:(?:\ ?[:.h]\ ?|\ oh?\ (?=\d\b)|[ -])?(?P<minute>\d\d|(?<=[oh]\ )\d)(?::\d\d(?:\.0+)?)?)?
    (?:\ ?o\ ?['’"]?\ ?clock|\ ?(?P<hours>h|hrs|hours))?(?:[ -]?ish)?
    (?:\ ?(?P<meridiem>[ap])\.?\ ?m|(?P<letter>[ap]))?
    (?:\.?\ (?:in\ the\ |this\ |at\ |tomorrow\ )?(?P<part>{_PART}))?(?!\w)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Setting:
    """What a slot tells of the times that it takes."""

    allows: Callable[[str], bool]
    column: Sequence[str]  # the table's times
    description: str


def readings(text: str) -> tuple[str, ...]:
    """The times that `text` may be: none, one, or that of the 24-hour clock and the one twelve hours from it."""
    found = _TIME.fullmatch(_LEAD.sub("", _normal(text)).removesuffix(" sharp").rstrip(".!?,"))
    return _readings(found) if found else ()


def time_meant(text: str, utterances: Sequence[str], setting: Setting) -> str | None:
    """The time of which `text` is a copy, whole or in part, or a conversion to the 24-hour clock."""
    text = text if readings(text) else _ASIDE.sub("", text)
    decoded = readings(text)
    if not decoded or (not utterances and text == decoded[0]):
        return next(iter(decoded), None)
    *earlier, message = [_normal(utterance) for utterance in utterances] or [""]
    times = _as_said(_LEAD.sub("", _normal(text)), decoded, message, earlier)
    clues = _clues(times, decoded, ":" in text, message, earlier, setting)
    return times[0] if len(times) == 1 else next(fitting[0] for fitting in clues if len(fitting) == 1)


def _as_said(copy: str, decoded: tuple[str, ...], message: str, earlier: Sequence[str]) -> tuple[str, ...]:
    """The readings of the message's own words for the time, of which a model may drop "pm" or "half past"."""
    said = {found[0]: times for found in _TIME.finditer(message) if (times := _readings(found))}
    whole = re.compile(rf"(?:(?:a )?(?:half|quarter) \w+ )?{re.escape(copy)}(?!\d)")
    sources = [words for words in said if whole.match(words)]
    sources = sources or [words for words in said if _minutes(said[words][0]) % _DIAL == _minutes(decoded[0]) % _DIAL]
    if sources:
        return said[max(sources, key=lambda words: (said[words] == decoded, len(words)))]
    plain_times = [times for words, times in said.items() if re.search(rf"[ap]\.? ?m|:|clock|{_PART}", words)]
    was_said = any(copy in text for text in (message, *earlier))
    return plain_times[0] if len(plain_times) == 1 and not was_said else decoded


def _clues(
    times: Sequence[str],
    decoded: Sequence[str],
    has_colon: bool,
    message: str,
    earlier: Sequence[str],
    setting: Setting,
) -> Iterator[Sequence[str]]:
    """Which of two readings each clue allows, the surest clue first."""
    yield [time for time in times if setting.allows(time)]
    yield _cued(times, message)
    yield (in_column := [time for time in times if _is_within(time, setting.column)])
    yield [time for time in times if time in decoded]
    # 10:30 is a time of the 24-hour clock as it stands, and so is 5:15 in a timetable that runs all day.
    if has_colon and (times[0] >= "10:00" or in_column):
        yield times[:1]
    for utterance in reversed(earlier):
        said = [_readings(found) for found in _TIME.finditer(utterance) if not found[0].isdigit()]
        settled = [each[0] for each in said if len(each) == 1]
        yield [time for time in times if any(_apart(time, other) <= _NEAR for other in settled)]
        yield _cued(times, utterance)
    yield _cued(times, setting.description.lower())
    yield [_closer(times, _DAYTIME)]


def _cued(times: Sequence[str], text: str) -> list[str]:
    return list({_closer(times, (_MIDDLES | _MEALS)[cue]) for cue in _CUE.findall(text)})


def _is_within(time: str, column: Sequence[str]) -> bool:
    return bool(column) and _minutes(min(column)) - _NEAR <= _minutes(time) <= _minutes(max(column)) + _NEAR


def _readings(found: re.Match[str]) -> tuple[str, ...]:
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    meridiem, part = found["meridiem"] or found["letter"], found["part"] or found["part_before"]
    offset = found["offset"] or (found["half"] and "half")
    if hour > 24 or minute > 59 or (hour > 12 and (meridiem == "a" or part == "morning")) or (offset and minute):
        return ()
    if meridiem and hour <= 12:
        hour = hour % 12 + (12 if meridiem == "p" else 0)
    minutes = 60 * hour + minute
    if offset:
        shift = {"half": 30, "quarter": 15}.get(offset) or int(offset)
        if shift > 30 or (shift % 5 and "min" not in found[0]):
            return ()  # "6 to 8" is a range
        minutes = (minutes + (shift if found["direction"] in (None, "past", "after") else -shift)) % _DAY
    if meridiem or not 0 < hour <= 12:
        return (_spelled(minutes),)
    both = _spelled(minutes), _spelled((minutes + _DIAL) % _DAY)
    if part:
        return (_closer(both, _MIDDLES[part]),)
    return both[:1] if found["hour"].startswith("0") or found["hours"] else both


def _normal(text: str) -> str:
    text = in_digits(re.sub(r"(?<=[A-Za-z])-(?=[A-Za-z])", " ", text))
    text = re.sub(r"\b(?:12 ?)?(?:noon|mid ?day)\b", "12 pm", text)
    return re.sub(r"\b(?:12 ?)?mid ?night\b", "12 am", text)


def _closer(times: Sequence[str], middle: str) -> str:
    return min(times, key=lambda time: _apart(time, middle))


def _apart(time: str, other: str) -> int:
    ahead = (_minutes(time) - _minutes(other)) % _DAY
    return min(ahead, _DAY - ahead)


def _minutes(time: str) -> int:
    return 60 * int(time[:2]) + int(time[3:])


def _spelled(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"
