"""The T5's course: pre-training and fine-tuning on the four tasks."""

import shutil
import time
from pathlib import Path

from accelerate import Accelerator
from accelerate.utils import set_seed

from pptod.checkpoint import write_checkpoint_files, write_manifest
from pptod.corpora import open_corpus, share_tables
from pptod.decoding.pytorch import TorchDecoder
from pptod.training.adapter import save_weights
from pptod.training.backbone import choose_prompts, load_model, load_tokenizer
from pptod.training.batches import Batches
from pptod.training.budget import count_evaluations, resolve_length
from pptod.training.calibration import calibrate
from pptod.training.course import Course, Step
from pptod.training.data import manifest_of, prepare
from pptod.training.licences import lineage
from pptod.training.mixing import mix
from pptod.training.model_card import Subject
from pptod.training.processes import is_sharded, one_first, require_same
from pptod.training.prototypes import PrototypeLoss, draw_examples, find_prototypes
from pptod.training.recipe import Recipe
from pptod.training.selection import measure
from pptod.training.self_labelling import SelfLabelling
from pptod.training.trainer import Trainer

_USAGE = """```python
import pptod.pipeline
from transformers import pipeline

bot = pipeline("task-oriented-dialogue", model="this-folder")
```"""


class T5Course(Course):
    trainer: Trainer

    def __init__(self, recipe: Recipe, accelerator: Accelerator, scratch: Path) -> None:
        self.recipe = recipe
        with one_first(accelerator):
            corpora = share_tables([open_corpus(path) for path in recipe.data])
            prompts = choose_prompts(recipe.backbone, recipe.prompts)
            loading = time.monotonic()
            tokenizer = load_tokenizer(recipe.backbone, prompts)
            set_seed(recipe.seed)  # of a new adapter
            t5 = load_model(recipe.backbone, tokenizer, recipe.dropout, recipe.adapter_rank)
            self.uncounted = time.monotonic() - loading
            self.lineage = lineage(recipe.backbone, corpora)

        parts, logs = prepare(corpora, recipe, prompts, tokenizer.backend_tokenizer, scratch)
        self.parts = parts
        self._only_logs = [each for each in logs if all(each.corpus is not part.corpus for part in parts)]
        self.corpora = [part.corpus for part in parts] + [each.corpus for each in self._only_logs]
        self.checksums = [part.tally.checksum for part in parts] + [each.checksum for each in logs]
        require_same(self.checksums, "The machines read different data. Give each the same files and the same command.")
        self.manifest = self._calibrated = manifest_of(parts)
        self._fixed = scratch / "checkpoint"  # the files that no step changes
        tokenizer.save_pretrained(self._fixed)
        write_checkpoint_files(self._fixed, self.manifest, prompts, [each.database or each.schema for each in corpora])

        self.batches = Batches([part.rows for part in parts], mix(parts, recipe), recipe.batch_size, recipe.seed)
        self.epoch_steps = self.batches.epoch_rows / recipe.batch_size
        self.evaluations = count_evaluations(recipe, parts)
        self._intent_examples = examples = draw_examples(parts, self.manifest)
        start = PrototypeLoss(find_prototypes(TorchDecoder(t5), examples)) if examples else None
        self.trainer = _trainer_class(accelerator)(t5, recipe, accelerator, self.manifest.vocabulary, start)
        self._self_labelling = SelfLabelling(logs, recipe, self.epoch_steps) if logs else None

    def length(self, started: float) -> tuple[int, int]:
        recipe = self.recipe
        steps, dev_dialogues = resolve_length(recipe, self.trainer, self.batches, self.parts, started)
        if self._self_labelling and steps != recipe.max_steps:
            timetable, processes = self._self_labelling.timetable, self.trainer.accelerator.num_processes
            steps = timetable.shortened(steps, processes) if recipe.max_minutes else timetable.lengthened(steps)
        return steps, dev_dialogues

    def cycle(self, number: int, steps: int) -> range:
        return self._self_labelling.timetable.cycle(number, steps) if self._self_labelling else range(steps)

    def step(self, step: Step) -> float:
        rows, own = self.batches[step.number], self._self_labelling
        if own and (since := step.number - own.timetable.start(step.steps)) >= 0:
            if not own.is_done:
                self.manifest = own.label(self.trainer, self.manifest, step.steps)
            rows = own.mixed_into(rows, since)
            self.trainer.set_dropout(max(self.recipe.dropout, own.timetable.noise(step.steps)))
        return self.trainer.step(rows, step.number, step.learning_rate)

    def measure(self, dev_dialogues: int) -> tuple[float, dict[str, dict[str, float]]]:
        decoder, examples = TorchDecoder(self.trainer.t5), self._intent_examples
        prototypes = find_prototypes(decoder, examples) if examples else None
        manifest = self.manifest.model_copy(update={"prototypes": prototypes})
        self._calibrated = calibrate(manifest, decoder, self.parts, dev_dialogues)
        recipe = self.recipe.model_copy(update={"dev_dialogues": dev_dialogues})
        return measure(self.trainer, self.parts, self._calibrated, recipe)

    def save(self, folder: Path) -> None:
        shutil.copytree(self._fixed, folder, dirs_exist_ok=True)
        write_manifest(folder, self._calibrated)
        save_weights(self.trainer.t5, folder)

    def subject(self) -> Subject:
        origin = f"Trained from `{self.recipe.backbone}` for {', '.join(self.manifest.tasks)}."
        data = [(part.corpus, part.tally.dialogues, part.tally.turns) for part in self.parts]
        data += [(each.corpus, each.count, each.turns) for each in self._only_logs]
        if self._self_labelling and self._self_labelling.is_done:
            origin += " It also learnt from logs that it labelled itself."
        return Subject("A task-oriented dialogue model", "transformers", origin, _USAGE, self.lineage, data)


def _trainer_class(accelerator: Accelerator) -> type[Trainer]:
    if not is_sharded(accelerator):
        return Trainer
    from pptod.training.zero import ZeroTrainer

    return ZeroTrainer
