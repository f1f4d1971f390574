"""Prepares a run's corpora: their splits chosen, their examples tokenised."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any

import datasets
from tokenizers import Tokenizer
from tqdm import tqdm

from pptod.checkpoint import Manifest
from pptod.corpora import Corpus, open_corpus
from pptod.decoding.drafts import ORDER, common_phrases
from pptod.dialogue import Dialogue, Task, Turn
from pptod.errors import InputError
from pptod.prompting import Prompter, PromptSet
from pptod.scoring.rollout import check_dialogues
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
    dev: list[Dialogue]  # shuffled, so that any first few are a fair sample


def prepare(
    corpora: Sequence[Corpus], recipe: Recipe, prompts: PromptSet, tokenizer: Tokenizer, folder: Path
) -> list[Part]:
    tasks = [task for task in recipe.tasks if task in prompts.tasks]
    parts = []
    corpora = choose_splits(
        corpora,
        fraction=recipe.fraction,
        generated=recipe.generated_dialogues,
        seed=recipe.seed,
        shots=recipe.shots,
        dev_share=recipe.dev_share,
        excluded=[open_corpus(path) for path in recipe.exclude],
    )
    unlabelled = _unlabelled_fields(corpora)
    for corpus in corpora:
        prompter, tally = Prompter(prompts, tokenizer, corpus.schema), Tally()
        reading = tqdm(corpus.dialogues("train"), f"Reading {corpus.name}", leave=False, disable=None)
        dialogues = (_with_empty(dialogue, unlabelled) for dialogue in reading)
        rows = store(dialogue_rows(dialogues, corpus, prompter, tasks, tally, recipe.asides), folder)
        if rows is None:
            skipped = "".join(f" Skipped {count}: {reason}." for reason, count in corpus.skipped.items())
            raise InputError(
                f"{corpus.name} gives no training example for {', '.join(recipe.tasks)}.{skipped} "
                "`pptod inspect` shows the tasks that it has labels for."
            )
        dev = [_with_empty(dialogue, unlabelled) for dialogue in corpus.dialogues("dev")]
        check_dialogues(dev, corpus.name)
        dev = random.Random(recipe.seed).sample(dev, min(len(dev), recipe.dev_dialogues))
        parts.append(Part(corpus, prompter, rows, tally, dev))
    return parts


def _unlabelled_fields(corpora: Sequence[Corpus]) -> list[str]:
    """The tracker's fields that no corpus labels. They are taught as empty, or else it would never learn to stop."""
    turns = [turn for corpus in corpora for each in islice(corpus.dialogues("dev"), 50) for turn in each.turns]
    return [name for name in ("asked", "moves") if all(getattr(turn, name) is None for turn in turns)]


def _with_empty(dialogue: Dialogue, fields: Sequence[str]) -> Dialogue:
    def fill(turn: Turn) -> Turn:
        empty: dict[str, Any] = {name: () for name in fields if getattr(turn, name) is None}
        return replace(turn, **empty)

    return replace(dialogue, turns=tuple(map(fill, dialogue.turns))) if fields else dialogue


def manifest_of(parts: Sequence[Part]) -> Manifest:
    tasks = tuple(task for task in Task if any(part.tally.examples[task] for part in parts))
    intents = {intent for part in parts for intent in part.tally.intents} if Task.NLU in tasks else ()
    vocabulary = {token for part in parts for token in part.tally.vocabulary}
    return Manifest(
        tasks=tasks,
        intents=tuple(sorted(intents)),
        vocabulary=tuple(sorted(vocabulary)),
        phrases=_phrases(parts),
        intents_in_context=any(part.tally.intents_in_context for part in parts),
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
