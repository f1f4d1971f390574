"""Learns from unlabelled logs: the model tracks them, and then trains on the turns that it was surest of."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil
from pathlib import Path
from random import Random

import datasets
import numpy as np

from pptod.assistant import Assistant, DialogueModel, Result
from pptod.assistant.facts import constraints
from pptod.assistant.second_look import unread
from pptod.checkpoint import Manifest
from pptod.corpora import with_templates
from pptod.corpora.domain_folder import wordings
from pptod.database import Database
from pptod.decoding.pytorch import TorchDecoder
from pptod.dialogue import Dialogue, State, Task, Turn
from pptod.files import staged
from pptod.scoring.rollout import play
from pptod.training.batches import Batches, Share
from pptod.training.data import Logs
from pptod.training.dataset import UNSCORED, Row, Tally, dialogue_rows, store
from pptod.training.recipe import UNFINISHED, Recipe
from pptod.training.trainer import Trainer

_SURE = 0.85  # the share of the turns that the tracker was sure enough of
_KEPT = 0.7  # about the share that is left to learn from, after those that the log itself disputes
# The labels are made once the labelled data has been seen so often, or so much of the run has passed.
_EPOCHS_BEFORE = 4
_LATEST = 0.6
_NOISE = 0.1  # as in T5's pre-training
_NOISE_COST = 0.17  # what that adds to a step's time on a CPU
_COST = 0.4  # of tracking a turn, in turns trained on


@dataclass(frozen=True)
class Timetable:
    """When the logs are labelled, and how much of each later step they get."""

    epoch_steps: float  # of the labelled data
    batch_size: int
    turns: int  # of the logs
    most: float  # of a step

    @property
    def rows(self) -> int:
        """Of a later step. The logs count by their size, as any corpus does."""
        kept = _KEPT * self.turns
        share = min(self.most, kept / (kept + self.epoch_steps * self.batch_size))
        return max(1, round(share * self.batch_size))

    def start(self, steps: int) -> int:
        return min(ceil(_EPOCHS_BEFORE * self.epoch_steps), ceil(_LATEST * steps))

    def cycle(self, number: int, steps: int) -> range:
        """Labelled data that has had all its epochs gets a cycle of its own, as a settled model labels better."""
        if not self._has_two_cycles(steps):
            return range(steps)
        start = self.start(steps)
        return range(start) if number < start else range(start, steps)

    def noise(self, steps: int) -> float:
        """The later steps' dropout. Without it, a settled model has next to nothing to learn from its own labels."""
        return _NOISE if self._has_two_cycles(steps) else 0.0

    def wanted(self, steps: int) -> float:
        """The turns to track: no more than the later steps can use."""
        return min(self.turns, (steps - self.start(steps)) * self.rows / _KEPT)

    def lengthened(self, steps: int) -> int:
        """Adds one pass over the logs, but at most doubles the run."""
        return steps + min(steps, round(_KEPT * self.turns / self.batch_size))

    def shortened(self, steps: int, processes: int) -> int:
        """Leaves the time of dropout, and of labelling, which one process does alone."""
        labelling = _COST * processes * self.wanted(steps) / self.batch_size
        dropout = _NOISE_COST * (steps - self.start(steps)) if self.noise(steps) else 0
        return max(1, int(steps * steps / (steps + labelling + dropout)))

    def _has_two_cycles(self, steps: int) -> bool:
        return self.start(steps) >= _EPOCHS_BEFORE * self.epoch_steps


