"""`pptod evaluate`."""

import os
from argparse import Namespace
from itertools import islice
from typing import Any

from pptod.assistant import load_assistant
from pptod.corpora import open_corpus
from pptod.errors import InputError
from pptod.scoring import score, write_predictions
from pptod.scoring.rollout import check_dialogues, predict


def run(arguments: Namespace) -> dict[str, Any]:
    file = arguments.predictions
    if file and (file.is_dir() or not file.parent.is_dir() or not os.access(file.parent, os.W_OK)):
        raise InputError(f"{file}: --predictions needs a file's path in a writable folder that exists.")
    corpus = open_corpus(arguments.data)
    dialogues = list(islice(corpus.dialogues(arguments.split), arguments.limit))
    check_dialogues(dialogues, arguments.data)
    assistant = load_assistant(arguments.model, arguments.domain, arguments.backend)
    predictions = predict(assistant, dialogues)
    if file:
        write_predictions(file, predictions)
    return {**score(predictions, corpus, dialogues), "decoding_faults": dict(assistant.model.prompter.notation.faults)}
