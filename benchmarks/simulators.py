"""The learned user simulators on DSTC2, and the policies that are trained by talking to them.

    python benchmarks/simulators.py $PPTOD_DATA/dstc2 runs/simulators

`acts` holds the sequence-to-sequence user's acts against the agenda user's and a bigram model's. `joint` trains Liu and
Lane's agent with its user learning too, and alone. `spoken` does so with as many values misheard as in DSTC2's calls.
`cross` trains that agent with NUS and with the agenda user, and tests each with both. Figures are on dev's turns or its
users' goals, and on goals drawn from the table. Checkpoints are selected on a tenth of train.
Finished work is not repeated. The output folder gets `curves.png`.
"""

import argparse
import json
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import Any

import torch
from matplotlib.figure import Figure
from runs import remembered

from pptod.baselines import load_method_recipe
from pptod.baselines.course import train_method
from pptod.baselines.saved import load_baseline
from pptod.baselines.simulators.act_scores import act_scores, agenda_acts, bigram_acts
from pptod.baselines.simulators.episodes import episodes_of
from pptod.baselines.simulators.joint import FROZEN
from pptod.corpora import open_corpus
from pptod.dialogue import Dialogue
from pptod.files import read_json, staged
from pptod.training.recipe import is_finished

PARTS = ("acts", "joint", "spoken", "cross")
HELD_OUT = 10  # one train dialogue in so many
DRAWN_GOALS = 500
MISHEARING = 0.19  # of the values that callers gave in a third of train, the recogniser's best guess lacks so many
CHANNELS = {"joint": "Text", "spoken": "Speech"}
CURVES = {"joint": "agent and user, in turns", "agent_only": "agent alone"}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("dstc2", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--corpus-steps", type=int, default=300, help="of the agent and its user")
    parser.add_argument("--joint-steps", type=int, default=200, help="of practice with the agent's own user")
    parser.add_argument("--cross-steps", type=int, default=80, help="of practice with NUS or the agenda user")
    return parser.parse_args()


def copy_calls(dstc2: Path, target: Path, lists: dict[str, list[str]]) -> Path:
    """A corpus of these calls. It leaves out the speech recogniser's output, which takes most of the time to read."""
    if not target.is_dir():
        with staged(target) as folder:
            (folder / "scripts/config").mkdir(parents=True)
            for split, calls in lists.items():
                (folder / f"scripts/config/dstc2_{split}.flist").write_text("\n".join(calls), encoding="utf-8")
                for call in calls:
                    log = read_json(dstc2 / "data" / call / "log.json")
                    log["turns"] = [{"output": turn["output"]} for turn in log["turns"]]
                    (folder / "data" / call).mkdir(parents=True)
                    for name, content in (("log", log), ("label", read_json(dstc2 / "data" / call / "label.json"))):
                        (folder / "data" / call / f"{name}.json").write_text(json.dumps(content), encoding="utf-8")
    return target


class Experiments:
    """In one process, since these models train in about the time that it takes to start another."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        train, dev = (
            (arguments.dstc2 / f"scripts/config/dstc2_{split}.flist").read_text(encoding="utf-8").split()
            for split in ("train", "dev")
        )
        parts = {"train": [call for place, call in enumerate(train) if place % HELD_OUT], "dev": train[::HELD_OUT]}
        self._training = copy_calls(arguments.dstc2, arguments.output / "dstc2-train", parts)
        self._reported = open_corpus(copy_calls(arguments.dstc2, arguments.output / "dstc2-dev", {"dev": dev}))

    @cached_property
    def _dev(self) -> list[Dialogue]:
        return list(self._reported.dialogues("dev"))

    def run(self, part: str, seed: int) -> dict[str, Any]:
        arguments = self._arguments
        steps = {"joint": arguments.joint_steps, "spoken": arguments.joint_steps, "cross": arguments.cross_steps}
        name = f"{part}-{arguments.corpus_steps}-{steps[part]}" if part in steps else part
        return remembered(arguments.output / f"seed{seed}" / f"{name}.json", partial(getattr(self, part), seed))

    def acts(self, seed: int) -> dict[str, Any]:
        model = load_baseline(self._train(seed, "seq2seq-user", "seq2seq-user"))
        train = episodes_of(open_corpus(self._training).dialogues("train"), model.topic)
        dev = episodes_of(self._dev, model.topic)
        scores = {
            "seq2seq": model.evaluate(self._reported, self._dev).scores,
            "agenda": act_scores(list(agenda_acts(model.table, dev, Random(seed))), dev),
            "bigram": act_scores(bigram_acts(train, dev), dev),
        }
        return {name: {key: each[key] for key in ("act_f1", "act_slot_f1", "turns")} for name, each in scores.items()}

    def spoken(self, seed: int) -> dict[str, Any]:
        return self.joint(seed, MISHEARING)

    def joint(self, seed: int, mishearing: float = 0.0) -> dict[str, Any]:
        taught, steps = load_baseline(self._taught(seed)), self._arguments.joint_steps
        taught.arena.mishearing = mishearing
        both = self._practised(seed, f"joint-{mishearing}", steps, mishearing=mishearing)
        alone = self._practised(seed, f"agent-only-{mishearing}", steps, learners="agent", mishearing=mishearing)
        pairs = {
            "corpus_only": (taught, taught.own_users()),
            "agent_only": (alone, alone.own_users()),
            "joint": (both, both.own_users()),
            "joint_with_frozen_user": (both, both.own_users(FROZEN)),
        }
        goals = {"dev_goals": self._goals(taught), "drawn_goals": [None] * DRAWN_GOALS}
        return {
            **{
                kind: {name: agent.test(users, each) for name, (agent, users) in pairs.items()}
                for kind, each in goals.items()
            },
            "curves": {"joint": both.learning_curve(), "agent_only": alone.learning_curve()},
        }

    def cross(self, seed: int) -> dict[str, Any]:
        folder = self._train(seed, "nus", "nus")
        users, steps = {"nus": str(folder), "agenda": "agenda"}, self._arguments.cross_steps
        agents = {"corpus_only": load_baseline(self._taught(seed))}
        agents |= {
            f"trained_with_{name}": self._practised(seed, name, steps, user=each) for name, each in users.items()
        }
        goals = self._goals(agents["corpus_only"])
        table = {
            row: {f"tested_with_{name}": agent.test(agent.simulator(each), goals) for name, each in users.items()}
            for row, agent in agents.items()
        }
        nus = load_baseline(folder)
        perplexity = nus.evaluate(self._reported, self._dev).scores["perplexity"]
        return {**table, "nus": {"perplexity": perplexity, "goal_changes_in_corpus": 100 * nus.goal_changes}}

    def _goals(self, model: Any) -> list[Any]:
        return [each.task for each in episodes_of(self._dev, model.topic)]

    def _taught(self, seed: int) -> Path:
        steps = self._arguments.corpus_steps
        return self._train(seed, f"corpus-{steps}", "joint-rl", corpus_share=1, max_steps=steps)

    def _practised(self, seed: int, name: str, steps: int, **settings: object) -> Any:
        start = self._taught(seed)
        return load_baseline(
            self._train(seed, f"{start.name}-{name}-{steps}", "joint-rl", start=start, max_steps=steps, **settings)
        )

    def _train(self, seed: int, name: str, method: str, **settings: object) -> Path:
        folder = self._arguments.output / f"seed{seed}" / name
        if not is_finished(folder):
            unselected = {"evaluations": 1, "dev_dialogues": 1} if method == "joint-rl" else {}  # the last step is kept
            flags = {"data": [self._training], "output": folder, "seed": seed, "threads": 1, **unselected, **settings}
            train_method(load_method_recipe(method, method, flags))
        return folder


def summary(runs: Sequence[Any]) -> Any:
    """Of results of one shape, one for each seed."""
    if isinstance(runs[0], dict):
        return {key: summary([run[key] for run in runs]) for key in runs[0]}
    if isinstance(runs[0], list):
        return list(runs)
    deviation = round(stdev(runs), 1) if len(runs) > 1 else None
    return {"mean": round(fmean(runs), 1), "deviation": deviation, "seeds": [round(each, 1) for each in runs]}


def plot(channels: dict[str, dict[str, list[list[float]]]], steps: int, file: Path) -> None:
    """The mean over the seeds, within their range."""
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    [panels] = figure.subplots(1, len(channels), sharey=True, squeeze=False)
    for axes, (title, curves) in zip(panels, channels.items(), strict=True):
        for name, label in CURVES.items():
            points = list(zip(*curves[name], strict=True))
            places = [steps * (index + 0.5) / len(points) for index in range(len(points))]
            axes.plot(places, list(map(fmean, points)), label=label)
            axes.fill_between(places, list(map(min, points)), list(map(max, points)), alpha=0.2)
        axes.set(title=title, xlabel="step of practice")
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("goals met while exploring (%)")
    panels[0].legend(title="Who learns", loc="lower right")
    figure.savefig(file, dpi=110)


def main() -> None:
    arguments = parse()
    torch.set_num_threads(1)
    experiments = Experiments(arguments)
    runs = [{part: experiments.run(part, seed) for part in arguments.parts} for seed in range(arguments.seeds)]
    results = summary(runs)
    if channels := {title: results[part]["curves"] for part, title in CHANNELS.items() if part in results}:
        plot(channels, arguments.joint_steps, arguments.output / "curves.png")
    print(json.dumps({"settings": vars(arguments), **results}, default=str))


if __name__ == "__main__":
    main()
