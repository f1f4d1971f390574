"""Turns a recipe's length, in epochs or minutes, into a number of steps."""

import sys
import time
from bisect import bisect
from collections.abc import Callable, Sequence
from math import ceil
from statistics import fmean

from accelerate.utils import broadcast_object_list

from pptod.training.batches import Batches
from pptod.training.data import Part
from pptod.training.dataset import row_tokens
from pptod.training.recipe import Recipe, RunRecipe
from pptod.training.trainer import Trainer

_EPOCHS = 5
_EVALUATIONS = 3
_LEAST_DEV = 50  # dialogues
_TIMED_STEPS = 6
_SIZED_STEPS = 100
_SELECTION_SHARE = 0.08  # the most of the time that dev may take
_SPARE_SHARE = 0.04  # for saving, and for steps that run slower than the timed ones
# What a dev turn costs, in training turns. A loss needs one pass; a score needs a pass for each token.
_DEV_COST = {"loss": 0.45, "score": 0.8}


def resolve_length(
    recipe: Recipe, trainer: Trainer, batches: Batches, parts: Sequence[Part], started: float
) -> tuple[int, int]:
    """The number of steps, and of dev dialogues from each corpus. The main process decides for all."""
    if recipe.max_minutes is None:
        # Generated dialogues are plentiful, so none need be seen twice.
        epochs = recipe.epochs or (1 if _is_generated(recipe, parts) else _EPOCHS)
        return recipe.max_steps or ceil(epochs * batches.epoch_rows / recipe.batch_size), recipe.dev_dialogues
    token_seconds = _time_a_token(trainer, batches)
    # One process evaluates alone.
    dev_token_seconds = token_seconds * _DEV_COST[recipe.select_by] * trainer.accelerator.num_processes

    def selection_seconds(most: int) -> float:
        tokens = sum(min(most, len(part.dev)) * part.tally.tokens / part.tally.dialogues for part in parts)
        return count_evaluations(recipe, parts) * tokens * dev_token_seconds

    step_tokens = fmean(sum(map(row_tokens, batches[number])) for number in range(_SIZED_STEPS))
    return fit_into_minutes(recipe, token_seconds * step_tokens, selection_seconds, started)


def fit_into_minutes(
    recipe: RunRecipe, step_seconds: float, selection_seconds: Callable[[int], float], started: float
) -> tuple[int, int]:
    """`selection_seconds` is what all evaluations take on so many dev dialogues from each corpus."""
    seconds = 60 * (recipe.max_minutes or 0)
    sizes = range(1, recipe.dev_dialogues + 1)
    dev_dialogues = max(1, bisect(sizes, _SELECTION_SHARE * seconds, key=selection_seconds))
    left = seconds * (1 - _SPARE_SHARE) - (time.monotonic() - started) - selection_seconds(dev_dialogues)
    if left < seconds / 2:
        print(
            f"Reading the data took much of the {recipe.max_minutes:g} minutes, so this run ends late.", file=sys.stderr
        )
        left = seconds / 2
    steps = max(1, int(left / step_seconds))
    steps, dev_dialogues = broadcast_object_list([min(steps, recipe.max_steps or steps), dev_dialogues])
    return steps, dev_dialogues


def count_evaluations(recipe: Recipe, parts: Sequence[Part]) -> int:
    """A dev set that is generated, or small, cannot tell which checkpoint follows people best, so the last is kept."""
    can_tell = not _is_generated(recipe, parts) and sum(len(part.dev) for part in parts) >= _LEAST_DEV
    return recipe.evaluations or (_EVALUATIONS if can_tell else 1)


def _is_generated(recipe: Recipe, parts: Sequence[Part]) -> bool:
    return bool(recipe.generated_dialogues) and all(part.corpus.card == "domain" for part in parts)


def _time_a_token(trainer: Trainer, batches: Batches) -> float:
    """Times real steps at a learning rate of zero, then forgets them."""
    trainer.step(batches[0], 0, 0.0)  # the first one allocates
    started, tokens = time.monotonic(), 0
    for number in range(1, _TIMED_STEPS + 1):
        rows = batches[number]
        trainer.step(rows, number, 0.0)
        tokens += sum(map(row_tokens, rows))
    trainer.forget()
    return (time.monotonic() - started) / tokens
