"""Times pptod and its peers side by side, on real turns with a trained checkpoint, and prints the ratios.

    pip install -e ".[benchmark]"
    python benchmarks/speed.py runs/woz $PPTOD_DATA/multiwoz21-899

Run it on an idle machine. docs/speed.md has the method.
"""

import argparse
import os
import random
from pathlib import Path

os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")

import speed_of_training
import speed_of_turns

from pptod.corpora import open_corpus

PARTS = ("turn", "length", "start", "corpus", "training")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path, help="a checkpoint with the compact prompts")
    parser.add_argument("data", type=Path, help="the corpus that it was trained on")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--split", default="test")
    parser.add_argument("--turn-dialogues", type=int, default=8, help="how many are timed a turn at a time")
    parser.add_argument("--corpus-dialogues", type=int, help="how many are timed in batches (default: all)")
    parser.add_argument("--training-turns", type=int, default=96)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    corpus, model = open_corpus(arguments.data), arguments.model
    dialogues = list(corpus.dialogues(arguments.split))
    random.Random(arguments.seed).shuffle(dialogues)
    parts = {
        "turn": lambda: speed_of_turns.one_turn(model, corpus, dialogues[: arguments.turn_dialogues]),
        "length": lambda: speed_of_turns.late_turn(model, dialogues),
        "start": lambda: speed_of_turns.first_reply(model, dialogues[0].turns[0].user),
        "corpus": lambda: speed_of_turns.whole_corpus(model, corpus, dialogues[: arguments.corpus_dialogues]),
        "training": lambda: speed_of_training.compare(model, corpus, arguments.training_turns, arguments.seed),
    }
    print("| Measure | System | Figure | Ratio |\n|---|---|---|---|")
    for part in arguments.parts:
        for row in parts[part]():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
