import pytest

from pptod.corpora import open_corpus, read_card
from pptod.corpora.cards import all_cards
from pptod.dialogue import Task

LABELS = {Task.NLU: "intent", Task.DST: "state", Task.POL: "acts", Task.NLG: "template"}


def test_each_of_the_papers_corpora_has_a_card():
    papers = "metalwoz snips clinc150 atis kvret woz camrest676 msr-e2e frames taskmaster sgd"
    assert set(papers.split()) <= all_cards().keys()


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("atis", {"train": 4478, "dev": 500, "test": 893}),
        ("banking77", {"train": 10003, "test": 3080}),
        ("camrest676", {"train": 676}),
        ("clinc150", {"train": 15000 + 100, "dev": 3000 + 100, "test": 4500 + 1000}),  # in and out of scope
        ("kvret", {"train": 2425 - 1, "dev": 302, "test": 304}),  # one is empty
        ("snips", {"train": 13784, "dev": 700}),
        ("woz", {"train": 600, "dev": 200, "test": 400}),
    ],
)
def test_real_corpora_have_their_publishers_sizes_and_their_cards_tasks(corpora, name, counts):
    corpus = open_corpus(corpora(name))
    splits = {split: list(corpus.dialogues(split)) for split in corpus.splits}
    assert {split: len(dialogues) for split, dialogues in splits.items()} == counts
    turns = [turn for dialogue in splits["train"] for turn in dialogue.turns]
    labelled = tuple(task for task, label in LABELS.items() if any(getattr(turn, label) for turn in turns))
    assert (corpus.card, read_card(corpus).tasks) == (name, labelled)
