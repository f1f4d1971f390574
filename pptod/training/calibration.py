"""Fits, on dev, how a model's probabilities become confidences and which of those mean "out of scope"."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from pptod.assistant.intents import Intents, confidences
from pptod.checkpoint import Calibration, Manifest
from pptod.corpora import OUT_OF_SCOPE
from pptod.decoding import Decoder
from pptod.dialogue import Dialogue, Task
from pptod.prompting import Prompt
from pptod.training.data import Part
from pptod.training.dataset import places_with, unpack
from pptod.training.examples import turn_examples

_BATCH = 64
_TRAINED_SAMPLE = 128
_MARGIN = 0.25  # the share of the lowest confidence seen at which a threshold lies, when little has been seen
_LEAST_OUT_OF_SCOPE = 10
# Corpora hold few out-of-scope examples, which a threshold would then all but ignore.
_LEAST_OUT_OF_SCOPE_SHARE = 0.1
_TEMPERATURES = np.geomspace(1 / 4, 16, 49)
_SHIFTS = np.linspace(-4, 4, 41)


def calibrate(manifest: Manifest, decoder: Decoder, parts: Sequence[Part], dev_dialogues: int) -> Manifest:
    """The manifest, fitted to the first `dev_dialogues` of each corpus."""
    if not manifest.intents:
        return manifest

    def guesses(part: Part, prompts: Iterator[Prompt]) -> Iterator[tuple[str, float]]:
        intents = Intents(part.prompter, decoder, manifest)
        while batch := list(islice(prompts, _BATCH)):
            memories = decoder.encode([prompt.input for prompt in batch])
            yield from map(intents.likeliest, decoder.decode(list(map(intents.request, batch, memories, strict=True))))

    answers = []
    for part in parts:
        dev = part.dev[:dev_dialogues]
        labels = [turn.intent for dialogue in dev for turn in dialogue.turns if turn.intent is not None]
        answers += [
            (*guess, label) for guess, label in zip(guesses(part, _dev_prompts(part, dev)), labels, strict=True)
        ]
    if answers:
        return manifest.model_copy(update={"calibration": fit(answers)})
    # A briefly trained model doubts even the texts that it has seen, and the usual threshold would refuse most others.
    seen = (guess for part in parts for guess in guesses(part, _trained_prompts(part)))
    least = min((probability for label, probability in seen if label != OUT_OF_SCOPE), default=1.0)
    # With prototypes a probability is the product of two, each of which may be as low.
    threshold = min(Calibration().threshold ** (2 if manifest.prototypes else 1), _MARGIN * least)
    return manifest.model_copy(update={"calibration": Calibration(threshold=threshold)})


def fit(answers: Sequence[tuple[str, float, str]]) -> Calibration:
    """From each dev turn's predicted label, its uncalibrated probability and its true label."""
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
        threshold = min(0.5, sureness[right].min() * max(_MARGIN, right.sum() / (right.sum() + 200)))
    else:
        weight = max(1, _LEAST_OUT_OF_SCOPE_SHARE / (1 - _LEAST_OUT_OF_SCOPE_SHARE) * (~strays).sum() / strays.sum())
        threshold = _best_threshold(sureness[answered], (weight * strays - right)[answered])
    return scaling.model_copy(update={"threshold": float(threshold)})


def _dev_prompts(part: Part, dev: Sequence[Dialogue]) -> Iterator[Prompt]:
    """Of the turns with an intent. Earlier states are the labelled ones, so that the tracker need not run."""
    for dialogue in dev:
        if any(turn.intent is not None for turn in dialogue.turns):
            for examples in turn_examples(dialogue, part.corpus, part.prompter, [Task.NLU]):
                yield from (example.prompt for example in examples)


def _trained_prompts(part: Part) -> Iterator[Prompt]:
    """An even sample of those with an intent."""
    places = places_with(Task.NLU, part.rows)
    for row in part.rows.select(places[:: 1 + len(places) // _TRAINED_SAMPLE]):
        for task, start, target in unpack(row):
            if task == Task.NLU:
                yield Prompt(tuple(row["input"]), tuple(start), stop=target[-1], limit=len(target))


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
