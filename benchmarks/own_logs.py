"""Writes a MultiWOZ domain's folder with a user's own `dialogues.jsonl`, to measure what such logs add.

    python benchmarks/own_logs.py $PPTOD_DATA runs/logs restaurant --dialogues 50
    python benchmarks/own_domain.py $PPTOD_DATA runs/logs --domains restaurant

The logs are from the train split, so do not score with `--develop`.
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from real_domains import multiwoz_domain

from pptod.corpora import open_corpus
from pptod.corpora.domain_folder import typed_state
from pptod.database import Database
from pptod.dialogue import Dialogue
from pptod.errors import InputError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder that holds multiwoz21-899")
    parser.add_argument("output", type=Path)
    parser.add_argument("domain")
    parser.add_argument("--dialogues", type=int, default=50)
    parser.add_argument("--unlabelled", action="store_true", help="leave the states out")
    arguments = parser.parse_args()

    domain = multiwoz_domain(open_corpus(arguments.data / "multiwoz21-899"), arguments.domain, "train")
    dialogues = random.Random(0).sample(domain.dialogues, min(arguments.dialogues, len(domain.dialogues)))
    logs = [list(_messages(each, domain.database, not arguments.unlabelled)) for each in dialogues]
    folder = arguments.output / arguments.domain / "domain"
    domain.write(folder)
    (folder / "dialogues.jsonl").write_text("".join(json.dumps({"messages": each}) + "\n" for each in logs))
    states = sum("state" in message for messages in logs for message in messages)
    print(json.dumps({"dialogues": len(logs), "turns": sum(len(each.turns) for each in dialogues), "states": states}))


def _messages(dialogue: Dialogue, database: Database, is_labelled: bool) -> Iterator[dict[str, Any]]:
    for turn in dialogue.turns:
        try:
            labels = {"state": typed_state(turn.state, database, dialogue.id)} if is_labelled else {}
        except InputError:  # a value that the schema does not list
            labels = {}
        yield {"role": "user", "content": turn.user, **labels}
        yield {"role": "assistant", "content": turn.reply}


if __name__ == "__main__":
    main()
