"""Trains an assistant from a schema and a table alone, and scores it on people's real dialogues.

    python benchmarks/own_domain.py $PPTOD_DATA runs/own

A finished training is not repeated. Flags that are not listed here go to `pptod finetune`.
`--develop` takes MultiWOZ's train split and services of SGD's train split, so that the scored ones stay unseen.
Give it an output folder of its own.
"""

import argparse
import json
import os
from functools import partial
from pathlib import Path
from statistics import fmean

from real_domains import RealDomain, multiwoz_domain, sgd_domain
from runs import pptod, remembered

from pptod.assistant import load_assistant
from pptod.corpora import open_corpus
from pptod.scoring.rollout import predict

MULTIWOZ = ("restaurant", "hotel", "train", "attraction")
SGD = {"dev": ("Restaurants_2", "Hotels_4", "Services_4"), "train": ("Restaurants_1", "Hotels_3", "Services_2")}
SGD_TODAY = "2019-03-01"
FAULTS = ("false_claims", "unconfirmed_bookings", "double_bookings", "placeholders")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder that holds multiwoz21-899 and sgd")
    parser.add_argument("output", type=Path)
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--domains", nargs="+", help="default: all seven")
    parser.add_argument("--limit", type=int, help="the most dialogues to score in a domain")
    parser.add_argument("--simulated", type=int, default=250, help="dialogues for each MultiWOZ domain")
    arguments, flags = parser.parse_known_args()
    os.environ["PPTOD_NOW"] = SGD_TODAY
    multiwoz = arguments.data / "multiwoz21-899"
    multiwoz_split, sgd_split = ("train", "train") if arguments.develop else ("test", "dev")

    print("| Domain | Minutes | Dialogues | Turns | Joint goal accuracy | Simulated success | Real wordings | Faults |")
    print("|---" * 8 + "|")
    for name in arguments.domains or (*MULTIWOZ, *SGD[sgd_split]):
        if name in MULTIWOZ:
            domain = multiwoz_domain(open_corpus(multiwoz), name, multiwoz_split)
        else:
            domain = sgd_domain(arguments.data / "sgd" / sgd_split, name)
        folder = arguments.output / name
        if not (folder / "domain").exists():
            domain.write(folder / "domain")
        model = folder / "model"
        training = partial(pptod, "finetune", "--data", folder / "domain", "--output", model, *flags)
        trained = remembered(folder / "training.json", training)
        row = [name, trained["minutes"], *_score(domain, model, arguments.limit, folder / "errors.jsonl")]
        if name in MULTIWOZ and arguments.simulated:
            options = ("--dialogues", arguments.simulated, "--report", folder / "report.html")
            options += ("--wordings", multiwoz, "--wordings-split", multiwoz_split)
            simulated = remembered(folder / "simulation.json", partial(pptod, "simulate", model, *options))
            row += [simulated["success"], simulated["real_wordings"], sum(simulated[fault] for fault in FAULTS)]
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def _score(domain: RealDomain, model: Path, limit: int | None, errors: Path) -> tuple[int, int, float]:
    """Also writes down each turn at which a right state first went wrong."""
    dialogues = domain.dialogues[:limit]
    predictions = predict(load_assistant(model), dialogues)
    verdicts = []
    with errors.open("w", encoding="utf-8") as file:
        for dialogue in dialogues:
            reply, was_right = None, True
            for turn, predicted in zip(dialogue.turns, predictions[dialogue.id], strict=True):
                verdicts.append(domain.is_right(predicted.state, turn.state))
                if was_right and not verdicts[-1]:
                    error = {"reply": reply, "user": turn.user, "labelled": turn.state, "predicted": predicted.state}
                    print(json.dumps(error), file=file)
                reply, was_right = turn.reply, verdicts[-1]
    return len(dialogues), len(verdicts), round(100 * fmean(verdicts), 1)


if __name__ == "__main__":
    main()
