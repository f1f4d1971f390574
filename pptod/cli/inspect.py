"""`pptod inspect`."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any

from pptod.corpora import Corpus, open_corpus, read_card
from pptod.dialogue import Dialogue, Task
from pptod.prompting import Prompter, load_prompt_set, plain
from pptod.training.backbone import load_tokenizer
from pptod.training.examples import turn_examples
from pptod.training.splits import generated_for

_LABELS = {Task.NLU: "intent", Task.DST: "state", Task.POL: "acts", Task.NLG: "template"}


def run(arguments: Namespace) -> dict[str, Any]:
    prompts = load_prompt_set(arguments.prompts)
    corpus = open_corpus(arguments.data)
    characters: Counter[str] = Counter()
    splits = {split: _count(corpus.dialogues(split), characters) for split in corpus.splits}
    report: dict[str, Any] = {
        "splits": splits,
        "domains": list(corpus.schema.domains),
        "skipped": {reason: count for reason, count in corpus.skipped.items() if count},
        # The model reads the stand-in; a value gets its own spelling back from the user's text or the table.
        "lost_characters": {
            character: f"{count} times, read as {plain(character)!r}"
            for character, count in characters.most_common()
            if not character.isspace() and plain(character) != character
        },
    }
    if database := corpus.database:
        report["rows"] = {
            name: database.lookup(name, {}).matches for name in filter(database.has_table, corpus.schema.domains)
        }
    if card := read_card(corpus):
        report["licence"] = card.licence
    if corpus.note:
        report["note"] = corpus.note
    prompter = Prompter(prompts, load_tokenizer(arguments.backbone, prompts).backend_tokenizer, corpus.schema)
    return {**report, "examples": _examples(corpus, prompter)}


def _count(dialogues: Iterable[Dialogue], characters: Counter[str]) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    intents: set[str] = set()
    for dialogue in dialogues:
        counts.update(dialogues=1, turns=len(dialogue.turns))
        intents.update(turn.intent for turn in dialogue.turns if turn.intent)
        for turn in dialogue.turns:
            characters.update(turn.user + (turn.reply or ""))
            counts.update(task for task, label in _LABELS.items() if getattr(turn, label) is not None)
    return {
        "dialogues": counts["dialogues"],
        "turns": counts["turns"],
        "labelled": {str(task): counts[task] for task in Task},
        "intents": len(intents),
    }


def _examples(corpus: Corpus, prompter: Prompter) -> list[dict[str, str]]:
    """The first dialogue's first two turns, as the model reads them."""
    dialogue = next(chain(*map(corpus.dialogues, corpus.splits), generated_for(corpus, count=1, seed=0)), None)
    turns = list(turn_examples(dialogue, corpus, prompter, prompter.prompts.tasks))[:2] if dialogue else []
    return [
        {
            "task": example.task,
            **{
                name: prompter.tokenizer.decode(list(tokens), skip_special_tokens=False)
                for name, tokens in (
                    ("input", example.prompt.input),
                    ("start", example.prompt.start),
                    ("target", example.target),
                )
            },
        }
        for examples in turns
        for example in examples
    ]
