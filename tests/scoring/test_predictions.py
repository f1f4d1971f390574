import json

import pytest

from pptod.corpora.multiwoz.labels import SCHEMA
from pptod.errors import InputError
from pptod.scoring import Prediction, read_predictions, write_predictions
from pptod.scoring.standard import VOCABULARY


def test_a_written_file_reads_back_the_same(tmp_path):
    predictions = {
        "d1": [Prediction("[count] for Zoë at [leave]", {"a": {"b": "dontcare"}}, ("a",), "find", 0.25), Prediction()],
        "d2": [Prediction("", {}, ())],
    }
    write_predictions(tmp_path / "new" / "out.json", predictions)
    assert read_predictions(tmp_path / "new" / "out.json") == predictions


def test_a_written_file_has_the_standard_keys_and_no_nulls(tmp_path):
    write_predictions(tmp_path / "out.json", {"d1": [Prediction("by [arrive]", active_domains=("train",))]})
    assert json.loads((tmp_path / "out.json").read_text()) == {
        "d1": [{"response": "by [value_arrive]", "active_domains": ["train"]}]
    }


def test_the_standard_evaluator_knows_every_multiwoz_placeholder_as_written(tmp_path):
    names = {"count", "reference"}.union(*(domain.slots for domain in SCHEMA.domains.values()))
    write_predictions(tmp_path / "out.json", {"d1": [Prediction(f"[{name}]") for name in names]})
    written = {turn["response"][1:-1] for turn in json.loads((tmp_path / "out.json").read_text())["d1"]}
    assert written <= set().union(*VOCABULARY.placeholders.values())


def test_a_path_that_cannot_be_written_gets_a_message(tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        write_predictions(tmp_path, {"d1": []})


@pytest.mark.parametrize(
    ("turn", "complaint"),
    [
        ({"state": ["hotel area north"]}, "`state` must be an object of objects"),
        ({"state": {"hotel-area": "north"}}, "`state` must be an object of objects"),
        ({"state": {"hotel": {"area": ["north"]}}}, "hotel area in `state` must be one string"),
        ({"response": ["hello"]}, "`response` must be a string"),
        ({"intent": 3}, "`intent` must be a string"),
        ({"intent_confidence": 93}, "`intent_confidence` must be a number from 0 to 1"),
        ({"intent_confidence": True}, "`intent_confidence` must be a number"),
        ({"active_domains": "hotel"}, "`active_domains` must be a list"),
        ({"reply": "hello"}, "any of the keys response"),
        ("hello", "expected an object"),
    ],
)
def test_a_bad_turn_is_named_with_its_file_and_dialogue(tmp_path, turn, complaint):
    (tmp_path / "bad.json").write_text(json.dumps({"d1": [{"response": "fine"}, turn]}))
    with pytest.raises(InputError, match=rf"bad\.json, dialogue d1, turn 2: .*{complaint}"):
        read_predictions(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("[]", "an object of dialogues"),
        ("{}", "an object of dialogues"),
        ('{"d1": {}}', "dialogue d1: expected a list"),
    ],
)
def test_a_file_of_another_shape_is_refused(tmp_path, content, complaint):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(InputError, match=complaint):
        read_predictions(tmp_path / "bad.json")
