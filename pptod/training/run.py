"""The training loop, for pre-training and fine-tuning alike."""

import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from accelerate import Accelerator
from accelerate.utils import broadcast_object_list, set_seed

from pptod.checkpoint import Manifest, write_checkpoint_files, write_manifest
from pptod.corpora import open_corpus
from pptod.decoding.pytorch import TorchDecoder
from pptod.training.backbone import choose_prompts, load_model, load_tokenizer
from pptod.training.batches import Batches
from pptod.training.budget import count_evaluations, resolve_length
from pptod.training.calibration import calibrate
from pptod.training.data import Part, manifest_of, prepare
from pptod.training.licences import Lineage, lineage
from pptod.training.log import Log
from pptod.training.mixing import mix
from pptod.training.model_card import model_card
from pptod.training.output import Output, Progress
from pptod.training.processes import finish_together, is_sharded, make_accelerator, one_first, require_same
from pptod.training.recipe import Recipe
from pptod.training.selection import measure
from pptod.training.trainer import Trainer


def train(recipe: Recipe, started: float | None = None) -> dict[str, Any] | None:
    """Runs or resumes a recipe, and returns its report on the main process.

    `max_minutes` counts from `started`, a reading of `time.monotonic`. Every input is checked before the first step.
    """
    started = started or time.monotonic()
    # DeepSpeed logs to standard output, which is the report's. Once installed, it is imported by every save.
    with redirect_stdout(sys.stderr), tempfile.TemporaryDirectory(prefix="pptod-") as scratch:
        run = _set_up(recipe, started, Path(scratch))
        run.train()
    return run.report(started) if run.trainer.accelerator.is_main_process else None


@dataclass(frozen=True)
class _Run:
    recipe: Recipe
    trainer: Trainer
    batches: Batches
    parts: Sequence[Part]
    manifest: Manifest
    lineage: Lineage
    output: Output
    fixed: Path  # the checkpoint's files other than its weights, recipe and card
    progress: Progress

    def train(self) -> None:
        """Every process steps and saves its state. The main one also logs, evaluates and saves the model."""
        recipe, trainer, progress, steps = self.recipe, self.trainer, self.progress, self.progress.max_steps
        count = count_evaluations(recipe, self.parts)
        evaluations = {ceil(steps * (index + 1) / count) for index in range(count)}
        saved, log = time.monotonic(), None
        with ExitStack() as stack:
            if trainer.accelerator.is_main_process:
                self.output.begin()
                log = stack.enter_context(closing(Log(self.output.logs, progress.step, steps)))
            while progress.step < steps:
                rate = learning_rate(recipe, progress.step, steps)
                loss = trainer.step(self.batches[progress.step], progress.step, rate)
                progress.step += 1
                if log:
                    log.step(progress.step, loss, rate)
                if progress.step in evaluations:
                    with trainer.whole():
                        if log:
                            log.scores(progress.step, self._select())
                # By one clock, so that all processes save after the same step.
                [is_late] = broadcast_object_list([time.monotonic() - saved > 60 * recipe.save_minutes])
                if (is_late or progress.step in evaluations) and progress.step < steps:
                    self.output.save_state(trainer, progress)
                    saved = time.monotonic()
        if trainer.accelerator.is_main_process:
            self.output.finish()
        finish_together(trainer.accelerator)

    def _select(self) -> dict[str, Any]:
        """Scores the model on dev, and saves it if it is the best so far."""
        recipe, progress, t5 = self.recipe, self.progress, self.trainer.t5
        manifest = calibrate(self.manifest, TorchDecoder(t5), self.parts, recipe.dev_dialogues)
        figure, scores = measure(self.trainer, self.parts, manifest, recipe)
        if figure >= progress.best:
            progress.best, progress.best_step, progress.scores = figure, progress.step, scores
            write_manifest(self.fixed, manifest)
            card = model_card(recipe, self.parts, manifest, self.lineage, progress)
            self.output.save_model(t5, self.fixed, recipe, card)
        return scores

    def report(self, started: float) -> dict[str, Any]:
        progress, corpora = self.progress, [part.corpus for part in self.parts]
        return {
            "output": str(self.recipe.output),
            "steps": progress.max_steps,
            "epochs": round(progress.max_steps * self.recipe.batch_size / self.batches.epoch_rows, 2),
            "best_step": progress.best_step,
            "minutes": round((time.monotonic() - started) / 60, 1),
            "dev": progress.scores,
            "skipped": {corpus.name: dict(corpus.skipped) for corpus in corpora if corpus.skipped},
            "notes": [corpus.note for corpus in corpora if corpus.note],
        }


def _set_up(recipe: Recipe, started: float, scratch: Path) -> _Run:
    accelerator = make_accelerator(recipe)
    with one_first(accelerator):
        output = Output(recipe)
        corpora = [open_corpus(path) for path in recipe.data]
        prompts = choose_prompts(recipe.backbone, recipe.prompts)
        loading = time.monotonic()
        tokenizer = load_tokenizer(recipe.backbone, prompts)
        set_seed(recipe.seed)  # of a new adapter
        t5 = load_model(recipe.backbone, tokenizer, recipe.dropout, recipe.adapter_rank)
        uncounted = time.monotonic() - loading  # it may have been a download
        sources = lineage(recipe.backbone, corpora)

    parts = prepare(corpora, recipe, prompts, tokenizer.backend_tokenizer, scratch)
    checksums = [part.tally.checksum for part in parts]
    require_same(checksums, "The machines read different data. Give each the same files and the same command.")
    manifest = manifest_of(parts)
    fixed = scratch / "checkpoint"
    tokenizer.save_pretrained(fixed)
    write_checkpoint_files(fixed, manifest, prompts, [corpus.database or corpus.schema for corpus in corpora])

    batches = Batches([part.rows for part in parts], mix(parts, recipe), recipe.batch_size, recipe.seed)
    trainer = _trainer_class(accelerator)(t5, recipe, accelerator, manifest.vocabulary)
    require_same(output.has_state, f"Only some machines see {output.folder}. Put --output on storage that all share.")
    progress = output.load_state(trainer, checksums) or Progress(
        *resolve_length(recipe, trainer, batches, parts, started + uncounted), checksums
    )
    recipe = recipe.model_copy(update={"max_steps": progress.max_steps, "dev_dialogues": progress.dev_dialogues})
    return _Run(recipe, trainer, batches, parts, manifest, sources, output, fixed, progress)


def _trainer_class(accelerator: Accelerator) -> type[Trainer]:
    if not is_sharded(accelerator):
        return Trainer
    from pptod.training.zero import ZeroTrainer

    return ZeroTrainer


def learning_rate(recipe: Recipe, number: int, steps: int) -> float:
    """Straight up to the peak, then straight down to nothing after the last step."""
    rising = max(1, round(recipe.warmup * steps))
    return recipe.learning_rate * min((number + 1) / rising, (steps - number) / max(1, steps - rising + 1))
