from types import SimpleNamespace

import pytest

from pptod.training.budget import count_evaluations


@pytest.mark.parametrize(
    ("card", "dev", "given", "evaluations"),
    [("multiwoz", 9, None, 1), ("multiwoz", 50, None, 3), ("domain", 60, None, 1), ("multiwoz", 9, 4, 4)],
)
def test_a_dev_set_that_would_choose_by_luck_keeps_the_last_step(recipe, card, dev, given, evaluations):
    part = SimpleNamespace(corpus=SimpleNamespace(card=card), dev=range(dev))
    assert count_evaluations(recipe(evaluations=given), [part]) == evaluations
