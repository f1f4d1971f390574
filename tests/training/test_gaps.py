import numpy as np
import pytest

from pptod.dialogue import Task
from pptod.training.dataset import SHARED, TASKS
from pptod.training.gaps import with_gaps

END = 1


def row(*tasks):
    marks = [SHARED, *map(TASKS.index, tasks)]
    return {"input": [*range(2, 2002), END], "tokens": [0] * len(marks), "labels": [7] * len(marks), "tasks": marks}


def thinned(whole, rate):
    return with_gaps([whole], rate, np.random.default_rng(0))[0]


def test_an_intent_example_loses_its_share_of_the_input_and_nothing_else():
    whole = row(Task.NLU)
    thin = thinned(whole, 0.25)
    assert len(thin["input"]) == pytest.approx(1500, abs=60)
    assert thin["input"][:-1] == sorted(thin["input"][:-1])
    assert thin | {"input": whole["input"]} == whole == row(Task.NLU)


def test_the_end_of_the_input_stays():
    assert thinned(row(Task.NLU), 1)["input"] == [END]


@pytest.mark.parametrize(("tasks", "rate"), [([Task.NLU], 0), ([Task.DST], 0.5), ([Task.NLU, Task.DST], 0.5)])
def test_other_rows_stay_whole(tasks, rate):
    assert thinned(row(*tasks), rate) == row(*tasks)
