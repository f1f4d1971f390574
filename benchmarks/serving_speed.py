"""What the server adds to a turn's time, how many turns it answers a second, and the memory that it holds."""

import os
import random
import shlex
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median, quantiles

from serving_rig import CLIENTS, Client, Json, Server, postgres, serving, share_out

from pptod.cores import core_count

WAYS = {
    "default": "",
    "no-batching": "--batch-size 1 --model-workers 1",
    "large-batches": "--batch-size 32 --batch-wait-ms 30 --model-workers 1",
    "processes": f"OMP_NUM_THREADS=1 PROCESSES={core_count()} --model-workers 1",
}

_WORDS = {
    "craft": ("pottery", "woodwork", "painting", "sewing", "baking", "photography", "printmaking", "weaving"),
    "level": ("beginner", "intermediate"),
    "people": ("two", "three", "4", "five", "6"),
    "first": ("Zoë", "Amir", "Grace", "Tomás", "Mei", "Olu", "Hannah", "Ravi"),
    "last": ("Muñoz", "Clarke", "Okafor", "Lindqvist", "Patel", "Rossi", "Novak", "Tanaka"),
    "opening": ("I'd love to have a go at", "Do you run any classes in", "I'm looking for a workshop on"),
}
_QUESTIONS = ("What time does it start?", "Are the materials included?", "Which room is that in?", "How much is it?")


def workshop_texts(number: int) -> list[str]:
    """A user's side of a booking. Openings differ, as the model reads equal inputs of a batch only once."""
    chance = random.Random(number)
    words = {name: chance.choice(choices) for name, choices in _WORDS.items()} | {"price": 50 + number}
    texts = [
        "{opening} {craft}, for at most {price} euros",
        "At {level} level, please",
        *chance.sample(_QUESTIONS, chance.randint(1, 3)),
        "Lovely, book that for {people} people. The name is {first} {last}",
        "Yes, please",
    ]
    return [text.format(**words) for text in texts]


@dataclass(frozen=True)
class Played:
    seconds: float
    latencies: list[float]  # in milliseconds
    answers: dict[tuple[int, int], Json]  # by conversation and turn; one that was refused is missing

    @property
    def rate(self) -> float:
        return len(self.answers) / self.seconds

    def figures(self) -> Json:
        return {
            "turns": len(self.answers),
            "turns_per_second": round(self.rate, 1),
            "median_ms": round(median(self.latencies), 1),
            "p99_ms": round(quantiles(self.latencies, n=100, method="inclusive")[98], 1),
            "errors": len(self.latencies) - len(self.answers),
        }


async def play(
    servers: Sequence[Server], clients: int, numbers: range, texts: Callable[[int], list[str]] = workshop_texts
) -> Played:
    prefix, latencies, answers = os.urandom(8).hex(), [], {}

    async def talk(client: Client, number: int) -> None:
        for index, text in enumerate(texts(number)):
            sent = time.perf_counter()
            status, turn = await client.send(f"{prefix}-{number}", text, key=str(index))
            latencies.append(1000 * (time.perf_counter() - sent))
            if status == 200:
                answers[number, index] = turn

    started = time.perf_counter()
    await share_out(talk, numbers, servers, clients)
    return Played(time.perf_counter() - started, latencies, answers)


async def overhead(model: Path, conversations: int) -> Json:
    """The pipeline and the server take each conversation in turn, so a drift in the machine's speed touches both."""
    from transformers import pipeline

    from pptod.pipeline import TASK

    own, served, outside = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        bot = pipeline(TASK, model=str(model), store=f"{folder}/store.sqlite")
        async with serving(model) as (servers, _):
            for number in range(-1, conversations):
                session, times = None, []
                for text in workshop_texts(number):
                    started = time.perf_counter()
                    session = bot({"text": text, "session": session})["session"]
                    times.append(1000 * (time.perf_counter() - started))
                played = await play(servers, 1, range(number, number + 1))
                if number >= 0:  # the first warms both up
                    own += times
                    served += played.latencies
                    steps = (sum(turn["timings"].values()) for turn in played.answers.values())
                    outside += [whole - inside for whole, inside in zip(played.latencies, steps, strict=True)]
    return {
        "turns": len(own),
        "pipeline_ms": round(fmean(own), 1),
        "server_ms": round(fmean(served), 1),
        "overhead_ms": round(fmean(served) - fmean(own), 1),
        "outside_the_turns_steps_ms": round(fmean(outside), 1),
    }


async def throughput(model: Path, conversations: int, ways: Sequence[str]) -> Json:
    """Each ratio is to one client of the default server, so a way gains nothing by slowing a lone turn."""
    numbers, few = range(conversations), range(max(1, conversations // 8))
    async with serving(model) as (servers, _):
        await play(servers, 1, range(-1, 0))
        alone = await play(servers, 1, numbers)
    figures = {"one client": alone.figures()}
    for way in ways:
        flags, environment = _read_way(WAYS.get(way, way))
        processes = int(environment.pop("PROCESSES", 1))
        with postgres() if processes > 1 else nullcontext() as store:
            async with serving(model, store, processes, flags, environment) as (servers, _):
                await play(servers, CLIENTS, range(-CLIENTS, 0), lambda number: workshop_texts(number)[:1])
                lone, crowd = await play(servers, 1, few), await play(servers, CLIENTS, numbers)
        figures[f"{CLIENTS} clients, {way}"] = crowd.figures() | {
            "times_one_client": round(crowd.rate / alone.rate, 2),
            "turns_unlike_one_clients": _unlike(crowd.answers, alone.answers),
            "lone_turn_against_default": round(sum(lone.latencies) / sum(alone.latencies[: len(lone.latencies)]), 2),
        }
    return figures


def _read_way(way: str) -> tuple[list[str], dict[str, str]]:
    words = shlex.split(way)
    variables = [word for word in words if "=" in word and not word.startswith("-")]
    return [word for word in words if word not in variables], dict(word.split("=", 1) for word in variables)


def _unlike(answers: Mapping[tuple[int, int], Json], expected: Mapping[tuple[int, int], Json]) -> int:
    """State that crossed between conversations would show as a turn unlike the one that a lone client got."""

    def content(turn: Json) -> tuple[object, ...]:
        reference = (turn["booking"] or {}).get("reference") or "\0"  # drawn at random
        return turn["number"], turn["text"], turn["state"], turn["db"], turn["response"].replace(reference, "")

    return sum(place not in expected or content(turn) != content(expected[place]) for place, turn in answers.items())


async def memory(model: Path | None, conversations: int, texts: Callable[[int], list[str]]) -> Json:
    """The server's resident megabytes after each tenth of the conversations."""
    step, sizes, turns, errors = conversations // 10, {}, 0, 0
    async with serving(model) as ([server], _):
        for end in range(step, conversations + 1, step):
            figures = (await play([server], CLIENTS, range(end - step, end), texts)).figures()
            turns, errors = turns + figures["turns"], errors + figures["errors"]
            sizes[end] = await server.megabytes()
    return {"turns": turns, "errors": errors, "megabytes_after_conversations": sizes}
