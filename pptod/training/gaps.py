"""Leaves tokens out of intent examples, so that a model which sees a few texts many times leans on no one word."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from pptod.dialogue import Task
from pptod.training.dataset import SHARED, TASKS, Row

_INTENT_ONLY = {SHARED, TASKS.index(Task.NLU)}


def with_gaps(rows: Sequence[Row], rate: float, random: np.random.Generator) -> list[Row]:
    """A row that also teaches another task stays whole, as those copy from their input."""

    def thin(row: Row) -> Row:
        *text, end = row["input"]
        return row | {"input": [*compress(text, random.random(len(text)) >= rate), end]}

    return [thin(row) if _INTENT_ONLY.issuperset(row["tasks"]) else row for row in rows]
