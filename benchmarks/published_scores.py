"""Scores a folder of MultiWOZ predictions, each in a fresh process, and prints the table in docs/scoring.md."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

COLUMNS = {
    "Inform": "inform",
    "Success": "success",
    "BLEU": "bleu",
    "Combined": "combined",
    "JGA": "joint_goal_accuracy",
    "Turns": "turns",
}


def table_row(predictions: Path, corpus: Path) -> list[str]:
    command = [sys.executable, "-m", "pptod", "score", str(predictions), str(corpus), "--json"]
    before = os.times()
    process = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    after = os.times()
    if process.returncode:
        sys.exit(process.returncode)
    scores = json.loads(process.stdout)
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    figures = [str(scores.get(key, "")) for key in COLUMNS.values()]
    return [
        predictions.stem,
        *figures,
        ", ".join(scores["oracles"]),
        f"{after.elapsed - before.elapsed:.1f}",
        f"{cpu:.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("predictions", type=Path, help="a folder with one JSON file for each system")
    parser.add_argument("corpus", type=Path, help="MultiWOZ 2.1")
    arguments = parser.parse_args()
    files = sorted(arguments.predictions.glob("*.json"))
    if not files:
        parser.error(f"{arguments.predictions} holds no JSON file")
    header = ["System", *COLUMNS, "Oracles", "Seconds", "CPU seconds"]
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for path in files:
        print(f"| {' | '.join(table_row(path, arguments.corpus))} |", flush=True)


if __name__ == "__main__":
    main()
