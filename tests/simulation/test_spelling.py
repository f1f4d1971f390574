from random import Random

import pytest

from pptod.database import Database
from pptod.schema import Domain, Schema, Slot
from pptod.simulation.catalogue import Catalogue
from pptod.simulation.spelling import mistype, spell


def database_of(slot):
    return Database(Schema(domains={"thing": Domain(book={"slot": slot})}), {})


def spellings(slot, value):
    database = database_of(slot)
    attribute = Catalogue("thing", database.schema.domains["thing"], database).attributes["slot"]
    return {spell(attribute, value, Random(seed)) for seed in range(150)}


@pytest.mark.parametrize(
    ("slot", "value", "among"),
    [
        (Slot(type="time"), "19:00", {"19:00", "7pm", "7 pm", "seven o'clock in the evening"}),
        (Slot(type="time"), "06:45", {"06:45", "6:45 am", "quarter to 7 in the morning"}),
        (Slot(type="time"), "00:15", {"00:15", "12:15am", "12:15 am"}),
        (Slot(type="time"), "11:45", {"11:45", "morning 11:45"}),
        (Slot(type="time"), "12:30", {"12:30", "12:30pm", "half past twelve in the afternoon"}),
        (Slot(type="integer"), "2", {"2", "two"}),
        (Slot(type="date"), "2030-03-02", {"2030-03-02", "tomorrow", "the 2nd", "March 2nd"}),
        (Slot(type="date"), "2030-03-05", {"next Tuesday", "Tuesday next week", "5 March"}),
        (Slot(type="date"), "2030-04-11", {"April 11th"}),
        (Slot(values=["teal"], synonyms={"teal": ["sea green"]}), "teal", {"teal", "Teal", "sea green"}),
    ],
)
def test_a_value_is_said_in_several_ways_that_all_read_back(slot, value, among, monkeypatch):
    monkeypatch.setenv("PPTOD_NOW", "2030-03-01")  # a Friday
    said = spellings(slot, value)
    assert said >= among
    assert {text: database_of(slot).match("thing", "slot", text, [text]) for text in said} == dict.fromkeys(said, value)


def test_an_everyday_synonym_is_used_unless_it_could_mean_another_value():
    assert "inexpensive" in spellings(Slot(values=["cheap", "pricey"]), "cheap")
    assert spellings(Slot(values=["cheap", "budget"]), "cheap") == {"cheap", "Cheap"}


def test_free_text_is_said_as_the_state_has_it():
    assert spellings(Slot(), "van Dijk") == {"van Dijk"}


def test_a_typo_changes_the_inside_of_one_long_word():
    typos = {mistype("a {0} chair", Random(seed)) for seed in range(200)}
    assert typos == {
        f"a {{0}} {word}" for word in ["cair", "chir", "char", "chhair", "chaair", "chaiir", "cahir", "chiar", "chari"]
    }
