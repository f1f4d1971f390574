from collections import Counter
from types import SimpleNamespace

import pytest

from pptod.corpora import Corpus
from pptod.errors import InputError
from pptod.schema import Schema
from pptod.training.batches import Share
from pptod.training.mixing import mix
from pptod.training.recipe import load_recipe


def part(name, rows, *tasks):
    tally = SimpleNamespace(examples=Counter(tasks))
    return SimpleNamespace(corpus=Corpus(name, Schema(), {}), rows=range(rows), tally=tally)


def shares(**flags):
    parts = [part("talks", 900, "dst", "pol", "nlg"), part("intents", 100, "nlu")]
    return mix(parts, load_recipe("pretrain", "default", {"data": ["."], "output": ".", **flags}))


def test_by_default_an_epoch_holds_every_row_once():
    assert shares() == [Share(900, (0, 1, 1, 1)), Share(100, (1, 0, 0, 0))]


def test_a_temperature_of_two_draws_by_the_square_root_of_the_size():
    assert [share.draws for share in shares(temperature=2)] == [750, 250]


def test_the_weights_of_a_corpus_and_of_a_task_multiply():
    weights = ["talks=0.5", "dst=4", "talks.nlg=2", "nlg=9", "nlu=3"]
    assert shares(weights=weights) == [Share(1800, (0, 1, 0.25, 0.5)), Share(300, (1, 0, 0, 0))]


@pytest.mark.parametrize(("weight", "said"), [("talk=2", "talks, intents"), ("talks", "NAME=WEIGHT"), ("dst=0", "0")])
def test_a_bad_weight_is_refused(weight, said):
    with pytest.raises(InputError, match=said):
        shares(weights=[weight])
