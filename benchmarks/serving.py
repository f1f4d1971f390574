"""Puts real `pptod serve` processes under bounded load on loopback, and prints a line of JSON for each part.

    pptod finetune --data examples/workshops --output runs/workshops
    python benchmarks/serving.py runs/workshops

`overhead`, `throughput` and `model-memory` use MODEL; run the first two on an idle machine. The other parts test the
server and its store, with the tests' scripted model in place of the T5, and need no MODEL.
docs/serving.md has the method.
"""

import argparse
import asyncio
import json
import os
import sys
from collections import Counter
from functools import partial
from pathlib import Path

os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
os.environ.pop("OMP_NUM_THREADS", None)  # a lone client on fewer threads would flatter every ratio
sys.path.append(str(Path(__file__).parents[1]))  # for the tests' scripted model and generated requests

import serving_speed as speed
import serving_storage as storage
from serving_rig import Json, postgres, serving

WITH_MODEL = ("overhead", "throughput", "model-memory")
PARTS = (*WITH_MODEL, "kills", "race", "webhook", "memory", "openapi")


async def generated_requests(examples: int, seed: int) -> Json:
    """Half go to each store, as PostgreSQL refuses values that SQLite takes."""
    from tests.serving.generated import send_generated

    answers = Counter[tuple[str, int]]()
    with postgres() as url:
        for number, store in enumerate((None, url)):
            async with serving(None, store) as ([server], _):
                answers += send_generated(f"http://127.0.0.1:{server.port}", examples // 2, 2 * seed + number)
    return {
        "requests": answers.total(),
        "statuses": dict(sorted(Counter(status for _, status in answers.elements()).items())),
        "routes_with_a_500": sorted({route for route, status in answers if status >= 500}),
    }


def mostly_short(number: int) -> list[str]:
    return [f"An inn in the north under {number}"] if number % 10 else storage.booking_texts(f"Guest {number}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path, nargs="?", metavar="MODEL", help="trained on examples/workshops")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--ways",
        nargs="+",
        default=list(speed.WAYS),
        help=f"of `throughput`: any of {', '.join(speed.WAYS)}, or one's own, as 'PROCESSES=2 --batch-size 8'",
    )
    parser.add_argument("--timed-conversations", type=int, default=64, help="of `throughput`; `overhead` takes half")
    parser.add_argument("--kills", type=int, default=20, help="on each store")
    parser.add_argument("--conversations", type=int, default=10_000, help="of `memory`; `model-memory` takes 5%%")
    parser.add_argument("--examples", type=int, default=100, help="valid and invalid requests a route, of `openapi`")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    model, timed, seed = arguments.model, arguments.timed_conversations, arguments.seed
    if not model and (needy := [part for part in arguments.parts if part in WITH_MODEL]):
        parser.error(f"MODEL is needed for {', '.join(needy)}")

    parts = {
        "overhead": lambda: speed.overhead(model, timed // 2),
        "throughput": lambda: speed.throughput(model, timed, arguments.ways),
        "model-memory": lambda: speed.memory(
            model, arguments.conversations // 20, lambda number: speed.workshop_texts(number)[:1]
        ),
        "kills": lambda: storage.on_both_stores(partial(storage.kills, arguments.kills, seed)),
        "race": lambda: storage.on_both_stores(storage.race),
        "webhook": storage.hanging_webhook,
        "memory": lambda: speed.memory(None, arguments.conversations, mostly_short),
        "openapi": lambda: generated_requests(arguments.examples, seed),
    }
    for part in arguments.parts:
        named = {"part": part, "model": str(model) if part in WITH_MODEL else "scripted"}
        print(json.dumps(named | asyncio.run(parts[part]())), flush=True)


if __name__ == "__main__":
    main()
