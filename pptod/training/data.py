"""Prepares a run's corpora: their splits chosen, their examples tokenised."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import datasets
from tokenizers import Tokenizer
from tqdm import tqdm

from pptod.checkpoint import Manifest
from pptod.corpora import Corpus, read_card
from pptod.dialogue import Dialogue, Task
from pptod.errors import InputError
from pptod.prompting import Prompter, PromptSet
from pptod.training.dataset import Tally, dialogue_rows, store
from pptod.training.recipe import Recipe
from pptod.training.splits import choose_splits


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
        rows = store(dialogue_rows(dialogues, corpus, prompter, tasks, tally), folder)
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
    return Manifest(tasks=tasks, intents=tuple(sorted(intents)), vocabulary=tuple(sorted(vocabulary)))
