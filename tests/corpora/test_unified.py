import json
import zipfile

import pytest

from pptod.dialogue import Act, Move
from pptod.errors import InputError

ONTOLOGY = {"domains": {"ferry": {"description": "crossings", "slots": {"port": {"description": "where to"}}}}}


def said(speaker, text, *acts, **labels):
    listed = [{"intent": intent, "domain": "ferry", "slot": slot, "value": value} for intent, slot, value in acts]
    return {"speaker": speaker, "utterance": text, "dialogue_acts": {"non-categorical": listed}, **labels}


def record(split, *turns, dataset="ferries"):
    return {"dataset": dataset, "data_split": split, "dialogue_id": split, "domains": ["ferry"], "turns": turns}


STATE = {"ferry": {"port": "Hoy|hoy", "car": "True", "day": ""}}
TURNS = (
    said("user", "Yes, to Hoy by car. How much?", ("affirm", "", ""), ("request", "fare", ""), state=STATE),
    said("system", "There are 3 to Hoy, at 12.50.", ("inform", "choice", "3"), ("offer", "fare", "12.50")),
)


def test_an_archive_gives_its_splits_schema_and_labels(opened, tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("data/dialogues.json", json.dumps([record("validation", *TURNS), record("train")]))
        archive.writestr("data/ontology.json", json.dumps(ONTOLOGY))
    corpus = opened({"dummy_data.json": [record("test", *TURNS)]})
    ferry = corpus.schema.domains["ferry"]
    assert (list(ferry.search), list(ferry.inform)) == (["port", "car", "day"], ["fare"])
    assert (ferry.search["port"].description, list(corpus.splits)) == ("where to", ["dev", "train"])
    (turn,) = next(corpus.dialogues("dev")).turns
    assert (turn.state, turn.asked, turn.moves) == ({"ferry": {"port": "Hoy", "car": "yes"}}, ("fare",), (Move.YES,))
    assert turn.acts == (Act("ferry", "inform", ("count",)), Act("ferry", "recommend", ("fare",)))
    assert turn.template == "There are [count] to [port], at [fare]."
    assert (list(corpus.dialogues("train")), corpus.skipped) == ([], {"the user says nothing": 1})


def test_a_label_that_the_corpus_never_fills_in_is_missing_and_not_empty(opened):
    turns = (said("user", "To Hoy.", ("inform", "port", "Hoy"), state=STATE), said("system", "Take the Puffin."))
    corpus = opened({"data/dialogues.json": [record("train", *turns, dataset="woz")], "data/ontology.json": ONTOLOGY})
    (turn,) = next(corpus.dialogues("train")).turns
    assert (turn.asked, turn.moves, turn.acts, turn.template) == (None,) * 4
    assert corpus.card == "woz"


def test_the_sample_does_not_stand_in_for_a_broken_archive(opened):
    with pytest.raises(InputError, match="not in a known layout"):
        opened({"data.zip": "cut off", "dummy_data.json": [record("train", *TURNS)]})


def test_a_record_without_its_split_is_named(opened):
    with pytest.raises(InputError, match=r"dummy_data\.json, record 2: .*it has no 'data_split'"):
        opened({"dummy_data.json": [record("train", *TURNS), {"dataset": "ferries"}]})
