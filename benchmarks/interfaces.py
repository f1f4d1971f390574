"""Milliseconds a message through each interface, for a corpus's opening messages and for the longest allowed.

    python benchmarks/interfaces.py runs/woz $PPTOD_DATA/multiwoz21-899

Start-up is left out. `pptod chat` holds one conversation; in the others each message begins its own.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[1]))  # the rig uses the tests' servers

from serving_rig import CLIENTS, Client, serving, share_out
from transformers import pipeline

from pptod.assistant.session import MOST_CHARACTERS
from pptod.corpora import open_corpus
from pptod.pipeline import TASK


def milliseconds(work: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    work(texts[:1])
    started = time.perf_counter()
    work(texts)
    return round(1000 * (time.perf_counter() - started) / len(texts), 1)


def through_pipeline(model: Path, texts: Sequence[str]) -> dict[str, float]:
    bot = pipeline(TASK, model=str(model))
    return {
        "pipeline": milliseconds(lambda some: list(map(bot, some)), texts),
        "pipeline, a list": milliseconds(lambda some: bot(list(some)), texts),
    }


def through_chat(model: Path, texts: Sequence[str], *flags: str) -> dict[str, float]:
    command = [sys.executable, "-m", "pptod", "chat", str(model), *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as chat:

        def talk(some: Sequence[str]) -> None:
            for text in some:
                print(text, file=chat.stdin)
                chat.stdout.readline()

        return {"chat": milliseconds(talk, texts)}


def through_http(model: Path, texts: Sequence[str]) -> dict[str, float]:
    async def say(client: Client, text: str) -> None:
        await client.say(f"c{time.monotonic_ns()}", text)

    with asyncio.Runner() as runner:
        served = serving(model)
        servers, _ = runner.run(served.__aenter__())
        try:
            return {
                f"http, {count} at once": milliseconds(
                    lambda some, count=count: runner.run(share_out(say, some, servers, count)), texts
                )
                for count in (1, CLIENTS)
            }
        finally:
            runner.run(served.__aexit__(None, None, None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--messages", type=int, default=128, help="of the corpus; a quarter as many are long")
    arguments = parser.parse_args()

    rng = Random(0)
    openings = [" ".join(each.turns[0].user.split()) for each in open_corpus(arguments.data).dialogues("test")]
    sizes = {
        "ordinary": rng.sample(openings, arguments.messages),
        "longest": [" ".join(rng.choices(openings, k=500))[:MOST_CHARACTERS] for _ in range(arguments.messages // 4)],
    }
    for size, texts in sizes.items():
        timed = (through(arguments.model, texts) for through in (through_pipeline, through_chat, through_http))
        print(json.dumps({"messages": size} | {name: value for each in timed for name, value in each.items()}))


if __name__ == "__main__":
    main()
