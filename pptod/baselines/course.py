"""Puts any baseline through the training loop."""

import json
import random
import shutil
import time
import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from functools import lru_cache, partial
from itertools import chain
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import set_seed

from pptod.baselines import load_method
from pptod.baselines.baseline import Baseline, BaselineRecipe, Data
from pptod.baselines.saved import save_baseline
from pptod.checkpoint import read_database, write_database
from pptod.corpora import Corpus, open_corpus
from pptod.dialogue import Dialogue
from pptod.errors import InputError
from pptod.training.budget import fit_into_minutes
from pptod.training.course import Course, Step
from pptod.training.licences import lineage
from pptod.training.model_card import Subject
from pptod.training.processes import is_sharded
from pptod.training.run import train
from pptod.training.splits import choose_splits, generated_for
from pptod.training.trainer import not_finite

_POOL = 8  # batches whose examples are sorted by length together
_TIMED_STEPS = 10
_TIMED_DIALOGUES = 16


def train_method(recipe: Any, started: float | None = None) -> dict[str, Any] | None:
    kind = load_method(recipe.method)
    return train(recipe, started, partial(BaselineCourse, kind) if issubclass(kind, Baseline) else kind)


class BaselineCourse(Course):
    trainer: _Trainer

    def __init__(self, kind: type[Baseline], recipe: BaselineRecipe, accelerator: Accelerator, scratch: Path) -> None:
        if accelerator.num_processes > 1 or is_sharded(accelerator):
            raise InputError(f"{recipe.method} is small and trains in one process. Start it with `pptod finetune`.")
        self._recipe, self._fixed = recipe, scratch / "checkpoint"
        labelled, logs = _choose(kind, recipe)
        self.corpora = [*labelled, *logs]
        self._lineage = lineage(recipe.pretrained, self.corpora)
        self._train = [[each for each in corpus.dialogues("train") if each.turns] for corpus in self.corpora]
        self.checksums = [zlib.crc32(ascii(dialogues).encode()) for dialogues in self._train]
        self._dev = [(corpus, _sample([*corpus.dialogues("dev")], recipe)) for corpus in labelled]
        self._fixed.mkdir()
        write_database(self._fixed, [corpus.database or corpus.schema for corpus in labelled])
        train_split, unlabelled = (
            [each for dialogues in part for each in dialogues]
            for part in (self._train[: len(labelled)], self._train[len(labelled) :])
        )
        data = Data(labelled, train_split, unlabelled, read_database(self._fixed))

        set_seed(recipe.seed)
        loading = time.monotonic()
        self._assets = json.loads(json.dumps(kind.gather(recipe, data)))  # as a loaded model gets them
        self._model = model = kind(recipe, data.database, self._assets)
        model.initialise()
        self.uncounted = time.monotonic() - loading
        model.to(accelerator.device)
        self._examples = model.examples(data)
        if not self._examples:
            raise InputError(f"{', '.join(each.name for each in labelled)} gives {recipe.method} no training example.")
        self._lengths = np.array([model.length(each) for each in self._examples])
        self._epoch = lru_cache(maxsize=1)(self._draw)
        self.epoch_steps = ceil(len(self._examples) / recipe.batch_size)
        self.evaluations = recipe.evaluations
        self.trainer = _Trainer(model, recipe, accelerator)

    def length(self, started: float) -> tuple[int, int]:
        recipe = self._recipe
        most = recipe.max_steps or ceil((recipe.epochs or 1) * self.epoch_steps)
        if recipe.max_minutes is None:
            return most, recipe.dev_dialogues
        step_seconds, dialogue_seconds = self._time()

        def selection_seconds(count: int) -> float:
            return self.evaluations * dialogue_seconds * sum(min(count, len(dev)) for _, dev in self._dev)

        steps, dev_dialogues = fit_into_minutes(recipe, step_seconds, selection_seconds, started)
        return min(steps, most), dev_dialogues

    def step(self, step: Step) -> float:
        epoch, place = divmod(step.number, int(self.epoch_steps))
        set_seed(int(np.random.default_rng((self._recipe.seed, step.number)).integers(2**32)))
        return self.trainer.step([self._examples[index] for index in self._epoch(epoch)[place]], step)

    @torch.no_grad()
    def measure(self, dev_dialogues: int) -> tuple[float, dict[str, dict[str, float]]]:
        model = self._model.eval()
        model.calibrate([each for _, dev in self._dev for each in dev[:dev_dialogues]])
        evaluations = {corpus.name: model.evaluate(corpus, dev[:dev_dialogues]) for corpus, dev in self._dev if dev}
        scores = {
            corpus: {name: value for name, value in evaluation.scores.items() if isinstance(value, float)}
            for corpus, evaluation in evaluations.items()
        }
        # With nothing to measure, every evaluation ties and the last one wins.
        return fmean([each[model.selects_by] for each in scores.values() if model.selects_by in each] or [0.0]), scores

    def save(self, folder: Path) -> None:
        shutil.copytree(self._fixed, folder, dirs_exist_ok=True)
        save_baseline(self._model, self._assets, folder)

    def subject(self) -> Subject:
        start = f"`{self._recipe.pretrained}`" if self._recipe.pretrained else "random weights"
        data = [
            (corpus, len(dialogues), sum(len(each.turns) for each in dialogues))
            for corpus, dialogues in zip(self.corpora, self._train, strict=True)
        ]
        origin, usage = f"A {self._model.role}, trained from {start}.", "```sh\npptod evaluate this-folder DATA\n```"
        return Subject(self._model.title, "pptod", origin, usage, self._lineage, data)

    def _draw(self, epoch: int) -> list[np.ndarray]:
        """An epoch's batches: every example once, among others of about its length."""
        chance = np.random.default_rng((self._recipe.seed, epoch, 0))
        order = chance.permutation(len(self._examples))
        pools = np.array_split(order, ceil(self.epoch_steps / _POOL))
        ordered = np.concatenate([pool[self._lengths[pool].argsort(kind="stable")] for pool in pools])
        batches = np.array_split(ordered, int(self.epoch_steps))
        return [batches[index] for index in chance.permutation(len(batches))]

    def _time(self) -> tuple[float, float]:
        """Seconds a step and a dev dialogue. The steps span the run, which may have phases, and are then undone."""
        fresh = deepcopy(self.trainer.save_state(self._fixed))
        self.step(Step(0, _TIMED_STEPS, 0.0))  # the first one allocates
        started = time.monotonic()
        for number in range(_TIMED_STEPS):
            self.step(Step(number, _TIMED_STEPS, self._recipe.learning_rate))
        stepped = time.monotonic()
        self.measure(_TIMED_DIALOGUES)
        measuring = time.monotonic() - stepped
        self.trainer.load_state(fresh, self._fixed)
        dialogues = sum(len(dev[:_TIMED_DIALOGUES]) for _, dev in self._dev)
        return (stepped - started) / _TIMED_STEPS, measuring / max(1, dialogues)


