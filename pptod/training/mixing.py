"""How much of each corpus and task an epoch holds."""

from collections.abc import Sequence
from math import ceil

from pptod.corpora import read_card
from pptod.errors import InputError
from pptod.training.batches import Share
from pptod.training.data import Part
from pptod.training.dataset import TASKS
from pptod.training.recipe import Recipe


def mix(parts: Sequence[Part], recipe: Recipe) -> list[Share]:
    """A corpus's task is seen in proportion to its weights times the corpus's size to the power 1 / temperature."""
    names = [part.corpus.name for part in parts]
    known = {*names, *TASKS, *(f"{name}.{task}" for name in names for task in TASKS)}
    if unknown := recipe.weights.keys() - known:
        raise InputError(
            f"--weights: {min(unknown)!r} is no corpus of this run ({', '.join(names)}), "
            f"no task ({', '.join(TASKS)}) and no pair such as {names[0]}.{TASKS[0]}."
        )
    largest = max(len(part.rows) for part in parts)
    sizes = [(len(part.rows) / largest) ** (1 / recipe.temperature) for part in parts]
    scale = sum(len(part.rows) for part in parts) / sum(sizes)
    shares = []
    for part, size in zip(parts, sizes, strict=True):
        weights = _task_weights(part, recipe.weights)
        most = max(weights)
        shares.append(Share(max(1, ceil(round(size * scale * most, 6))), tuple(weight / most for weight in weights)))
    return shares


def _task_weights(part: Part, weights: dict[str, float]) -> list[float]:
    name, card = part.corpus.name, read_card(part.corpus)
    whole = weights.get(name, card.weight if card else 1.0)
    return [
        whole * weights.get(f"{name}.{task}", weights.get(task, 1.0)) if part.tally.examples[task] else 0.0
        for task in TASKS
    ]
