import subprocess
import sys
from dataclasses import replace

import pytest

from pptod.corpora import multiwoz
from pptod.corpora.corpus import Corpus
from pptod.corpora.multiwoz.labels import SCHEMA
from pptod.database import Database
from pptod.dialogue import Dialogue, Goal, Turn
from pptod.errors import InputError
from pptod.schema import Schema
from pptod.scoring import Prediction, read_predictions, score

PLAIN = Corpus("plain", Schema(), {})
NORTH, SOUTH = {"hotel": {"area": "north"}}, {"hotel": {"area": "south"}}
OFFER = "ring [name] on [phone] today"
VISIT = Dialogue(
    "d1",
    (Turn("?", state=NORTH, reference=OFFER, template="unused"),),
    goals={"hotel": Goal(NORTH["hotel"], ("phone",))},
)


@pytest.fixture(scope="module")
def woz():
    tables = {
        "hotel": [{"name": "otter inn", "area": "north"}, {"name": "tern rooms", "area": "south"}],
        "restaurant": [{"name": "bramble"}],
        "attraction": [{"name": "clock museum"}],
        "train": [{"trainID": "TR1"}],
    }
    return Corpus("woz", SCHEMA, {}, Database(SCHEMA, tables), card="multiwoz", note="A small one.")


def test_a_perfect_system_gets_every_multiwoz_score(woz):
    assert score({"d1": [Prediction("Ring [value_name] on [hotel_phone] today", NORTH)]}, woz, [VISIT]) == {
        "joint_goal_accuracy": 100,
        "joint_goal_accuracy_unnormalised": 100,
        "inform": 100,
        "success": 100,
        "bleu": 100,
        "combined": 200,
        "mean_reply_length": 5,
        "turns": 1,
        "oracles": [],
        "coverage": {"dialogues": 100, "turns": 100, "states": 100, "responses": 100},
        "note": "A small one.",
    }


def test_success_needs_inform_and_the_answers(woz):
    predictions = {
        "right": [Prediction(OFFER, NORTH, ("hotel",))],
        "no phone": [Prediction("try [name]", NORTH, ("hotel",))],
        "wrong venue": [Prediction(OFFER, SOUTH, ("hotel",))],
        "wrong domain": [Prediction(OFFER, NORTH, ("taxi",))],
    }
    scores = score(predictions, woz, [replace(VISIT, id=name) for name in predictions])
    assert (scores["inform"], scores["success"], scores["joint_goal_accuracy"]) == (50, 25, 75)


def test_one_turn_without_a_state_brings_in_the_gold_states_and_says_so(woz):
    predictions = {"d1": [Prediction(OFFER, SOUTH)], "d2": [Prediction(OFFER)]}
    scores = score(predictions, woz, [VISIT, replace(VISIT, id="d2")])
    assert (scores["success"], scores["oracles"]) == (100, ["state"])
    assert (scores["joint_goal_accuracy"], scores["coverage"]["states"]) == (0, 50)


def test_inform_needs_responses_goals_and_a_database(woz):
    whole = {"d1": [Prediction(OFFER, NORTH)]}
    assert "inform" not in score({"d1": [Prediction(state=NORTH)]}, woz, [VISIT])
    assert "inform" not in score(whole, woz, [replace(VISIT, goals=None)])
    assert "inform" not in score(whole, replace(woz, database=None), [VISIT])


def test_what_the_scorer_does_not_know_is_listed(woz):
    predictions = {"d1": [Prediction("try [venue]", {"hotel": {"district": "north", "food": "thai"}})]}
    assert score(predictions, woz, [VISIT])["ignored"] == ["[venue]", "hotel district"]


