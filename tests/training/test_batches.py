from collections import Counter

import datasets

from pptod.training.batches import Batches, Share, micro_batches


def part(ids, tasks=(0,)):
    return datasets.Dataset.from_list([{"input": [each], "tokens": tasks, "tasks": tasks} for each in ids])


def drawn(batches, steps):
    return [row["input"][0] for step in range(steps) for row in batches[step]]


def test_every_row_comes_once_an_epoch_though_the_batch_size_does_not_divide_it():
    ids = drawn(Batches([part(range(10))], [Share(10)], size=4, seed=0), 5)
    assert sorted(ids[:10]) == sorted(ids[10:]) == list(range(10))
    assert ids[:10] != ids[10:]


def test_a_corpus_is_drawn_by_its_weight():
    ids = drawn(Batches([part([1, 2]), part([3, 4, 5, 6])], [Share(4), Share(4)], size=4, seed=0), 2)
    assert Counter(ids) == {1: 2, 2: 2, 3: 1, 4: 1, 5: 1, 6: 1}


def test_a_task_is_kept_by_its_chance_and_the_shared_words_stay():
    batches = Batches([part(range(1000), (-1, 1, 3, 3))], [Share(1000, (1, 1, 1, 0.25))], size=1000, seed=0)
    kept = Counter(tuple(row["tokens"]) for row in batches[0])
    assert kept.keys() == {(-1, 1), (-1, 1, 3, 3)}
    assert 200 < kept[-1, 1, 3, 3] < 300


def test_a_row_that_keeps_no_task_leaves_the_epoch():
    parts = [part(range(100), (1,)), part(range(100, 1100), (3,))]
    batches = Batches(parts, [Share(100), Share(1000, (1, 1, 1, 0.1))], size=50, seed=0)
    assert 170 < batches.epoch_rows < 230
    assert all(row["tokens"] for step in range(12) for row in batches[step])


def test_one_seed_gives_one_order():
    def order(seed):
        return drawn(Batches([part(range(20))], [Share(20, (0.5, 1, 1, 1))], size=4, seed=seed), 6)

    assert order(1) == order(1) != order(2)


def test_micro_batches_hold_rows_of_like_length_and_divide_among_processes():
    rows = [{"input": [0] * length, "tokens": []} for length in (90, 10, 50, 11, 91, 51, 12, 92)]
    groups = micro_batches(rows, tokens=150, processes=2)
    assert [[len(row["input"]) for row in group] for group in groups] == [[10, 12], [11, 50], [51, 91], [90, 92]]