class _Trainer:
    layout: str | None = None

    def __init__(self, model: Baseline, recipe: BaselineRecipe, accelerator: Accelerator) -> None:
        self.accelerator = accelerator
        self._model = model
        self._max_norm = recipe.max_norm
        groups = [
            {"params": [weight], "weight_decay": recipe.weight_decay if weight.dim() > 1 else 0.0}
            for weight in model.parameters()
            if weight.requires_grad
        ]
        self._optimizer = torch.optim.AdamW(groups, fused=True)

    def step(self, examples: Sequence[Any], step: Step) -> float:
        model = self._model.train()
        rates = {weight: rate for part, rate in model.rates(step) for weight in part.parameters()}
        for group in self._optimizer.param_groups:
            group["lr"] = rates.get(group["params"][0], step.learning_rate)
        with self.accelerator.autocast():
            loss = model.loss(examples, step)
        loss.backward()
        if not torch.isfinite(loss + torch.nn.utils.clip_grad_norm_(model.parameters(), self._max_norm)):
            raise not_finite(step.number)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return loss.item()

    def whole(self) -> AbstractContextManager[None]:
        return nullcontext()

    def save_state(self, shards: Path) -> dict[str, Any]:
        return {"model": self._model.state_dict(), "optimizer": self._optimizer.state_dict()}

    def load_state(self, state: dict[str, Any], shards: Path) -> None:
        self._model.load_state_dict(state["model"])
        self._optimizer.load_state_dict(state["optimizer"])


def _choose(kind: type[Baseline], recipe: BaselineRecipe) -> tuple[list[Corpus], list[Corpus]]:
    """The corpora with the method's labels, and the logs without. `fraction` thins only the former."""
    labelled, logs = [], []
    for corpus in map(open_corpus, recipe.data):
        generated = generated_for(corpus, min(1, recipe.generated_dialogues), recipe.seed)
        given = corpus.dialogues("train") if "train" in corpus.splits else ()
        if any(map(kind.learns_from, chain(generated, given))):
            labelled.append(corpus)
        elif kind.reads_logs:
            logs.append(corpus)
        else:
            raise InputError(
                f"{corpus.name} has no {kind.labels} to train {recipe.method} on. Give --data that has some."
            )
    if not labelled:
        raise InputError(f"{logs[0].name} has no {kind.labels}. Give a corpus with {kind.labels} too, as more --data.")
    choose = partial(choose_splits, seed=recipe.seed, shots=None)
    excluded = [open_corpus(path) for path in recipe.exclude]
    chosen = choose(
        labelled,
        fraction=recipe.fraction,
        generated=recipe.generated_dialogues,
        excluded=excluded,
        dev_share=recipe.dev_share,
    )
    # Nothing is measured on a log, so it gives dev the least that it can.
    unseen = [*excluded, *chosen, *(corpus for corpus in labelled if len(corpus.splits) > 1)]
    return chosen, choose(logs, fraction=1, generated=0, excluded=unseen, dev_share=0) if logs else []


def _sample(dev: list[Dialogue], recipe: BaselineRecipe) -> list[Dialogue]:
    """Shuffled, so that any first few are a fair sample."""
    return random.Random(recipe.seed).sample(dev, min(len(dev), recipe.dev_dialogues))