def test_what_is_there_is_scored_and_the_coverage_reported():
    turns = (Turn("?", intent="hire"), Turn("?", intent="return"), Turn("?"), Turn("?", intent="hire"))
    predictions = {"d1": [Prediction(intent="hire", state={})] * 3}
    assert score(predictions, PLAIN, iter([Dialogue("d1", turns), Dialogue("d2", turns[:1])])) == {
        "intent_accuracy": 50,
        "turns": 3,
        "oracles": [],
        "coverage": {"dialogues": 50, "turns": 60, "intents": 50},
    }


def intent_scores(*answers):
    """Each answer is a predicted intent, its confidence and the label."""
    predictions = {"d1": [Prediction(intent=intent, intent_confidence=sureness) for intent, sureness, _ in answers]}
    scores = score(predictions, PLAIN, [Dialogue("d1", tuple(Turn("?", intent=label) for *_, label in answers))])
    return {name: value for name, value in scores.items() if isinstance(value, float)}


def test_out_of_scope_turns_are_scored_apart_from_the_others():
    stray = "out_of_scope"
    pairs = [("hire", "hire"), (stray, "hire"), (stray, stray), *[("hire", stray)] * 3, (stray, "return")]
    assert intent_scores(*((ours, None, label) for ours, label in pairs)) == {
        "intent_accuracy": 33.33,
        "out_of_scope_recall": 25,
        "out_of_scope_precision": 33.33,
    }


def test_a_share_of_no_turns_is_left_out():
    assert intent_scores(("hire", None, "out_of_scope")) == {"out_of_scope_recall": 0}
    assert intent_scores(("out_of_scope", 0.1, "hire")) == {"intent_accuracy": 0}


def test_the_calibration_error_compares_confidence_with_accuracy_in_each_bin():
    fair = [("hire", 0.5, "hire"), ("hire", 0.5, "return")]
    too_sure = [("hire", 1.0, "hire"), ("hire", 0.95, "out_of_scope")]
    scores = intent_scores(*fair, *too_sure, ("hire", 0.25, "hire"), ("out_of_scope", 0.1, "out_of_scope"))
    assert scores["intent_calibration_error"] == pytest.approx(100 * (0 + 0.95 + 0.75) / 5)


def test_bleu_falls_back_on_templates_and_counts_a_placeholder_as_one_word():
    dialogue = Dialogue("d1", (Turn("?", template="The [frame size] bike is ready"),))
    scores = score({"d1": [Prediction("the [frame size] bike is gone")]}, PLAIN, [dialogue])
    assert scores["bleu"] == pytest.approx(100 * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** (1 / 4), abs=0.01)


def test_an_unknown_id_is_named_beside_a_known_one():
    with pytest.raises(InputError, match=r"mine\.json, dialogue D1\.json: not among .* spelt like 'd1'"):
        score({"D1.json": [Prediction("hello")]}, PLAIN, [VISIT], source="mine.json")


def test_a_turn_too_many_is_named():
    with pytest.raises(InputError, match="dialogue d1, turn 2: the dialogue ends with turn 1"):
        score({"d1": [Prediction("hello")] * 2}, PLAIN, [VISIT])


def test_the_scorer_loads_no_model_library_and_leaves_them_importable():
    program = "import sys, pptod.scoring; assert not {'torch', 'transformers'} & set(sys.modules); import transformers"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("system", "inform", "success", "bleu", "oracles"),
    [("pptod", 83.1, 72.7, 18.04, []), ("uniconv", 66.7, 58.7, 17.98, []), ("lava", 95.7, 93.3, 10.78, ["state"])],
)
def test_published_systems_get_the_standard_evaluators_scores(corpora, system, inform, success, bleu, oracles):
    corpus = multiwoz.read(corpora("multiwoz21-899"))
    predictions = read_predictions(corpora("multiwoz-predictions") / f"{system}.json")
    scores = score(predictions, corpus, corpus.dialogues("test"))
    assert [scores["inform"], scores["success"], scores["bleu"]] == pytest.approx([inform, success, bleu], abs=0.3)
    assert scores["oracles"] == oracles
