"""Trains intent models on Banking77 and CLINC150, and prints a line of JSON with each one's test scores.

    python benchmarks/intents.py $PPTOD_DATA runs/intents
    python benchmarks/intents.py $PPTOD_DATA runs/intents --rows 10-shot --minutes 5

Any other flag goes to `pptod finetune`. With the same settings, a finished run is only scored again, and an
unfinished one is resumed.
"""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pptod.files import read_yaml
from pptod.training.recipe import is_finished


@dataclass(frozen=True)
class Experiment:
    data: str
    recipe: str
    minutes: float
    flags: tuple[str, ...] = ()


ROWS = {
    "all": Experiment("banking77", "banking77", 30),
    "10-shot": Experiment("banking77/few-shot/train_10", "banking77-few-shot", 10),
    "30-shot": Experiment("banking77", "banking77-few-shot", 10, ("--shots", "30")),
    # The whole dev set, as only 100 of its texts are out of scope.
    "clinc150": Experiment("clinc150", "banking77", 20, ("--dev-dialogues", "3100")),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("data", type=Path, help="the folder that holds banking77 and clinc150")
    parser.add_argument("output", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    budgets = ", ".join(f"{name} {each.minutes}" for name, each in ROWS.items())
    parser.add_argument("--minutes", type=float, help=f"to train each row (default: {budgets})")
    parser.add_argument("--limit", type=int, help="score only the first so many test texts")
    arguments, passed_on = parser.parse_known_args()

    for name in arguments.rows:
        if not (data := arguments.data / ROWS[name].data).exists():
            parser.error(f"{data} is missing. Put it there, or leave {name} out of --rows.")
    for name in arguments.rows:
        each = ROWS[name]
        data, minutes = arguments.data / each.data, arguments.minutes or each.minutes
        # The settings name the folder, so that a run with others is never taken for this one.
        folder = arguments.output / re.sub(r"[^\w.]+", "-", " ".join([name, f"{minutes:g}min", *passed_on]))
        result: dict[str, Any] = {"row": name, "budget_minutes": minutes}
        if not is_finished(folder):
            settings = ["--recipe", each.recipe, "--max-minutes", minutes, *each.flags, *passed_on]
            report = _pptod("finetune", "--data", data, "--output", folder, *settings)
            result |= {key: report[key] for key in ("minutes", "epochs", "dev")}
        recipe = read_yaml(folder / "recipe.yaml")
        result |= {"backbone": recipe["backbone"], "steps": int(recipe["max_steps"])}
        scores = _pptod("evaluate", folder, data, *(["--limit", arguments.limit] if arguments.limit else []))
        result["test"] = {key: value for key, value in scores.items() if isinstance(value, float | int)}
        print(json.dumps(result), flush=True)


def _pptod(*arguments: object) -> dict[str, Any]:
    """A process for each command, so that a run's minutes count as a user's would."""
    process = subprocess.run([sys.executable, "-m", "pptod", *map(str, arguments), "--json"], stdout=subprocess.PIPE)
    if process.returncode:
        sys.exit(process.returncode)
    return json.loads(process.stdout)


if __name__ == "__main__":
    main()
