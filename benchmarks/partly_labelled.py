"""MultiWOZ from few, partial and no labels. Prints a line of JSON a row, and plots score against labelled dialogues.

    python benchmarks/partly_labelled.py $PPTOD_DATA runs/partly --plot docs/labelled-dialogues.svg

Each row is the recipe `multiwoz-ROW`. Finished work is not repeated. Any other flag goes to `pptod finetune`.
The plot has every row that the output folder holds, as last scored, so rows may be run one by one with their own flags.
"""

import argparse
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runs import evaluate, train, training_report

from pptod.files import read_json
from pptod.training.recipe import load_recipe

# How many of a row's dialogues have labelled states, and whether it also has unlabelled ones.
ROWS = {"85": (85, False), "85-logs": (85, True), "899": (899, False), "mixed": (899 + 5756, True)}
MEASURES = {"joint_goal_accuracy": "Joint goal accuracy", "combined": "Combined"}


def plot(scores: Mapping[str, Mapping[str, Any]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3), layout="constrained")
    counts = sorted({ROWS[name][0] for name in scores})
    for axes, (measure, title) in zip(figure.subplots(1, len(MEASURES)), MEASURES.items(), strict=True):
        for has_logs, label in ((False, "labelled only"), (True, "with unlabelled logs")):
            rows = [name for name in scores if ROWS[name][1] == has_logs and measure in scores[name]]
            if points := [(ROWS[name][0], scores[name][measure]) for name in rows]:
                axes.plot(*zip(*sorted(points), strict=True), marker="o", label=label)
        axes.set(title=title, xlabel="Dialogues with labelled states", xscale="log")
        axes.set_xticks(counts, [f"{count:,}" for count in counts])
        axes.minorticks_off()
    axes.legend()
    figure.savefig(file)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("data", type=Path, help="the folder that holds the three MultiWOZ folders")
    parser.add_argument("output", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int, help="score only the first so many dialogues")
    parser.add_argument("--plot", type=Path, metavar="FILE")
    arguments, passed_on = parser.parse_known_args()

    files = {name: arguments.output / f"{name}-{arguments.split}-{arguments.limit or 'all'}.json" for name in ROWS}
    for name in arguments.rows:
        recipe = f"multiwoz-{name}"
        data = [arguments.data / each for each in load_recipe("finetune", recipe, {"output": "."}).data]
        model = train(arguments.output, name, "--recipe", recipe, "--data", *data, *passed_on)
        scores = evaluate(model, data[0], arguments.split, arguments.limit)
        files[name].write_text(json.dumps(scores), encoding="utf-8")
        training = {key: value for key, value in training_report(model).items() if key in ("steps", "minutes")}
        print(json.dumps({"row": name, "model": str(model), **training, arguments.split: scores}), flush=True)
    if arguments.plot:
        plot({name: read_json(file) for name, file in files.items() if file.is_file()}, arguments.plot)


if __name__ == "__main__":
    main()
