"""Milliseconds a turn through the commands that take `--tracker`, with the T5's own tracking and with each tracker.

    python benchmarks/stand_in.py runs/woz $PPTOD_DATA/multiwoz21-899 runs/trade runs/sumbt

Start-up is left out: `evaluate` and `simulate` count what a run takes longer than one of a single dialogue.
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from time import perf_counter

from interfaces import through_chat
from runs import pptod

from pptod.corpora import open_corpus


def added_milliseconds(run: Callable[[int], float], dialogues: int) -> float:
    """`run` takes a number of dialogues, and returns that of its turns."""
    started = perf_counter()
    few = run(1)
    between = perf_counter()
    many = run(dialogues)
    return round(1000 * (perf_counter() - between - (between - started)) / (many - few), 1)


def through_commands(model: Path, data: Path, dialogues: int, *flags: str) -> dict[str, float]:
    def evaluate(count: int) -> float:
        return pptod("evaluate", model, data, "--split", "dev", "--limit", count, *flags)["turns"]

    def simulate(count: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            report = pptod("simulate", model, "--dialogues", count, "--report", Path(folder) / "report.html", *flags)
        return report["dialogues"] * report["mean_turns"]

    # One conversation of five dialogues' messages, which outgrows what a session keeps for a tracker.
    turns = (turn for each in islice(open_corpus(data).dialogues("dev"), 5) for turn in each.turns)
    timed = {run.__name__: added_milliseconds(run, dialogues) for run in (evaluate, simulate)}
    return timed | through_chat(model, [" ".join(turn.user.split()) for turn in turns], *flags)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("trackers", type=Path, nargs="+")
    parser.add_argument("--dialogues", type=int, default=40, help="to evaluate, and to simulate (default: 40)")
    arguments = parser.parse_args()
    for tracker in (None, *map(str, arguments.trackers)):
        flags = ("--tracker", tracker) if tracker else ()
        timed = through_commands(arguments.model, arguments.data, arguments.dialogues, *flags)
        print(json.dumps({"tracker": tracker} | timed), flush=True)


if __name__ == "__main__":
    main()
