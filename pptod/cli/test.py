"""`pptod test`."""

import sys
from argparse import Namespace
from dataclasses import asdict
from itertools import chain, groupby
from typing import Any

from pptod.assistant import load_assistant
from pptod.simulation.live import read_examples, replay


def run(arguments: Namespace) -> dict[str, Any]:
    examples = read_examples(arguments.file)
    results = replay(load_assistant(arguments.model, arguments.domain, arguments.backend), examples)
    mismatches = list(chain.from_iterable(results))
    for heading, group in groupby(mismatches, lambda each: f"{each.place}, turn {each.turn}: {each.message!r}"):
        lines = (f"  {each.label}: expected {_shown(each.expected)}, got {_shown(each.got)}" for each in group)
        print(heading, *lines, sep="\n", file=sys.stderr if arguments.json else sys.stdout)
    failed = sum(map(bool, results))
    details = {"mismatches": [asdict(each) for each in mismatches]} if arguments.json else {}
    return {"passed": len(results) - failed, "failed": failed, **details}


def _shown(value: str | None) -> str:
    return "nothing" if value is None else repr(value)
