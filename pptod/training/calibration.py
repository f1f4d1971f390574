"""Fits, on dev, how a model's probabilities become confidences and which of those mean "out of scope"."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from pptod.assistant.intents import Intents, confidences
from pptod.checkpoint import Calibration, Manifest
from pptod.corpora import OUT_OF_SCOPE
from pptod.decoding import Decoder
from pptod.dialogue import Task
from pptod.prompting import Prompt
from pptod.training.data import Part
from pptod.training.examples import turn_examples

_BATCH = 64
_LEAST_OUT_OF_SCOPE = 10
# Corpora hold few out-of-scope examples, which a threshold would then all but ignore.
_LEAST_OUT_OF_SCOPE_SHARE = 0.1
_TEMPERATURES = np.geomspace(1 / 4, 16, 49)
_SHIFTS = np.linspace(-4, 4, 41)


def calibrate(manifest: Manifest, decoder: Decoder, parts: Sequence[Part], dev_dialogues: int) -> Manifest:
    """The manifest, fitted to the first `dev_dialogues` of each corpus. With no labelled turn it stays as it is."""
    if not manifest.intents:
        return manifest
    answers: list[tuple[str, float, str]] = []
    for part in parts:
        intents, turns = Intents(part.prompter, manifest), _labelled_prompts(part, dev_dialogues)
        while batch := list(islice(turns, _BATCH)):
            prompts, labels = zip(*batch, strict=True)
            memories = decoder.encode([prompt.input for prompt in prompts])
            outputs = decoder.decode(list(map(intents.request, prompts, memories)))
            answers += [(*intents.likeliest(output), label) for output, label in zip(outputs, labels, strict=True)]
    return manifest.model_copy(update={"calibration": fit(answers)})


def fit(answers: Sequence[tuple[str, float, str]]) -> Calibration:
    """From each dev turn's predicted label, its uncalibrated probability and its true label."""
    if not answers:
        return Calibration()
    predicted, probabilities, labels = map(np.array, zip(*answers, strict=True))
    answered, strays = predicted != OUT_OF_SCOPE, labels == OUT_OF_SCOPE
    right = answered & (predicted == labels)
    if not right.any():
        return Calibration()
    scaling = _fit_scaling(probabilities[answered], right[answered])
    sureness = confidences(probabilities, scaling)
    if strays.sum() < _LEAST_OUT_OF_SCOPE:
        # Nothing shows what a refusal gains, so it must cost next to nothing: it starts below every right answer,
        # and the fewer of those there are, the further below.
        threshold = min(0.5, sureness[right].min() * max(0.25, right.sum() / (right.sum() + 200)))
    else:
        weight = max(1, _LEAST_OUT_OF_SCOPE_SHARE / (1 - _LEAST_OUT_OF_SCOPE_SHARE) * (~strays).sum() / strays.sum())
        threshold = _best_threshold(sureness[answered], (weight * strays - right)[answered])
    return scaling.model_copy(update={"threshold": float(threshold)})


def _labelled_prompts(part: Part, dev_dialogues: int) -> Iterator[tuple[Prompt, str]]:
    """Earlier states are the labelled ones, so that the tracker need not run."""
    for dialogue in part.dev[:dev_dialogues]:
        labels = [turn.intent for turn in dialogue.turns if turn.intent is not None]
        turns = turn_examples(dialogue, part.corpus, part.prompter, [Task.NLU]) if labels else ()
        yield from zip((example.prompt for examples in turns for example in examples), labels, strict=True)


def _fit_scaling(probabilities: np.ndarray, right: np.ndarray) -> Calibration:
    """Platt scaling. A weak prior at "no change" decides what dev does not, as when every answer is right."""

    def loss(scaling: Calibration) -> float:
        sureness = confidences(probabilities, scaling)
        likelihoods = np.where(right, sureness, 1 - sureness).clip(1e-12)
        return -np.log(likelihoods).sum() + np.log(scaling.temperature) ** 2 + scaling.shift**2

    return min(
        (Calibration(temperature=each, shift=shift) for each, shift in product(_TEMPERATURES, _SHIFTS)), key=loss
    )


def _best_threshold(sureness: np.ndarray, gains: np.ndarray) -> float:
    """The lowest one that gains most, where refusing each answer has its own gain. It lies midway between two."""
    levels, places = np.unique(sureness, return_inverse=True)
    refused = np.argmax([0, *np.bincount(places, gains).cumsum()])
    return np.array([0, *levels, 1])[refused : refused + 2].mean()
