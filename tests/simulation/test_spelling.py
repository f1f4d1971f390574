from random import Random

import pytest

from pptod.database import Database, typed_value
from pptod.schema import Domain, Schema, Slot
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.spelling import mistype, spell


def spellings(slot, value):
    domain = Domain(book={"slot": slot})
    attribute = Catalogue("thing", domain, Database(Schema(domains={"thing": domain}), {})).attributes["slot"]
    return {spell(attribute, value, Random(seed)) for seed in range(60)}


@pytest.mark.parametrize(
    ("slot", "value", "expected"),
    [
        (Slot(type="time"), "19:00", {"19:00", "7pm", "7 pm"}),
        (Slot(type="time"), "00:15", {"00:15", "12:15am", "12:15 am"}),
        (Slot(type="time"), "12:30", {"12:30", "12:30pm", "12:30 pm"}),
        (Slot(type="integer"), "2", {"2", "two"}),
        (Slot(type="date"), "2030-03-04", {"2030-03-04", "4 March 2030", "March 4, 2030"}),
        (Slot(values=["teal"], synonyms={"teal": ["sea green"]}), "teal", {"teal", "Teal", "sea green"}),
    ],
)
def test_a_value_is_said_in_several_ways_that_all_read_back(slot, value, expected):
    assert spellings(slot, value) == expected
    assert {typed_value(slot, text) for text in expected} == {value}


def test_free_text_is_said_as_the_state_has_it():
    assert spellings(Slot(), "van Dijk") == {"van Dijk"}


def test_a_typo_changes_the_inside_of_one_long_word():
    typos = {mistype("a {0} chair", Random(seed)) for seed in range(200)}
    assert typos == {
        f"a {{0}} {word}" for word in ["cair", "chir", "char", "chhair", "chaair", "chaiir", "cahir", "chiar", "chari"]
    }
