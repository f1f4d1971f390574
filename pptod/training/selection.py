"""Measures the model under training on dev, to choose the checkpoint that is kept."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from pptod.assistant import Assistant, DialogueModel
from pptod.checkpoint import Manifest
from pptod.database import Database
from pptod.decoding.pytorch import TorchDecoder
from pptod.dialogue import Dialogue
from pptod.scoring import score
from pptod.scoring.rollout import predict
from pptod.training.data import Part
from pptod.training.dataset import Tally, dialogue_rows
from pptod.training.recipe import Recipe
from pptod.training.trainer import Trainer

_SELECTING = ("joint_goal_accuracy", "combined", "intent_accuracy")


def measure(
    trainer: Trainer, parts: Sequence[Part], manifest: Manifest, recipe: Recipe
) -> tuple[float, dict[str, Any]]:
    """One figure, the higher the better, and each corpus's scores."""
    measuring = _losses if recipe.select_by == "loss" else _scores
    scores = {part.corpus.name: measuring(trainer, part, part.dev[: recipe.dev_dialogues], manifest) for part in parts}
    figures = [
        -value if recipe.select_by == "loss" else value
        for measured in scores.values()
        for name, value in measured.items()
        if name in _SELECTING or name.endswith("_loss") or (name == "bleu" and "combined" not in measured)
    ]
    # With nothing to measure, every evaluation ties and the last one wins.
    return fmean(figures or [0.0]), scores


def _losses(trainer: Trainer, part: Part, dev: Sequence[Dialogue], manifest: Manifest) -> dict[str, float]:
    rows = list(dialogue_rows(dev, part.corpus, part.prompter, manifest.tasks, Tally()))
    return {f"{task}_loss": round(loss, 4) for task, loss in trainer.losses(rows).items()} if rows else {}


def _scores(trainer: Trainer, part: Part, dev: Sequence[Dialogue], manifest: Manifest) -> dict[str, float]:
    model = DialogueModel(part.prompter, TorchDecoder(trainer.t5), manifest)
    model.drop_acts()
    assistant = Assistant(model, part.corpus.database or Database(part.corpus.schema, {}))
    scores = score(predict(assistant, dev), part.corpus, dev)
    return {name: value for name, value in scores.items() if isinstance(value, float)}
