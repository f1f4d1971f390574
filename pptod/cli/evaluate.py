"""`pptod evaluate`."""

from argparse import Namespace
from collections.abc import Sequence
from itertools import islice
from typing import Any

from pptod.checkpoint import baseline_in
from pptod.cli.models import open_assistant
from pptod.corpora import Corpus, open_corpus
from pptod.dialogue import Dialogue, fold
from pptod.errors import InputError
from pptod.files import check_writable
from pptod.pages import check_page
from pptod.scoring import Predictions, score, write_predictions, write_report
from pptod.scoring.rollout import check_dialogues, predict


def run(arguments: Namespace) -> dict[str, Any]:
    file, page = arguments.predictions, arguments.report
    if file:
        check_writable(file, "--predictions")
    if page:
        check_page(page)
    if file and page and file.resolve() == page.resolve():
        raise InputError(f"{page}: give --predictions and --report a file each.")
    corpus = open_corpus(arguments.data)
    dialogues = list(islice(corpus.dialogues(arguments.split), arguments.limit))
    check_dialogues(dialogues, arguments.data)
    if baseline_in(arguments.model):
        scores, predictions = _of_baseline(arguments, corpus, dialogues)
    else:
        assistant = open_assistant(arguments)
        assistant.model.drop_acts()
        predictions = predict(assistant, dialogues)
        faults = dict(assistant.model.prompter.notation.faults)
        scores = {**score(predictions, corpus, dialogues), "decoding_faults": faults}
    if file:
        write_predictions(file, predictions)
    if page:
        title = f"{arguments.model.resolve().name} on {corpus.name}, {arguments.split}"
        write_report(page, predictions, corpus, dialogues, scores, title)
    return scores


def _of_baseline(
    arguments: Namespace, corpus: Corpus, dialogues: Sequence[Dialogue]
) -> tuple[dict[str, Any], Predictions]:
    from pptod.baselines.baseline import Baseline
    from pptod.baselines.saved import load_baseline
    from pptod.baselines.tracker import Tracker

    model: Baseline = load_baseline(arguments.model)
    if arguments.tracker or arguments.domain or arguments.backend != "auto":
        raise InputError(f"{arguments.model} is a {model.role}. --tracker, --domain and --backend are for a T5.")
    if not any(map(model.learns_from, dialogues)):
        raise InputError(f"{arguments.data} has no {model.labels} in {arguments.split} to score a {model.role} on.")
    if isinstance(model, Tracker):
        _check_slots(model.tracked, dialogues, arguments)
    elif arguments.report:
        raise InputError(f"--report explains a tracker's or an assistant's errors, not a {model.role}'s. Leave it out.")
    evaluation = model.evaluate(corpus, dialogues)
    if evaluation.predictions is None and arguments.predictions:
        raise InputError(f"A {model.role} gives only scores. Leave out --predictions.")
    return evaluation.scores, evaluation.predictions or {}


def _check_slots(tracked: Sequence[tuple[str, str]], dialogues: Sequence[Dialogue], arguments: Namespace) -> None:
    """With no slot in common, the score would only count the turns whose state is empty."""
    states = (turn.state for dialogue in dialogues for turn in dialogue.turns if turn.state)
    labelled = {(name, slot) for state in states for name, values in state.items() for slot in values}
    ours = {(fold(name), fold(slot)) for name, slot in tracked}
    if ours.isdisjoint((fold(name), fold(slot)) for name, slot in labelled):
        raise InputError(
            f"{arguments.model} follows {', '.join(dict(tracked))}, and has no slot that {arguments.data} labels in "
            f"{arguments.split}. Give data like that which it was trained on."
        )
