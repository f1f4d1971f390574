"""Dialogue turns trained a second. Every system trains DST, POL and NLG on the same random turns."""

import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from peers import Line, gold_turns
from torch.nn.utils.rnn import pad_sequence
from transformers import (
    Adafactor,
    PrinterCallback,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    T5ForConditionalGeneration,
    TrainerCallback,
)

from pptod.checkpoint import read_checkpoint
from pptod.corpora import Corpus
from pptod.decoding.onnx_runner import thread_count
from pptod.training.backbone import load_model, load_tokenizer
from pptod.training.dataset import pack
from pptod.training.examples import Example
from pptod.training.processes import make_accelerator
from pptod.training.recipe import Recipe
from pptod.training.trainer import Trainer

BATCH = 16
Turns = Sequence[Sequence[Example]]


def compare(model: Path, corpus: Corpus, count: int, seed: int) -> Iterator[Line]:
    dialogues = list(corpus.dialogues("train"))[:200]
    both = zip(*(gold_turns(model, corpus, dialogues, prompts) for prompts in ("compact", "paper")), strict=True)
    compact, paper = zip(*random.Random(seed).sample(list(both), count), strict=True)
    recipe = Recipe(data=[model], output=model, threads=thread_count())
    bf16 = make_accelerator(recipe).mixed_precision == "bf16"
    precision = "bf16" if bf16 else "fp32 (this machine has no bf16)"
    totals = {
        f"pptod, {precision}": _ours(model, recipe, compact),
        "the paper's procedure, fp32": _as_published(model, paper, seed),
        f"`Seq2SeqTrainer`, grouped by length, {precision}": _seq2seq_trainer(model, recipe, compact, bf16),
    }
    ours = next(iter(totals.values()))
    for name, total in totals.items():
        yield f"Turns trained a second ({count} turns)", name, f"{count / total:.2f}", f"{total / ours:.1f}"


def _ours(model: Path, recipe: Recipe, turns: Turns) -> float:
    checkpoint = read_checkpoint(model)
    t5 = load_model(str(model), load_tokenizer(str(model), checkpoint.prompts), recipe.dropout)
    rows = [row for examples in turns for row in pack(examples)]
    trainer = Trainer(t5, recipe, make_accelerator(recipe), checkpoint.manifest.vocabulary)
    trainer.step(rows[:BATCH], 0, 0.0)
    started = time.perf_counter()
    for number, start in enumerate(range(0, len(rows), BATCH)):
        trainer.step(rows[start : start + BATCH], number, 1e-4)
    return time.perf_counter() - started


def _as_published(model: Path, turns: Turns, seed: int) -> float:
    """Shuffled batches of 16, Adafactor, T5's own dropout, the whole history."""
    t5 = T5ForConditionalGeneration.from_pretrained(model, dropout_rate=0.1).train()
    optimizer = Adafactor(t5.parameters(), lr=1e-3, relative_step=False, scale_parameter=False)
    features = _features(turns)
    random.Random(seed).shuffle(features)

    def step(batch: Sequence[dict[str, list[int]]]) -> None:
        t5(**_collate(batch), use_cache=False).loss.backward()
        torch.nn.utils.clip_grad_norm_(t5.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

    step(features[:2])
    started = time.perf_counter()
    for start in range(0, len(features), BATCH):
        step(features[start : start + BATCH])
    return time.perf_counter() - started


class _Clock(TrainerCallback):
    """Leaves out the trainer's set-up."""

    def on_epoch_begin(self, *_: object, **__: object) -> None:
        self.started = time.perf_counter()

    def on_epoch_end(self, *_: object, **__: object) -> None:
        self.seconds = time.perf_counter() - self.started


def _seq2seq_trainer(model: Path, recipe: Recipe, turns: Turns, bf16: bool) -> float:
    t5 = T5ForConditionalGeneration.from_pretrained(model, dropout_rate=recipe.dropout, use_cache=False)
    t5.shared.weight.requires_grad_(False)  # as in ours
    clock = _Clock()
    with tempfile.TemporaryDirectory() as folder:
        settings = Seq2SeqTrainingArguments(
            folder,
            per_device_train_batch_size=BATCH,
            num_train_epochs=1,
            train_sampling_strategy="group_by_length",
            bf16=bf16,
            use_cpu=not torch.cuda.is_available(),
            optim="adamw_torch_fused",
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        trainer = Seq2SeqTrainer(t5, settings, _collate, _features(turns), callbacks=[clock])
        trainer.remove_callback(PrinterCallback)
        trainer.train()
    return clock.seconds


def _features(turns: Turns) -> list[dict[str, list[int]]]:
    return [
        {
            "input_ids": list(each.prompt.input),
            "decoder_input_ids": [*each.prompt.start, *each.target[:-1]],
            "labels": [-100] * (len(each.prompt.start) - 1) + list(each.target),
        }
        for examples in turns
        for each in examples
    ]


def _collate(features: Sequence[dict[str, list[int]]]) -> dict[str, torch.Tensor]:
    batch = {
        key: pad_sequence([torch.tensor(each[key]) for each in features], True, -100 if key == "labels" else 0)
        for key in features[0]
    }
    return {**batch, "attention_mask": batch["input_ids"] != 0}
