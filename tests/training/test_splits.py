from pptod.corpora import Corpus
from pptod.dialogue import Dialogue, Turn
from pptod.schema import Schema
from pptod.training.splits import OVERLAP, choose_splits


def corpus(**splits):
    def reader(texts):
        return lambda: (Dialogue(text, (Turn(text, "Yes."),)) for text in texts)

    return Corpus("sample", Schema(), {name: reader(texts) for name, texts in splits.items()})


def choose(corpora, **options):
    return choose_splits(corpora, **{"fraction": 1, "generated": 0, "seed": 0, "shots": None, "excluded": ()} | options)


def numbered(word, count):
    return [f"{word} {number}" for number in range(count)]


def ids(chosen, split):
    return [dialogue.id for dialogue in chosen.dialogues(split)]


def test_a_fraction_is_seeded_and_cuts_dev_to_match():
    whole = corpus(train=numbered("train", 200), dev=numbered("dev", 40))
    first, again, other = (choose([whole], fraction=0.05, seed=seed)[0] for seed in (1, 1, 2))
    assert (len(ids(first, "train")), len(ids(first, "dev"))) == (10, 2)
    assert ids(first, "train") == ids(again, "train") != ids(other, "train")


def test_dev_is_split_off_where_there_is_none():
    [chosen] = choose([corpus(train=numbered("train", 50))])
    assert len(ids(chosen, "dev")) == 5
    assert sorted(ids(chosen, "train") + ids(chosen, "dev")) == sorted(numbered("train", 50))


def test_a_test_dialogue_tokenised_another_way_is_dropped_from_training_and_counted():
    logs = corpus(train=["I do n't mind , thanks .", "A ferry"], dev=["A bus"])
    benchmark = corpus(train=["A tram"], dev=["A boat"], test=["I don't mind, thanks."])
    chosen, kept = choose([logs, benchmark])
    assert ids(chosen, "train") == ["A ferry"]
    assert chosen.skipped == {OVERLAP: 1}
    assert "test" not in kept.splits
