"""The classic trackers beside the T5: joint goal accuracy, training time, time a turn and size.

    python benchmarks/trackers.py $PPTOD_DATA runs/trackers
    python benchmarks/trackers.py $PPTOD_DATA runs/trackers --parts table --methods glad gce --corpora woz

`table` trains each method on each corpus, and compares GCE's speed with GLAD's. `left-out` is TRADE on a domain whose
labels it never saw, `ontology` is SAVN with 30% and 100% of the ontology, and `self-supervision` has 85 labelled
dialogues and the logs. The result is printed as JSON, and the table is also written to OUTPUT/table.md.
Finished work is not repeated, and an unfinished run is resumed. Any other flag goes to `pptod finetune`.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

from runs import evaluate, remembered, train, training_report
from safetensors import safe_open

from pptod.assistant import Session, load_assistant
from pptod.baselines.saved import load_baseline
from pptod.baselines.tracker import Tracker, exchanges
from pptod.corpora import open_corpus
from pptod.dialogue import Dialogue, State

T5 = "t5"
METHODS = (T5, "mdbt", "glad", "gce", "dst-reader", "hyst", "trade", "self-supervised-trade", "sumbt", "star", "savn")
MULTIWOZ, LOGS = "multiwoz21-899", "multiwoz-logs"
CORPORA = ("woz", MULTIWOZ)
PARTS = ("table", "left-out", "ontology", "self-supervision")
ACCURACY = "joint_goal_accuracy"
COLUMNS = {
    "corpus": "Corpus",
    "method": "Method",
    ACCURACY: "Joint goal accuracy",
    "minutes": "Training minutes",
    "epochs": "Epochs",
    "ms_a_turn": "ms a turn",
    "million_parameters": "Million parameters",
}
_WHOLE_TURN = "\nThe T5's row is of its whole turn, in which code also matches values to any tables.\n"
_TIMED_DIALOGUES = 30
_MINUTES = 28.0
_SHORT_MINUTES = {
    "woz": dict.fromkeys(METHODS, 5.0) | {T5: _MINUTES, "dst-reader": 8.0},
    MULTIWOZ: dict.fromkeys(METHODS, 10.0)
    | dict.fromkeys(("mdbt", "glad", "hyst", "trade"), 4.0)
    | {"gce": 12.0, "self-supervised-trade": 8.0, "sumbt": 24.0},
}
_FEW = 85
_FEW_EPOCHS = 60  # the slowest of the three fits these into its minutes

Row = dict[str, Any]


def parse() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("data", type=Path, help=f"the folder that holds {', '.join(CORPORA)} and {LOGS}")
    parser.add_argument("output", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS, help="of the table")
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=CORPORA, help="of the table")
    parser.add_argument("--minutes", type=float, default=_MINUTES, help="the most that a run may train (default: 28)")
    parser.add_argument("--short", action="store_true", help="train the table's rows for the minutes in the docs")
    parser.add_argument("--domain", default="taxi", help="the one left out (default: taxi)")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--limit", type=int, help="score only the first so many dialogues")
    arguments, passed_on = parser.parse_known_args()
    needed = {"table": arguments.corpora, "self-supervision": [MULTIWOZ, LOGS]}
    for name in (name for part in arguments.parts for name in needed.get(part, [MULTIWOZ])):
        if not (arguments.data / name).exists():
            parser.error(f"{arguments.data / name} is missing. Put it there, or choose other --parts or --corpora.")
    return arguments, passed_on


class Experiments:
    def __init__(self, arguments: argparse.Namespace, passed_on: Sequence[str]) -> None:
        self._arguments, self._passed_on = arguments, passed_on

    def table(self) -> dict[str, Any]:
        arguments = self._arguments
        rows = {(each, method): self._row(method, each) for each in arguments.corpora for method in arguments.methods}
        table = _markdown(list(rows.values()))
        (arguments.output / "table.md").write_text(table, encoding="utf-8")
        print(table, file=sys.stderr)
        speeds = {
            corpus: _faster(rows[corpus, "gce"], rows[corpus, "glad"])
            for corpus in arguments.corpora
            if {"gce", "glad"} <= set(arguments.methods)
        }
        return {"rows": list(rows.values()), "gce_times_faster_than_glad": speeds}

    def left_out(self) -> Row:
        domain = self._arguments.domain
        return {"domain": domain, **self._run("trade", [MULTIWOZ], "--left-out", domain)[1]}

    def ontology(self) -> dict[str, Row]:
        shares = {"30%": ["--ontology-share", 0.3], "100%": []}
        return {name: self._run("savn", [MULTIWOZ], *flags)[1] for name, flags in shares.items()}

    def self_supervision(self) -> dict[str, Any]:
        """The same dialogues and steps for all three. The last step is kept: so small a dev set would pick by luck."""
        size = sum(1 for _ in open_corpus(self._arguments.data / MULTIWOZ).dialogues("train"))
        flags = ["--fraction", _FEW / size, "--epochs", _FEW_EPOCHS, "--evaluations", 1]
        rows = {
            "trade": self._run("trade", [MULTIWOZ], *flags)[1],
            "without_logs": self._run("self-supervised-trade", [MULTIWOZ], *flags)[1],
            "with_logs": self._run("self-supervised-trade", [MULTIWOZ, LOGS], *flags)[1],
        }
        return rows | {"gain": round(rows["with_logs"][ACCURACY] - rows["trade"][ACCURACY], 2)}

    def _row(self, method: str, corpus: str) -> Row:
        # The logs are MultiWOZ's, and some of them are dialogues of WOZ 2.0's test set.
        logs = [LOGS] if (method, corpus) == ("self-supervised-trade", MULTIWOZ) else []
        minutes = _SHORT_MINUTES[corpus][method] if self._arguments.short else None
        model, row = self._run(method, [corpus, *logs], minutes=minutes)

        def time_a_turn() -> float:
            dialogues = list(islice(open_corpus(self._arguments.data / corpus).dialogues("dev"), _TIMED_DIALOGUES))
            _, *seconds = (_t5_turns if method == T5 else _tracker_turns)(model, dialogues)  # the first one allocates
            return round(1000 * fmean(seconds), 1)

        return row | {"ms_a_turn": remembered(model / "time-a-turn.json", time_a_turn), **_size(method, model)}

    def _run(
        self, method: str, corpora: Sequence[str], *flags: object, minutes: float | None = None
    ) -> tuple[Path, Row]:
        arguments = self._arguments
        data = [arguments.data / name for name in corpora]
        recipe = ["--tasks", "dst"] if method == T5 else ["--recipe", method]
        settings = [*recipe, "--data", *data, "--max-minutes", minutes or arguments.minutes, *flags, *self._passed_on]
        model = train(arguments.output, f"{method}-{corpora[0]}", *settings)
        scores, report = evaluate(model, data[0], arguments.split, arguments.limit), training_report(model)
        row = {"corpus": corpora[0], "method": method}
        row |= {name: value for name, value in scores.items() if isinstance(value, float) or name in ("turns", "note")}
        row |= {name: report.get(name) for name in ("minutes", "steps", "epochs")}
        print(json.dumps(row), file=sys.stderr)
        return model, row


def _tracker_turns(model: Path, dialogues: Sequence[Dialogue]) -> Iterator[float]:
    """Seconds of each turn, one conversation at a time, as the assistant asks."""
    tracker: Tracker = load_baseline(model, Tracker)
    for dialogue in dialogues:
        history: list[str] = []
        state: State = {}
        for turn in exchanges(dialogue):
            history += [turn.system, turn.user]
            started = perf_counter()
            [state] = tracker.track([history], [state])
            yield perf_counter() - started


def _t5_turns(model: Path, dialogues: Sequence[Dialogue]) -> Iterator[float]:
    assistant = load_assistant(model)
    for dialogue in dialogues:
        session = Session()
        for turn in dialogue.turns:
            started = perf_counter()
            [result] = assistant.respond([(session, turn.user)])
            yield perf_counter() - started
            session = result.session.with_reply(turn.reply or "")


def _size(method: str, model: Path) -> Row:
    file = model / "model.safetensors"
    if method == T5:
        with safe_open(file, "pt") as weights:
            count = sum(prod(weights.get_slice(name).get_shape()) for name in weights.keys())  # noqa: SIM118 (no dict)
    else:  # the file may also hold the values' vectors, which are no parameters
        count = sum(weight.numel() for weight in load_baseline(model).parameters())
    return {"million_parameters": round(count / 1e6, 1), "megabytes": round(file.stat().st_size / 1e6, 1)}


def _faster(row: Row, than: Row) -> Row:
    """An epoch's time includes its share of reading the data and of scoring dev."""
    ratios = {"turn": than["ms_a_turn"] / row["ms_a_turn"]}
    if row["minutes"] and than["minutes"] and than["epochs"]:
        ratios["epoch"] = (than["minutes"] / than["epochs"]) / (row["minutes"] / row["epochs"])
    return {name: round(ratio, 2) for name, ratio in ratios.items()}


def _markdown(rows: Sequence[Row]) -> str:
    lines = [COLUMNS.values(), ["---"] * len(COLUMNS), *([str(row[name]) for name in COLUMNS] for row in rows)]
    notes = dict.fromkeys(f"\n{row['corpus']}: {row['note']}\n" for row in rows if "note" in row)
    return "".join((*(f"| {' | '.join(line)} |\n" for line in lines), _WHOLE_TURN, *notes))


def main() -> None:
    arguments, passed_on = parse()
    experiments = Experiments(arguments, passed_on)
    results = {part: getattr(experiments, part.replace("-", "_"))() for part in arguments.parts}
    print(json.dumps({"settings": vars(arguments) | {"flags": passed_on}, **results}, default=str))


if __name__ == "__main__":
    main()
