import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pptod.database import typed_value
from pptod.schema import Slot

SPELLINGS = {
    "time": {
        "7pm": "19:00",
        "9.30 pm": "21:30",
        "9:30": "09:30",
        "1730": "17:30",
        "930": "09:30",
        "17h30": "17:30",
        "18:30:00": "18:30",
        "24:07": "24:07",
        "noon": "12:00",
        "midnight": "00:00",
        "12:15 a.m.": "00:15",
        "12 PM": "12:00",
        "half past six": "06:30",
        "quarter to one pm": "12:45",
        "ten to twelve pm": "11:50",
        "seven thirty in the evening": "19:30",
        "six oh five": "06:05",
        "eight o'clock tonight": "20:00",
        "1 at night": "01:00",
        "25:00": None,
        "9:75": None,
        "15 am": None,
        "6 to 8": None,
        "7 or 8": None,
        "evening": None,
    },
    "number": {
        "two": "2",
        "£12.50": "12.5",
        "12,5": "12.5",
        "12,50 €": "12.5",
        "1,200": "1200",
        "1.234,50": "1234.5",
        "1 200": "1200",
        "100": "100",
        "-3.0": "-3",
        "-0": "0",
        ".5": "0.5",
        "１２": "12",
        "5k": None,
        "2½": None,
        "two and a half": None,
        "2 or 3": None,
        "3-4": None,
        "not 4": None,
        "1.2.3": None,
        "nan": None,
    },
    "integer": {"4 stars": "4", "4-star": "4", "twenty-one people": "21", "zero": "0", "4.0": "4", "4.5": None},
    "boolean": {"Yes": "yes", "TRUE": "yes", "0": "no", "n": "no", "maybe": None},
    "date": {
        "2025-03-04": "2025-03-04",
        "4 March 2025": "2025-03-04",
        "the fourth of March, 2025": "2025-03-04",
        "March 4th 2025": "2025-03-04",
        "04.03.2025": "2025-03-04",
        "14/03/2025": "2025-03-14",
        "04/03/2025": None,
        "2025-02-30": None,
        "2025-14-03": None,
        "March 2025": None,
        "4 March": None,
        "next Friday": None,
    },
}


@pytest.mark.parametrize(
    ("kind", "text", "value"), [(kind, *case) for kind, cases in SPELLINGS.items() for case in cases.items()]
)
def test_a_value_gets_the_states_spelling_or_none(kind, text, value):
    assert typed_value(Slot(type=kind), text) == value


@pytest.mark.parametrize("kind", [*SPELLINGS, "text"])
def test_dontcare_passes_through(kind):
    assert typed_value(Slot(type=kind), "dontcare") == "dontcare"


def test_listed_values_and_their_synonyms_are_spelled_as_listed():
    slot = Slot(values=("Old Town", "C", "C++"), synonyms={"Old Town": ("downtown",)})
    texts = ["old-town", "Down town", "c++", "c", "harbour"]
    assert [typed_value(slot, text) for text in texts] == ["Old Town", "Old Town", "C++", "C", None]


def test_a_typed_value_must_be_among_those_listed():
    slot = Slot(type="number", values=("2.0", "15"), synonyms={"2.0": ("a couple",)})
    assert [typed_value(slot, text) for text in ["two", "a couple", "1.5"]] == ["2", "2", None]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(list(SPELLINGS)), st.text("0123456789 .,:/-'eapm£", max_size=12) | st.text(max_size=12))
def test_a_spelling_is_its_own_spelling(kind, text):
    value = typed_value(Slot(type=kind), text)
    assert value is None or typed_value(Slot(type=kind), value) == value
