import json

import pytest

from pptod.corpora import OUT_OF_SCOPE, open_corpus
from pptod.dialogue import Turn
from pptod.errors import InputError


def test_an_utterance_is_a_dialogue_with_only_an_intent(tmp_path):
    parts = {
        "train": [["feed the cat", "pet_care"]],
        "val": [["walk the dog", "pet_care"]],
        "oos_train": [["zzz", "oos"]],
    }
    (tmp_path / "data_full.json").write_text(json.dumps(parts))
    corpus = open_corpus(tmp_path)
    assert [each.turns for each in corpus.dialogues("dev")] == [(Turn("walk the dog", intent="pet_care"),)]
    assert [each.turns[0].intent for each in corpus.dialogues("train")] == ["pet_care", OUT_OF_SCOPE]


def test_a_pair_without_its_intent_is_named(tmp_path):
    (tmp_path / "data_full.json").write_text(json.dumps({"train": [["feed the cat"]]}))
    with pytest.raises(InputError, match=r"data_full.json, at train.0"):
        open_corpus(tmp_path)
