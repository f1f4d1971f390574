"""The training loop, for pre-training and fine-tuning alike."""

import sys
import tempfile
import time
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

from accelerate.utils import set_seed
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from pptod.checkpoint import Manifest, write_checkpoint_files
from pptod.corpora import open_corpus
from pptod.training.backbone import choose_prompts, load_model, load_tokenizer
from pptod.training.batches import Batches
from pptod.training.budget import resolve_length
from pptod.training.data import Part, manifest_of, prepare
from pptod.training.mixing import mix
from pptod.training.model_card import model_card
from pptod.training.output import Output, Progress
from pptod.training.recipe import Recipe
from pptod.training.selection import measure
from pptod.training.trainer import Trainer, make_accelerator


def train(recipe: Recipe, started: float | None = None) -> dict[str, Any] | None:
    """Runs or resumes a recipe, and returns its report on the main process.

    `max_minutes` counts from `started`, a reading of `time.monotonic`. Every input is checked before the first step.
    """
    started = started or time.monotonic()
    output = Output(recipe)
    corpora = [open_corpus(path) for path in recipe.data]
    prompts = choose_prompts(recipe.backbone, recipe.prompts)
    accelerator = make_accelerator(recipe)
    loading = time.monotonic()
    tokenizer = load_tokenizer(recipe.backbone, prompts)
    set_seed(recipe.seed)  # of a new adapter
    t5 = load_model(recipe.backbone, tokenizer, recipe.dropout, recipe.adapter_rank)
    uncounted = time.monotonic() - loading  # it may have been a download

    with tempfile.TemporaryDirectory(prefix="pptod-") as scratch:
        parts = prepare(corpora, recipe, prompts, tokenizer.backend_tokenizer, Path(scratch))
        manifest = manifest_of(parts)
        fixed = Path(scratch) / "checkpoint"
        tokenizer.save_pretrained(fixed)
        write_checkpoint_files(fixed, manifest, prompts, [corpus.database or corpus.schema for corpus in corpora])

        trainer = Trainer(t5, recipe, accelerator, manifest.vocabulary)
        batches = Batches([part.rows for part in parts], mix(parts, recipe), recipe.batch_size, recipe.seed)
        checksums = [part.tally.checksum for part in parts]
        progress = output.load_state(trainer, checksums) or Progress(
            *resolve_length(recipe, trainer, batches, parts, started + uncounted), checksums
        )
        recipe = recipe.model_copy(update={"max_steps": progress.max_steps, "dev_dialogues": progress.dev_dialogues})
        accelerator.wait_for_everyone()
        if not accelerator.is_main_process:
            for number in range(progress.step, progress.max_steps):
                trainer.step(batches[number], number, learning_rate(recipe, number, progress.max_steps))
            return None
        _lead(recipe, trainer, batches, parts, manifest, output, fixed, progress)
    return {
        "output": str(recipe.output),
        "steps": progress.max_steps,
        "epochs": round(progress.max_steps * recipe.batch_size / batches.epoch_rows, 2),
        "best_step": progress.best_step,
        "minutes": round((time.monotonic() - started) / 60, 1),
        "dev": progress.scores,
        "skipped": {part.corpus.name: dict(part.corpus.skipped) for part in parts if part.corpus.skipped},
        "notes": [part.corpus.note for part in parts if part.corpus.note],
    }


def learning_rate(recipe: Recipe, number: int, steps: int) -> float:
    """Straight up to the peak, then straight down to nothing after the last step."""
    rising = max(1, round(recipe.warmup * steps))
    return recipe.learning_rate * min((number + 1) / rising, (steps - number) / max(1, steps - rising + 1))


def _lead(
    recipe: Recipe,
    trainer: Trainer,
    batches: Batches,
    parts: Sequence[Part],
    manifest: Manifest,
    output: Output,
    fixed: Path,
    progress: Progress,
) -> None:
    """The main process's steps, with the logging, selection and saving that it does alone."""
    steps = progress.max_steps
    evaluations = {ceil(steps * (index + 1) / recipe.evaluations) for index in range(recipe.evaluations)}
    output.begin()
    saved = time.monotonic()
    # In a log file, a line a minute is enough.
    bar = tqdm(
        desc="Training",
        total=steps,
        initial=progress.step,
        smoothing=0.02,
        mininterval=0.5 if sys.stderr.isatty() else 60,
        maxinterval=600,
    )
    with bar, SummaryWriter(output.logs, purge_step=progress.step + 1) as logs:
        while progress.step < steps:
            rate = learning_rate(recipe, progress.step, steps)
            loss = trainer.step(batches[progress.step], progress.step, rate)
            progress.step += 1
            logs.add_scalar("train/loss", loss, progress.step)
            logs.add_scalar("train/learning_rate", rate, progress.step)
            bar.set_postfix_str(f"loss {loss:.3f}", refresh=False)
            bar.update()

            if progress.step in evaluations:
                figure, scores = measure(trainer, parts, manifest, recipe)
                for corpus, measured in scores.items():
                    bar.write(f"Step {progress.step}, {corpus} dev: {measured}", sys.stderr)
                    for name, value in measured.items():
                        logs.add_scalar(f"dev/{corpus}/{name}", value, progress.step)
                if figure >= progress.best:
                    progress.best, progress.best_step, progress.scores = figure, progress.step, scores
                    output.save_model(trainer.t5, fixed, recipe, model_card(recipe, parts, manifest, progress))
            is_due = progress.step in evaluations or time.monotonic() - saved > 60 * recipe.save_minutes
            if is_due and progress.step < steps:
                output.save_state(trainer, progress)
                saved = time.monotonic()
    output.finish()
