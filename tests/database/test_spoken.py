"""The model copies the user's words, and `match` types them by the conversation and the clock."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pptod.database import Database, in_bounds, typed_value
from pptod.errors import InputError
from pptod.schema import Schema, Slot

SCHEMA = Schema(
    domains={
        "court": {
            "key": "name",
            "timezone": "Pacific/Auckland",
            "search": {
                "starts": {"type": "time"},
                "bus": {"type": "time", "match": "at_least"},
                "open": "day on which it opens",
            },
            "book": {
                "time": {"type": "time"},
                "late": {"type": "time", "min": "5pm", "max": "23:00"},
                "supper": {"type": "time", "description": "time of the dinner"},
                "date": {"type": "date"},
                "day": {"values": ["Monday", "Thursday", "Friday"]},
                "players": {"type": "integer"},
                "budget": {"type": "number", "description": "price per night"},
                "stay": {"type": "integer", "description": "number of nights"},
                "length": {"type": "integer", "unit": "minutes"},
            },
        }
    }
)
ROWS = [
    {"name": "A", "starts": "06:30", "bus": "05:10", "open": "Thu"},
    {"name": "B", "starts": "09:00", "bus": "23:40", "open": "Sat"},
]
DATABASE = Database(SCHEMA, {"court": ROWS})


@pytest.fixture(autouse=True)
def wednesday(monkeypatch):
    monkeypatch.setenv("PPTOD_NOW", "2025-12-10T09:00")


def match(slot, text, *utterances):
    return DATABASE.match("court", slot, text, utterances or [text])


SAID = {
    "time": {
        "7pm": "19:00",
        "7 P.M.": "19:00",
        "half past six": "18:30",
        "half six": "18:30",
        "half-past six": "18:30",
        "seven-thirty": "19:30",
        "12 mid-day": "12:00",
        "7pm, please": "19:00",
        "no later than 9pm": "21:00",
        "7 pm on Friday": "19:00",
        "quarter to 5": "16:45",
        "quarter to one": "12:45",
        "twenty past nine": "09:20",
        "seven forty-five": "19:45",
        "6 in the evening": "18:00",
        "evening 6:30": "18:30",
        "morning, 7": "07:00",
        "8 in the night": "20:00",
        "quarter to 12 in the morning": "11:45",
        "12:30 in the morning": "00:30",
        '5 o"clock': "17:00",
        "around 7ish": "19:00",
        "noon": "12:00",
        "07:00": "07:00",
        "10:30": "10:30",
    },
    "date": {
        "today": "2025-12-10",
        "later today": "2025-12-10",
        "this evening": "2025-12-10",
        "tommorow morning": "2025-12-11",
        "the day after tomorrow": "2025-12-12",
        "yesterday": "2025-12-09",
        "wednesday": "2025-12-10",
        "on Fri": "2025-12-12",
        "nxt weds please": "2025-12-17",
        "this Monday": "2025-12-15",
        "this coming Sunday": "2025-12-14",
        "next Friday": "2025-12-19",
        "next Wednesday": "2025-12-17",
        "Tuesday next week": "2025-12-16",
        "Saturday of this week": "2025-12-13",
        "last Friday": "2025-12-05",
        "a week on Friday": "2025-12-19",
        "in two weeks": "2025-12-24",
        "in a month": "2026-01-10",
        "three days from now": "2025-12-13",
        "the 10th": "2025-12-10",
        "the 8th": "2026-01-08",
        "the twenty-first": "2025-12-21",
        "8th of March": "2026-03-08",
        "March 8th": "2026-03-08",
        "Dec. 24": "2025-12-24",
        "Friday the 12th": "2025-12-12",
        "29 February": "2028-02-29",
        "13th of this month": "2025-12-13",
        "2nd of next month": "2026-01-02",
        "May 3rd, 2027": "2027-05-03",
        "24/12": "2025-12-24",
        "2024-05-06": "2024-05-06",
    },
    "players": {"two": "2", "a couple": "2", "just me": "1", "party of four": "4", "half a dozen": "6", "both": "2"},
    "budget": {
        "25 euros": "25",
        "$1,200": "1200",
        "under a hundred dollars": "100",
        "1.5k": "1500",
        "1.5 million": "1500000",
        "not more than 25": "25",
        "two and a half": "2.5",
        "80 a night or less": "80",
    },
    "stay": {"three nights": "3", "a night": "1", "4 days": "4", "a week": "7", "a fortnight": "14"},
    "length": {
        "45": "45",
        "half an hour": "30",
        "an hour and a half": "90",
        "2 hrs": "120",
        "1h": "60",
        "1 hour 20 minutes": "80",
    },
    "day": {"tomorrow": "Thursday", "next fri": "Friday", "the 15th": "Monday", "mondays": "Monday"},
    "open": {"tomorrow": "Thu", "saturday": "Sat", "today": "wednesday", "any day": "dontcare"},
}


@pytest.mark.parametrize(("slot", "text", "value"), [(slot, *case) for slot in SAID for case in SAID[slot].items()])
def test_a_users_words_become_a_typed_value(slot, text, value):
    assert match(slot, text) == value


@pytest.mark.parametrize(
    ("slot", "texts"),
    [
        ("time", ["evening", "6 to 8", "7 or 8", "25:00"]),
        ("date", ["next week", "the weekend", "March", "3/4", "30 February", "Monday the 12th", "29 February 2026"]),
        ("players", ["a few", "a large group", "2 or 3", "not 4", "2 adults and a child", "a couple of hundred"]),
        ("stay", ["3 hours"]),
    ],
)
def test_words_that_give_no_one_value_are_not_guessed_at(slot, texts):
    assert [match(slot, text) for text in texts] == texts


@pytest.mark.parametrize(
    ("slot", "text", "utterances", "value"),
    [
        ("late", "9", ["at 9"], "21:00"),
        ("late", "09:00", ["at 9"], "21:00"),
        ("late", "09:00", ["at 09:00"], "09:00"),
        ("starts", "7", ["at 7"], "07:00"),
        ("bus", "5:15", ["after 5:15"], "05:15"),
        ("bus", "5", ["after 5"], "17:00"),
        ("supper", "9", ["at 9"], "21:00"),
        ("time", "9", ["Tomorrow evening, say at 9"], "21:00"),
        ("time", "9", ["Good evening! At 9, please"], "09:00"),
        ("time", "7", ["breakfast at 7"], "07:00"),
        ("time", "9", ["Shall I book it for 8:30 pm?", "Make it 9"], "21:00"),
        ("time", "9", ["It costs $21.", "Make it 9"], "09:00"),
        ("time", "12:45", ["Shall I book it for 6:45 in the evening?", "No, 12:45"], "12:45"),
        ("time", "04:30", ["at 4:30"], "04:30"),
    ],
)
def test_an_hour_with_no_am_or_pm_is_read_by_what_is_known(slot, text, utterances, value):
    assert match(slot, text, *utterances) == value


@pytest.mark.parametrize(
    ("slot", "text", "message", "value"),
    [
        ("time", "six", "At half past six in the morning", "06:30"),
        ("time", "09:30", "at 9.30 pm", "21:30"),
        ("time", "17:00", "at 7pm", "19:00"),
        ("time", "7 pm", "out at 7 am and back at 7 pm", "19:00"),
        ("time", "6 pm", "from 10 to 6 pm", "18:00"),
        ("time", "10 pm", "for 4 10 pm", "22:00"),
        ("date", "tomorrow", "The day after tomorrow, please", "2025-12-12"),
        ("date", "friday", "On Friday next week", "2025-12-19"),
        ("date", "friday", "Friday, 8 people", "2025-12-12"),
        ("date", "friday", "For three days from Friday", "2025-12-12"),
        ("date", "the 3rd", "On the 3rd of July", "2026-07-03"),
        ("date", "march 8", "For 2 March 8 10 am", "2026-03-08"),
        ("day", "monday", "I am free tomorrow", "Thursday"),
        ("day", "monday", "Not tomorrow, Monday", "Monday"),
        ("stay", "2", "for 2 weeks", "14"),
        ("stay", "2", "2 nights in 2 weeks", "2"),
    ],
)
def test_the_message_mends_a_partial_copy_and_leaves_a_whole_one(slot, text, message, value):
    assert match(slot, text, message) == value


def test_a_value_of_the_state_stays_as_it_is_without_a_conversation():
    assert DATABASE.match("court", "late", "10:30", ()) == "10:30"


def test_today_is_that_of_the_domains_time_zone(monkeypatch):
    monkeypatch.setenv("PPTOD_NOW", "2025-12-10T12:00Z")
    assert DATABASE.now("court").isoformat() == "2025-12-11T01:00:00+13:00"
    assert match("date", "today") == "2025-12-11"


def test_the_clock_is_the_machines_unless_it_is_set(monkeypatch):
    monkeypatch.delenv("PPTOD_NOW")
    assert abs(DATABASE.now("court") - datetime.now().astimezone()) < timedelta(hours=1)
    monkeypatch.setenv("PPTOD_NOW", "Friday")
    with pytest.raises(InputError, match="PPTOD_NOW: 'Friday' is not a date"):
        DATABASE.now("court")


@pytest.mark.parametrize(
    ("slot", "inside", "outside"),
    [
        ({"type": "integer", "min": "1", "max": "10"}, ["1", "9", "10", "dontcare"], ["0", "11", "many"]),
        ({"type": "number", "min": "-2.5"}, ["-2.5", "100"], ["-3"]),
        ({"type": "time", "min": "9:30", "max": "5 pm"}, ["09:30", "17:00"], ["09:29", "17:01"]),
        ({"type": "time", "min": "18:00", "max": "02:00"}, ["23:00", "01:00"], ["12:00"]),
        ({"type": "date", "max": "31 January 2026"}, ["2025-12-31", "2026-01-31"], ["2026-02-01"]),
    ],
)
def test_bounds_are_inclusive_and_compare_by_type(slot, inside, outside):
    assert [value for value in inside + outside if in_bounds(Slot(**slot), value)] == inside


WORDS = "a half past to 0 7 12 31 99 7th pm next last week month in on friday may 2025 tomorrow night k / : , -"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(["time", "date", "stay"]), st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=5))
def test_any_words_give_a_value_in_the_states_spelling_or_stay(slot, words):
    text = " ".join(words)
    value = match(slot, text)
    assert value in text or typed_value(SCHEMA.domains["court"].slots[slot], value) == value
