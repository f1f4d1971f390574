"""`pptod evaluate`."""

from argparse import Namespace
from itertools import islice
from typing import Any

from pptod.assistant import load_assistant
from pptod.corpora import open_corpus
from pptod.errors import InputError
from pptod.scoring import score, write_predictions
from pptod.scoring.rollout import predict


def run(arguments: Namespace) -> dict[str, Any]:
    if arguments.predictions and not (arguments.predictions.parent.is_dir() and not arguments.predictions.is_dir()):
        raise InputError(f"{arguments.predictions}: --predictions needs a file's path in a folder that exists.")
    corpus = open_corpus(arguments.data)
    dialogues = list(islice(corpus.dialogues(arguments.split), arguments.limit))
    assistant = load_assistant(arguments.model, arguments.domain, arguments.backend)
    predictions = predict(assistant, dialogues)
    if arguments.predictions:
        write_predictions(arguments.predictions, predictions)
    return {**score(predictions, corpus, dialogues), "decoding_faults": dict(assistant.model.prompter.notation.faults)}
