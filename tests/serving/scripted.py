"""A domain of inns, and a model that reads a few fixed words. Run as a script, it is `pptod serve` with that model."""

import csv
import re
import sys
import threading
from collections import deque
from types import SimpleNamespace
from unittest.mock import patch

import yaml

from pptod.assistant import Assistant
from pptod.assistant.model import Speech, Understanding
from pptod.booking import open_backend
from pptod.cli import main
from pptod.database import Database
from pptod.dialogue import Act, Move, Update
from pptod.prompting import load_prompt_set
from pptod.prompting.delimited import Delimited
from pptod.schema import read_schema

INN = {
    "description": "inns on the coast",
    "table": "inns.csv",
    "key": "name",
    "search": {
        "area": "part of town",
        "parking": {"description": "has free parking", "type": "boolean"},
        "price": {"description": "price in euros", "type": "number", "match": "at_most"},
    },
    "inform": {"phone": "phone number"},
    "book": {"time": {"description": "time of arrival", "type": "time"}, "customer": "name for the booking"},
}
ROWS = [
    {"name": "Copper Kettle", "area": "north", "parking": "no", "price": "60", "phone": "0111"},
    {"name": "Gull House", "area": "north", "parking": "yes", "price": "85.5", "phone": ""},
    {"name": "Café {Süd}, Bar; & Grill", "area": "south", "parking": "", "price": "40", "phone": "0333"},
]
_VALUES = {
    "area": r"\b(north|south)\b",
    "price": r"\bunder (\d+)",
    "time": r"\bat (\d\d:\d\d)",
    "customer": r"\bfor (.+)",
}
_MOVES = {"book": Move.BOOK, "a person": Move.HUMAN}


class ScriptedModel:
    reads_state = False

    def __init__(self, schema):
        self.prompter = SimpleNamespace(prompts=load_prompt_set("compact"), notation=Delimited(schema))
        self.batches = deque(maxlen=100)  # bounded, as a benchmark watches the server's memory
        self.gate = threading.Event()
        self.gate.set()

    def understand(self, contexts, memories):
        self.batches.append([context.history[-1] for context in contexts])
        self.gate.wait()
        return [Understanding("find_inn", self._read(context.history[-1]), 0.9) for context in contexts]

    def speak(self, contexts, memories):
        return [Speech((Act("inn", "offer", ("name",)),), "How about [name]?") for _ in contexts]

    def _read(self, text):
        if "break down" in text:
            raise RuntimeError(f"Cannot read {text}")
        values = {slot: found[1] for slot, pattern in _VALUES.items() if (found := re.search(pattern, text))}
        values |= {"parking": "yes"} if "parking" in text else {}
        return Update("inn", {"inn": values}, moves=tuple(move for word, move in _MOVES.items() if word in text))


def write_domain(folder, rows=None, database=None, **keys):
    schema = {"database": database, "domains": {"inn": INN | keys}}
    (folder / "domain.yaml").write_text(yaml.safe_dump(schema, sort_keys=False))
    with (folder / "inns.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list((rows or ROWS)[0]))
        writer.writeheader()
        writer.writerows(rows or ROWS)


def load_assistant(folder, *_, store):
    schema = read_schema(folder / "domain.yaml")
    return Assistant(ScriptedModel(schema), Database.open(schema, folder), open_backend(schema, folder, store))


if __name__ == "__main__":
    with patch("pptod.assistant.load_assistant", load_assistant):
        sys.exit(main())
