"""The metrics, as local `evaluate.Metric`s. Scores run from 0 to 100, and structured inputs are JSON text."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from statistics import fmean
from typing import Any

import datasets
from sacrebleu import BLEU

from pptod.corpora import OUT_OF_SCOPE
from pptod.dialogue import Goal
from pptod.files import cache_folder
from pptod.scoring.states import StateJudge
from pptod.scoring.success import Reply, answers, informs
from pptod.scoring.venues import Venues


@contextmanager
def _hidden(package: str) -> Iterator[None]:
    """Makes an import of `package` fail within the block, unless it is loaded already."""
    sys.modules.setdefault(package, None)  # type: ignore[arg-type]
    try:
        yield
    finally:
        if sys.modules[package] is None:
            del sys.modules[package]


# For `evaluate.evaluator` alone, it would load every transformers pipeline and torch: longer than scoring takes.
with _hidden("transformers"):
    import evaluate

_BINS = 15


class _TextMetric(evaluate.Metric):
    """Takes one string for each prediction and reference, and keeps them in memory, so processes share no file."""

    def __init__(self) -> None:
        super().__init__(keep_in_memory=True, cache_dir=str(cache_folder() / "metrics"))

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string"))
        return evaluate.MetricInfo(description=type(self).__doc__, citation="", features=features)


class IntentAccuracy(_TextMetric):
    """The share of in-scope turns whose intent is the labelled one, and how well out-of-scope turns are told apart."""

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        pairs = list(zip(predictions, references, strict=True))
        outcomes = {"intent_accuracy": [ours == label for ours, label in pairs if label != OUT_OF_SCOPE]}
        if OUT_OF_SCOPE in references:
            outcomes["out_of_scope_recall"] = [ours == label for ours, label in pairs if label == OUT_OF_SCOPE]
            outcomes["out_of_scope_precision"] = [ours == label for ours, label in pairs if ours == OUT_OF_SCOPE]
        return {name: _percent(each) for name, each in outcomes.items() if each}


class CalibrationError(_TextMetric):
    """The expected gap between confidence and accuracy, over bins of equal width.

    A prediction is an intent and its confidence, and a reference the labelled intent.
    """

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        gaps: defaultdict[int, float] = defaultdict(float)
        for (intent, confidence), label in zip(map(json.loads, predictions), map(json.loads, references), strict=True):
            gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - (intent == label)
        return {"intent_calibration_error": 100 * sum(map(abs, gaps.values())) / len(references)}


class JointGoalAccuracy(_TextMetric):
    """The share of turns whose whole state is the labelled one."""

    def _compute(self, predictions: list[str], references: list[str], judge: StateJudge) -> dict[str, float]:
        verdicts = map(judge.verdict, map(json.loads, predictions), map(json.loads, references), strict=True)
        normalised, as_spelt = zip(*verdicts, strict=True)
        return {"joint_goal_accuracy": _percent(normalised), "joint_goal_accuracy_unnormalised": _percent(as_spelt)}


class Bleu(_TextMetric):
    """SacreBLEU over the whole corpus, with one reference a turn."""

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        # `force` silences a warning about spaces before full stops, which do not change the score.
        return {"bleu": BLEU(force=True).corpus_score(list(predictions), [list(references)]).score}


class InformAndSuccess(_TextMetric):
    """The shares of MultiWOZ dialogues with the right venues, and with every request answered as well.

    A prediction is a dialogue's list of `Reply`s, and a reference its `Goal`s by domain.
    """

    def _compute(self, predictions: list[str], references: list[str], venues: Venues) -> dict[str, float]:
        informed, succeeded = [], []
        for prediction, reference in zip(predictions, references, strict=True):
            replies = [Reply(**reply) for reply in json.loads(prediction)]
            goals = [(domain, Goal(**goal)) for domain, goal in json.loads(reference).items()]
            informed.append(all(informs(domain, goal, replies, venues) for domain, goal in goals))
            succeeded.append(informed[-1] and all(answers(domain, goal, replies) for domain, goal in goals))
        return {"inform": _percent(informed), "success": _percent(succeeded)}


def as_json(structure: Any) -> str:
    """A state, or replies or goals, as a metric takes them."""
    return json.dumps(structure, default=vars)


def _percent(outcomes: Iterable[bool]) -> float:
    return 100 * fmean(outcomes)
