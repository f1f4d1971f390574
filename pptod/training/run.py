"""The one training loop: for pre-training, fine-tuning and every baseline."""

import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from accelerate import Accelerator
from accelerate.utils import broadcast_object_list

from pptod.training.course import Course, Step
from pptod.training.log import Log
from pptod.training.model_card import model_card
from pptod.training.output import Output, Progress
from pptod.training.processes import finish_together, make_accelerator, one_first, require_same
from pptod.training.recipe import RunRecipe
from pptod.training.t5_course import T5Course

MakeCourse = Callable[[Any, Accelerator, Path], Course]


def train(recipe: RunRecipe, started: float | None = None, make: MakeCourse = T5Course) -> dict[str, Any] | None:
    """Runs or resumes a recipe, and returns its report on the main process.

    `max_minutes` counts from `started`, a reading of `time.monotonic`. Every input is checked before the first step.
    """
    started = started or time.monotonic()
    # DeepSpeed logs to standard output, which is the report's. Once installed, it is imported by every save.
    with redirect_stdout(sys.stderr), tempfile.TemporaryDirectory(prefix="pptod-") as scratch:
        run = _set_up(recipe, make, started, Path(scratch))
        run.train()
    return run.report(started) if run.course.trainer.accelerator.is_main_process else None


@dataclass(frozen=True)
class _Run:
    recipe: RunRecipe
    course: Course
    output: Output
    progress: Progress

    def train(self) -> None:
        """Every process steps and saves its state. The main one also logs, evaluates and saves the model."""
        recipe, trainer, progress, steps = self.recipe, self.course.trainer, self.progress, self.progress.max_steps
        count = self.course.evaluations
        evaluations = {ceil(steps * (index + 1) / count) for index in range(count)}
        saved, log = time.monotonic(), None
        with ExitStack() as stack:
            if trainer.accelerator.is_main_process:
                self.output.begin()
                log = stack.enter_context(closing(Log(self.output.logs, progress.step, steps)))
            while progress.step < steps:
                rate = learning_rate(recipe, progress.step, self.course.cycle(progress.step, steps))
                loss = self.course.step(Step(progress.step, steps, rate))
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
        progress = self.progress
        figure, scores = self.course.measure(progress.dev_dialogues)
        if figure >= progress.best:
            progress.best, progress.best_step, progress.scores = figure, progress.step, scores
            card = model_card(self.course.subject(), progress.step, progress.max_steps, scores)
            self.output.save_model(self.course.save, self.recipe, card)
        return scores

    def report(self, started: float) -> dict[str, Any]:
        progress, corpora = self.progress, self.course.corpora
        return {
            "output": str(self.recipe.output),
            "steps": progress.max_steps,
            "epochs": round(progress.max_steps / self.course.epoch_steps, 2),
            "best_step": progress.best_step,
            "minutes": round((time.monotonic() - started) / 60, 1),
            "dev": progress.scores,
            "skipped": {corpus.name: dict(corpus.skipped) for corpus in corpora if corpus.skipped},
            "notes": [corpus.note for corpus in corpora if corpus.note],
        }


def _set_up(recipe: RunRecipe, make: MakeCourse, started: float, scratch: Path) -> _Run:
    accelerator = make_accelerator(recipe)
    with one_first(accelerator):
        output = Output(recipe)
    course = make(recipe, accelerator, scratch)
    require_same(output.has_state, f"Only some machines see {output.folder}. Put --output on storage that all share.")
    progress = output.load_state(course.trainer, course.checksums) or Progress(
        *course.length(started + course.uncounted), course.checksums
    )
    recipe = recipe.model_copy(update={"max_steps": progress.max_steps, "dev_dialogues": progress.dev_dialogues})
    return _Run(recipe, course, output, progress)


def learning_rate(recipe: RunRecipe, step: int, cycle: range) -> float:
    """Straight up to the peak, then straight down to nothing after the cycle's last step."""
    number, steps = step - cycle.start, len(cycle)
    rising = max(1, round(recipe.warmup * steps))
    return recipe.learning_rate * min((number + 1) / rising, (steps - number) / max(1, steps - rising + 1))