class SelfLabelling:
    def __init__(self, logs: Sequence[Logs], recipe: Recipe, epoch_steps: float) -> None:
        turns = sum(each.turns for each in logs)
        self.timetable = Timetable(epoch_steps, recipe.batch_size, turns, recipe.self_labelled)
        self.is_done = False
        self._logs = logs
        self._recipe = recipe
        self._folder = recipe.output / UNFINISHED / "self-labelled"
        self._batches: Batches | None = None

    def label(self, trainer: Trainer, manifest: Manifest, steps: int) -> Manifest:
        """Every process must call this. Returns the manifest with the new targets' tokens.

        A resumed run finds the labels that its earlier weights made.
        """
        with trainer.whole():
            if trainer.accelerator.is_main_process and not self._folder.exists():
                with staged(self._folder) as staging:
                    staging.mkdir()
                    self._write(trainer, manifest, steps, staging)
        trainer.accelerator.wait_for_everyone()
        # In memory, as the folder is deleted when the run ends.
        stored = [
            datasets.Dataset.from_file(str(file), in_memory=True) for file in sorted(self._folder.rglob("*.arrow"))
        ]
        if parts := [part for part in stored if len(part)]:
            shares = [Share(len(part)) for part in parts]
            self._batches = Batches(parts, shares, self.timetable.rows, self._recipe.seed)
        self.is_done = True
        tokens = {token for part in parts for labels in part["labels"] for token in labels} - {UNSCORED}
        return manifest.model_copy(update={"vocabulary": tuple(sorted(tokens.union(manifest.vocabulary)))})

    def mixed_into(self, labelled: list[Row], number: int) -> list[Row]:
        own = self._batches[number] if self._batches else []
        return own + labelled[len(own) :]

    def _write(self, trainer: Trainer, manifest: Manifest, steps: int, folder: Path) -> None:
        chance, rng = self.timetable.wanted(steps) / self.timetable.turns, Random(self._recipe.seed)
        tracking = manifest.model_copy(update={"tasks": (Task.DST,)})
        tasks = {Task.DST, Task.NLG}.intersection(manifest.tasks)
        for index, logs in enumerate(self._logs):
            corpus, tally = logs.corpus, Tally()
            model = DialogueModel(logs.prompter, TorchDecoder(trainer.t5, scores=True), tracking)
            assistant = Assistant(model, corpus.database or Database(corpus.schema, {}))
            labelled = self_labelled(assistant, [each for each in logs.dialogues() if rng.random() < chance])
            dialogues = (with_templates(each, corpus) for each in labelled)
            (folder / str(index)).mkdir()
            store(dialogue_rows(dialogues, corpus, logs.prompter, tasks, tally), folder / str(index))
            kept = tally.examples[Task.DST]
            print(f"The model tracked {tally.turns} turns of {corpus.name}, and learns from {kept}.", file=sys.stderr)


def self_labelled(assistant: Assistant, dialogues: Sequence[Dialogue]) -> Iterator[Dialogue]:
    """The dialogues with the assistant's states on its surest turns. The other turns stay as history.

    A turn that changes nothing is easy, so such turns compete only with each other.
    """
    results: list[list[Result]] = [[] for _ in dialogues]
    for index, result in play(assistant, dialogues):
        results[index].append(result)
    by_kind: dict[bool, list[float]] = {}
    for result in chain.from_iterable(results):
        by_kind.setdefault(bool(result.changes), []).append(result.sureness or 0.0)
    least = {kind: np.quantile(each, 1 - _SURE) for kind, each in by_kind.items()}

    for dialogue, tracked in zip(dialogues, results, strict=True):
        turns = []
        previous: State = {}
        for turn, result in zip(dialogue.turns, tracked, strict=True):
            turn = replace(turn, domain=result.domain)
            is_sure = (result.sureness or 0.0) >= least[bool(result.changes)]
            if is_sure and not _is_disputed(turn, result, assistant.database):
                said = wordings(turn.user, previous, result.state, assistant.database)
                turn = replace(
                    turn, previous=previous, state=result.state, said=said, asked=result.asked, moves=result.moves
                )
            turns.append(turn)
            previous = result.session.state
        yield replace(dialogue, turns=tuple(turns))


def _is_disputed(turn: Turn, result: Result, database: Database) -> bool:
    """Whether the message has a value that the state lacks, or the logged reply names only rows that do not fit it.

    A tracker is as sure of a skipped value as of any, and would teach itself to skip more.
    """
    name = result.domain
    values = result.state.get(name, {})
    if unread(turn.user, name, values, database):
        return True
    if not database.has_table(name):
        return False
    domain = database.schema.domains[name]
    named = [{slot: value} for slot, value in database.mentions(name, turn.reply or "") if slot == domain.key]
    rows = [row for each in named for row in database.lookup(name, each).rows]
    return bool(rows) and not any(database.fits(name, row, constraints(domain, values)) for row in rows)
