from collections import Counter

import datasets

from pptod.training.batches import Batches, micro_batches


def part(ids):
    return datasets.Dataset.from_list([{"input": [each], "tokens": [0]} for each in ids])


def drawn(batches, steps):
    return [row["input"][0] for step in range(steps) for row in batches[step]]


def test_every_row_comes_once_an_epoch_though_the_batch_size_does_not_divide_it():
    ids = drawn(Batches([part(range(10))], [1], size=4, seed=0), 5)
    assert sorted(ids[:10]) == sorted(ids[10:]) == list(range(10))
    assert ids[:10] != ids[10:]


def test_a_corpus_is_drawn_by_its_weight():
    ids = drawn(Batches([part([1, 2]), part([3, 4, 5, 6])], [2, 1], size=4, seed=0), 2)
    assert Counter(ids) == {1: 2, 2: 2, 3: 1, 4: 1, 5: 1, 6: 1}


def test_micro_batches_hold_rows_of_like_length_and_divide_among_processes():
    rows = [{"input": [0] * length, "tokens": []} for length in (90, 10, 50, 11, 91, 51, 12, 92)]
    groups = micro_batches(rows, tokens=150, processes=2)
    assert [[len(row["input"]) for row in group] for group in groups] == [[10, 11], [12, 50], [51, 90], [91, 92]]
