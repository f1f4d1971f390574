"""What pre-training gains when only 85 MultiWOZ dialogues, 1% of the official train set, are there to fine-tune on.

    python benchmarks/pretraining.py $PPTOD_DATA/multiwoz21-899 runs/pretraining --sgd $PPTOD_DATA/sgd

`gain` compares the shipped backbone with plain t5-small. `ablation` pre-trains t5-small on one task's labels at a time.
It uses SGD, which labels all four tasks, so that the dialogues and the steps are the same and only the labels differ.
A seed gives every backbone the same dialogues. The last step is kept, as their share of dev is too small to choose.
Finished work is not repeated, and an unfinished run is resumed. Any other flag goes to `pptod finetune`.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from runs import evaluate, train

from pptod.corpora import open_corpus
from pptod.dialogue import Task
from pptod.training.recipe import PLAIN_BACKBONE, SHIPPED_BACKBONE

PARTS = ("gain", "ablation")
MEASURES = ("joint_goal_accuracy", "inform", "success", "bleu", "combined")


def parse() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("multiwoz", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--steps", type=int, default=200, help="of every fine-tuning")
    parser.add_argument("--dialogues", type=int, default=85)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, help="score only the first so many dialogues")
    parser.add_argument("--plain", default=PLAIN_BACKBONE)
    parser.add_argument("--pretrained", default=SHIPPED_BACKBONE)
    ablation = parser.add_argument_group("ablation")
    ablation.add_argument("--sgd", type=Path, default=Path("sgd"))
    ablation.add_argument("--pretraining-steps", type=int, default=200)
    ablation.add_argument("--pretraining-fraction", type=float, default=0.05, help="of SGD, to read less of it")
    ablation.add_argument("--ablation-seeds", type=int, default=1, help="of the fine-tuning")
    return parser.parse_known_args()


class Experiments:
    def __init__(self, arguments: argparse.Namespace, passed_on: Sequence[str]) -> None:
        self._arguments, self._passed_on = arguments, passed_on
        corpus = open_corpus(arguments.multiwoz)
        self.note = corpus.note
        self._fraction = arguments.dialogues / sum(1 for _ in corpus.dialogues("train"))

    def gain(self) -> dict[str, Any]:
        seeds = range(self._arguments.seeds)
        # Seed by seed, so that a part of the work already gives a comparison.
        backbones = {"plain": self._arguments.plain, "pretrained": self._arguments.pretrained}
        pairs = [{name: self._scores(name, each, seed) for name, each in backbones.items()} for seed in seeds]
        gains = [{name: pair["pretrained"][name] - pair["plain"][name] for name in MEASURES} for pair in pairs]
        return {name: _summary([pair[name] for pair in pairs]) for name in backbones} | {"gain": _summary(gains)}

    def ablation(self) -> dict[str, Any]:
        arguments = self._arguments
        seeds = range(arguments.ablation_seeds)
        results = {"none": _summary([self._scores("plain", arguments.plain, seed) for seed in seeds])}
        flags = ["--data", arguments.sgd, "--backbone", arguments.plain, "--max-steps", arguments.pretraining_steps]
        flags += ["--fraction", arguments.pretraining_fraction, "--evaluations", 1, "--dev-dialogues", 5]
        for name, tasks in ({task.value: [task] for task in Task} | {"all": list(Task)}).items():
            backbone = train(arguments.output, f"pretrained-{name}", *flags, "--tasks", *tasks, command="pretrain")
            results[name] = _summary([self._scores(name, backbone, seed) for seed in seeds])
        return results

    def _scores(self, name: str, backbone: object, seed: int) -> dict[str, float]:
        arguments = self._arguments
        flags = ["--data", arguments.multiwoz, "--backbone", backbone, "--fraction", self._fraction, "--seed", seed]
        model = train(arguments.output, f"{name}-seed{seed}", *flags, "--max-steps", arguments.steps, *self._passed_on)
        scores = evaluate(model, arguments.multiwoz, arguments.split, arguments.limit)
        print(f"{name}, seed {seed}: {scores}", file=sys.stderr)
        return scores


def _summary(runs: Sequence[dict[str, float]]) -> dict[str, Any]:
    columns = {name: [run[name] for run in runs] for name in MEASURES}
    return {
        name: {
            "mean": round(fmean(values), 2),
            "deviation": round(stdev(values), 2) if len(values) > 1 else None,
            "seeds": [round(value, 2) for value in values],
        }
        for name, values in columns.items()
    }


def main() -> None:
    arguments, passed_on = parse()
    experiments = Experiments(arguments, passed_on)
    results = {part: getattr(experiments, part)() for part in arguments.parts}
    settings = vars(arguments) | {"flags": passed_on}
    print(json.dumps({"settings": settings, "note": experiments.note, **results}, default=str))


if __name__ == "__main__":
    main()
