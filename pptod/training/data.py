"""Prepares a run's corpora: their splits chosen, their examples tokenised."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import datasets
from tokenizers import Tokenizer
from tqdm import tqdm

from pptod.checkpoint import Manifest
from pptod.corpora import Corpus, read_card
from pptod.decoding.drafts import ORDER, common_phrases
from pptod.dialogue import Dialogue, Task
from pptod.errors import InputError
from pptod.prompting import Prompter, PromptSet
from pptod.training.dataset import Tally, dialogue_rows, store, unpack
from pptod.training.recipe import Recipe
from pptod.training.splits import choose_splits

_PHRASE_ROWS = 10_000


@dataclass(frozen=True)
class Part:
    """One corpus of a run."""

    corpus: Corpus
    prompter: Prompter
    rows: datasets.Dataset
    tally: Tally
    weight: float
    dev: list[Dialogue]  # shuffled, so that any first few are a fair sample


def prepare(
    corpora: Sequence[Corpus], recipe: Recipe, prompts: PromptSet, tokenizer: Tokenizer, folder: Path
) -> list[Part]:
    tasks = [task for task in recipe.tasks if task in prompts.tasks]
    parts = []
    for corpus in choose_splits(corpora, recipe.fraction, recipe.generated_dialogues, recipe.seed):
        prompter, tally = Prompter(prompts, tokenizer, corpus.schema), Tally()
        dialogues = tqdm(
            corpus.dialogues("train"), f"Reading {corpus.name}", unit=" dialogues", leave=False, disable=None
        )
        rows = store(dialogue_rows(dialogues, corpus, prompter, tasks, tally, recipe.asides), folder)
        if rows is None:
            skipped = "".join(f" Skipped {count}: {reason}." for reason, count in corpus.skipped.items())
            raise InputError(
                f"{corpus.name} gives no training example for {', '.join(recipe.tasks)}.{skipped} "
                "`pptod inspect` shows the tasks that it has labels for."
            )
        dev = list(corpus.dialogues("dev"))
        dev = random.Random(recipe.seed).sample(dev, min(len(dev), recipe.dev_dialogues))
        card = read_card(corpus)
        parts.append(Part(corpus, prompter, rows, tally, card.weight if card else 1.0, dev))
    return parts


def manifest_of(parts: Sequence[Part]) -> Manifest:
    tasks = tuple(task for task in Task if any(part.tally.examples[task] for part in parts))
    intents = {intent for part in parts for intent in part.tally.intents} if Task.NLU in tasks else ()
    vocabulary = {token for part in parts for token in part.tally.vocabulary}
    return Manifest(
        tasks=tasks, intents=tuple(sorted(intents)), vocabulary=tuple(sorted(vocabulary)), phrases=_phrases(parts)
    )


def _phrases(parts: Sequence[Part]) -> dict[Task, list[list[int]]]:
    """From an even sample of the rows, so that memory does not grow with the corpus."""
    stride = ceil(sum(len(part.rows) for part in parts) / _PHRASE_ROWS)
    sequences = defaultdict(list)
    for part in parts:
        for row in part.rows.select(range(0, len(part.rows), stride)):
            for task, start, target in unpack(row):
                sequences[task].append((*start[-ORDER:], *target))
    return {
        task: [[*tokens, after] for tokens, after in common_phrases(each).items()] for task, each in sequences.items()
    }
