import json
import re

import pytest

from pptod.scoring.states import StateJudge, StateRules, multiwoz_rules

MULTIWOZ = StateJudge(multiwoz_rules())
PLAIN = StateJudge(StateRules())


@pytest.mark.parametrize(
    ("slot", "predicted", "labelled"),
    [
        ("name", "The Otter's Inn", "otter s inn"),
        ("name", "salt & vine", "salt and vine"),
        ("name", "st olave b&b", "saint olave bed and breakfast"),
        ("name", "Café Süd", "cafe sud"),
        ("food", "portugese", "portuguese"),
        ("food", "sea food", "seafood"),
        ("time", "9:30", "09:30"),
        ("time", "9.30 p.m.", "21:30"),
        ("time", "12 am", "00:00"),
        ("time", "1815", "18 : 15"),
    ],
)
def test_another_spelling_counts_only_after_normalising_whichever_side_has_it(slot, predicted, labelled):
    one, other = {"restaurant": {slot: predicted}}, {"restaurant": {slot: labelled}}
    assert MULTIWOZ.verdict(one, other) == MULTIWOZ.verdict(other, one) == (True, False)


@pytest.mark.parametrize(
    ("predicted", "labelled"),
    [
        ({"name": "otter"}, {"name": "otter inn"}),
        ({"name": "otter imn"}, {"name": "otter inn"}),
        ({"time": "9:30"}, {"time": "21:30"}),
        ({}, {"area": "dontcare"}),
        ({"area": "dontcare"}, {}),
        ({"area": "north|west"}, {"area": "north"}),
        ({"area": "north", "people": "2"}, {"area": "north"}),
    ],
)
def test_another_value_or_a_slot_more_or_less_is_wrong(predicted, labelled):
    assert MULTIWOZ.verdict({"restaurant": predicted}, {"restaurant": labelled}) == (False, False)


def test_other_systems_formats_count_even_unnormalised():
    predicted = {
        "train": {"leaveAt": "10:00", "arrive by": "do n't care", "bookpeople": "2", "day": "not mentioned"},
        "hotel": {"book day": "monday", "price range": "cheap"},
        "taxi": {},
        "hospital": {"department": "x-ray"},
    }
    labelled = {
        "train": {"leave": "10:00", "arrive": "dontcare", "people": "2"},
        "hotel": {"day": "monday", "pricerange": "cheap"},
    }
    assert MULTIWOZ.verdict(predicted, labelled) == (True, True)


def test_a_multiwoz_label_accepts_any_of_its_alternatives_and_a_users_label_is_plain_text():
    predicted, labelled = {"hotel": {"area": "west"}}, {"hotel": {"area": "north|west"}}
    assert MULTIWOZ.verdict(predicted, labelled) == (True, True)
    assert PLAIN.verdict(predicted, labelled) == (False, False)


@pytest.mark.parametrize(
    ("one", "other"),
    [("1.5", "15"), ("-5", "5"), ("1815", "18:15"), ("A", "The"), ("plan a", "plan"), ("?", "!"), ("st", "saint")],
)
def test_values_of_any_corpus_that_differ_in_meaning_stay_apart(one, other):
    assert PLAIN.normalise("slot", one) != PLAIN.normalise("slot", other)


def test_thirty_multiwoz_slots_are_scored():
    assert sum(map(len, multiwoz_rules().slots.values())) == 30


def test_every_known_typo_comes_from_a_training_label_or_the_attraction_table(corpora):
    folder = corpora("multiwoz21-899")
    held_out = {name for split in ("val", "test") for name in (folder / f"{split}ListFile.txt").read_text().split()}
    labels = {
        value
        for name, dialogue in json.loads((folder / "data.json").read_bytes()).items()
        if name not in held_out
        for turn in dialogue["log"]
        for domain in turn["metadata"].values()
        for value in domain["semi"].values()
    } | {
        value
        for path in corpora("multiwoz22-states").glob("train/*.json")
        for dialogue in json.loads(path.read_bytes())
        for turn in dialogue["turns"]
        for frame in turn.get("frames", ())
        for values in frame.get("state", {}).get("slot_values", {}).values()
        for value in values
    }
    text = "\n".join([*labels, (folder / "attraction_db.json").read_text()]).lower()
    assert [typo for typo in multiwoz_rules().typos if not re.search(rf"\b{typo}\b", text)] == []
