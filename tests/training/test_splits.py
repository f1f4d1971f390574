from collections import Counter
from dataclasses import replace

import pytest

from pptod.corpora import Corpus, open_corpus
from pptod.dialogue import Dialogue, Turn
from pptod.errors import InputError
from pptod.schema import Schema
from pptod.training.splits import OVERLAP, choose_splits


def corpus(**splits):
    def reader(texts):
        return lambda: (Dialogue(text, (Turn(text, "Yes."),)) for text in texts)

    return Corpus("sample", Schema(), {name: reader(texts) for name, texts in splits.items()})


def holding(dialogues, **others):
    splits = {"train": dialogues, **others}
    return Corpus("sample", Schema(), {name: each.__iter__ for name, each in splits.items()})


def examples(**counts):
    texts = [(text, intent) for intent, count in counts.items() for text in numbered(intent, count)]
    return [Dialogue(text, (Turn(text, intent=intent),)) for text, intent in texts]


def intents(chosen, split):
    return Counter(dialogue.turns[0].intent for dialogue in chosen.dialogues(split))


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


def test_a_long_opening_tells_a_dialogue_whatever_follows_and_a_common_greeting_does_not():
    def talk(*texts):
        return Dialogue(texts[-1], tuple(map(Turn, texts)))

    opening = ("Hello", "I would like to take the night ferry to the islands with two bicycles")
    whole = holding([talk(*opening, "Same"), talk("Hello", "Other")], dev=[talk(*opening, "And a dog")])
    [chosen] = choose([whole])
    assert ids(chosen, "train") == ids(chosen, "train") == ["Other"]
    assert chosen.skipped == {OVERLAP: 1}


def test_excluding_a_corpus_drops_its_dev_and_test_or_all_of_it_if_it_has_neither():
    logs = corpus(train=["A tram", "A boat", "A bus", "A van", "A ferry"], dev=["A cab"])
    others = [corpus(train=["A tram"], dev=["A boat"], test=["A bus"]), corpus(train=["A van"])]
    [chosen] = choose([logs], excluded=others)
    assert ids(chosen, "train") == ["A tram", "A ferry"]
    assert chosen.skipped == {OVERLAP: 3}


def test_a_drawn_dev_set_holds_no_test_dialogue_of_another_corpus():
    [chosen] = choose([corpus(train=numbered("ferry", 50))], excluded=[corpus(test=numbered("ferry", 49))])
    assert ids(chosen, "train") + ids(chosen, "dev") == ["ferry 49"]
    assert chosen.skipped == {OVERLAP: 49}


def test_a_drawn_dev_dialogue_is_dropped_from_another_corpus_too():
    first, second = choose([corpus(train=numbered("ferry", 50)), corpus(train=numbered("ferry", 50), dev=["A cab"])])
    assert ids(second, "train") == ids(first, "train")
    assert second.skipped == {OVERLAP: 5}


def test_an_intent_with_few_examples_keeps_them_all():
    rare = {f"rare{letter}": 4 for letter in "abcdefghij"}
    [chosen] = choose([holding(examples(common=60, **rare))])
    assert intents(chosen, "dev").keys() == {"common"}
    assert rare.items() <= intents(chosen, "train").items()


@pytest.mark.parametrize("others", [{}, {"dev": examples(refund=3)}])
def test_shots_are_seeded_for_each_intent_and_leave_no_other_label(others):
    whole = holding(examples(hours=40, prices=10, parking=2), **others)
    first, again, other = (choose([whole], shots=10, seed=seed)[0] for seed in (1, 1, 2))
    assert intents(first, "train") == {"hours": 10, "prices": 10, "parking": 2}
    assert ids(first, "train") == ids(again, "train") != ids(other, "train")
    assert ids(first, "dev") == []


def test_shots_are_drawn_from_what_does_not_repeat_the_test_set():
    [chosen] = choose([holding(examples(hours=12), test=examples(hours=10))], shots=2)
    assert ids(chosen, "train") == ["hours 10", "hours 11"]


def test_shots_of_data_without_intents_are_refused():
    with pytest.raises(InputError, match="Use `fraction`"):
        choose([corpus(train=numbered("ferry", 5))], shots=2)


def test_a_table_alone_gives_generated_dialogues_with_a_tenth_for_dev(workshops):
    [chosen] = choose([open_corpus(workshops)], generated=20)
    train, dev = ids(chosen, "train"), ids(chosen, "dev")
    assert (len(train), len(dev), len({*train, *dev})) == (18, 2, 20)


@pytest.mark.parametrize(("generated", "repeats"), [(2, 1), (6, 3), (20, 5)])
def test_a_users_labels_are_repeated_among_generated_dialogues(workshops, generated, repeats):
    labelled = [Dialogue(text, (Turn(text, state={}),)) for text in numbered("labelled", 2)]
    own = [*labelled, Dialogue("bare", (Turn("bare", "Yes."),)), *examples(hours=1)]
    [chosen] = choose([replace(open_corpus(workshops), splits={"train": own.__iter__})], generated=generated)
    seen = Counter(ids(chosen, "train"))
    assert [seen[dialogue.id] for dialogue in own] == [repeats, repeats, 1, 5]


def test_a_users_dev_dialogues_follow_the_generated_ones_and_are_not_trained_on(workshops):
    own = [Dialogue(text, (Turn(text, state={}),)) for text in numbered("own", 20)]
    [chosen] = choose([replace(open_corpus(workshops), splits={"train": own.__iter__})], generated=10)
    dev = ids(chosen, "dev")
    assert [name.startswith("own") for name in dev] == [False, True, True]
    assert not set(dev) & set(ids(chosen, "train"))
