"""`pptod score`."""

from argparse import Namespace
from typing import Any

from pptod.corpora import open_corpus
from pptod.scoring import read_predictions, score


def run(arguments: Namespace) -> dict[str, Any]:
    predictions = read_predictions(arguments.predictions)
    corpus = open_corpus(arguments.data)
    return score(predictions, corpus, corpus.dialogues(arguments.split), source=arguments.predictions)
