"""What the server keeps and books when it is killed, raced or left waiting. The model is scripted."""

import asyncio
import random
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from serving_rig import CLIENTS, CUT_OFF, Client, Json, Server, postgres, serving, share_out

from pptod.booking import open_store
from pptod.booking.ledger import Entry, open_ledger
from pptod.serving.store import HOLD_SECONDS


def booking_texts(customer: str) -> list[str]:
    return ["An inn in the south", f"book it at 18:00 for {customer}", "yes"]


def standing(url: str) -> list[Entry]:
    store = open_store(url)
    with open_ledger(store, to_write=False) as ledger:
        entries = [entry for entry in ledger.entries() if entry.stands]
    store.engine.dispose()
    return entries


async def on_both_stores(measure: Callable[[str | None, int], Awaitable[Json]]) -> Json:
    figures = {"SQLite": await measure(None, 1)}
    with postgres() as url:
        return figures | {"PostgreSQL, two processes": await measure(url, 2)}


@dataclass
class Customer:
    """Sends a message that was cut off again, with the same key, unless they are one who gives up."""

    id: str
    texts: list[str]
    gives_up: bool
    answers: list[Json] = field(default_factory=list)
    cut_off: list[str] = field(default_factory=list)
    statuses: list[int] = field(default_factory=list)

    async def talk(self, servers: Sequence[Server], chance: random.Random, answered: asyncio.Queue[None]) -> None:
        while len(self.answers) < len(self.texts):
            while not (up := [server for server in servers if server.port]):
                await asyncio.sleep(0.1)
            text = self.texts[len(self.answers)]
            try:
                with Client(chance.choice(up)) as client:
                    status, turn = await client.send(self.id, text, key=str(len(self.answers)))
            except CUT_OFF:
                self.cut_off.append(text)
                if self.gives_up:
                    return
                continue
            self.statuses.append(status)
            if status != 200:
                return
            self.answers.append(turn)
            answered.put_nowait(None)


async def kills(count: int, seed: int, store: str | None, processes: int) -> Json:
    """Before each kill 32 new customers begin, at different distances from their yes. One in four never retries."""
    chance, customers, talks = random.Random(seed), [], []
    async with serving(None, store, processes) as (servers, url):
        for kill in range(count):
            answered: asyncio.Queue[None] = asyncio.Queue()
            for number in range(CLIENTS):
                id = f"guest-{kill}-{number}"
                texts = ["hello"] * chance.randrange(3) + booking_texts(id)
                customers.append(Customer(id, texts, gives_up=chance.random() < 0.25))
                talks.append(asyncio.create_task(customers[-1].talk(servers, chance, answered)))
            async with asyncio.timeout(120):
                for _ in range(chance.randrange(2 * CLIENTS, 3 * CLIENTS)):
                    await answered.get()
            await asyncio.sleep(chance.uniform(0, 0.01))
            servers[kill % processes].kill()
            await servers[kill % processes].start()
        await asyncio.gather(*talks)
        await asyncio.sleep(2 * HOLD_SECONDS)  # for the messages that nobody sent again
        with Client(servers[0]) as client:
            stored = {each.id: await client.turns(each.id) for each in customers}
        return {"kills": count} | _audit(customers, stored, standing(url))


def _audit(customers: Sequence[Customer], stored: dict[str, list[Json]], entries: Sequence[Entry]) -> Json:
    def references(turns: Sequence[Json]) -> set[str]:
        return {turn["booking"]["reference"] for turn in turns if turn["booking"]}

    answers = [turn for each in customers for turn in each.answers]
    booked = {entry.reference for entry in entries}
    return {
        "turns_answered": len(answers),
        "requests_cut_off": sum(len(each.cut_off) for each in customers),
        "yeses_cut_off": sum(each.cut_off.count("yes") for each in customers),
        "bookings": len(entries),
        "errors": sum(status != 200 for each in customers for status in each.statuses),
        "turns_lost": sum(turn not in stored[each.id] for each in customers for turn in each.answers),
        "conversations_with_a_turn_doubled_or_out_of_order": sum(
            [turn["text"] for turn in stored[each.id]] != each.texts[: len(stored[each.id])] for each in customers
        ),
        "bookings_lost": len(references(answers) - booked),
        "bookings_doubled": len(entries) - len({entry.slots["customer"] for entry in entries}),
        "bookings_in_no_turn": len(booked - references([turn for turns in stored.values() for turn in turns])),
    }


async def race(store: str | None, processes: int) -> Json:
    """Everyone has been asked to confirm the one place, and then all say yes at once."""
    ids, outcomes = [f"guest-{number}" for number in range(CLIENTS)], Counter[str]()

    async def prepare(client: Client, id: str) -> None:
        for text in booking_texts(id)[:-1]:
            await client.say(id, text)

    async def agree(client: Client, id: str) -> None:
        outcomes.update([(await client.say(id, "yes"))["booking"]["status"]])

    async with serving(None, store, processes, capacity=1) as (servers, url):
        for step in (prepare, agree):
            await share_out(step, ids, servers, CLIENTS)
        return {"clients": CLIENTS, "told": dict(outcomes), "bookings": len(standing(url))}


async def hanging_webhook(timeout: float = 2) -> Json:
    """The webhook books each new idempotency key and then hangs. It answers a key that it has seen."""
    calls = Counter[bytes]()

    async def webhook(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        [key] = re.findall(rb"idempotency-key: (\S+)", head)
        calls[key] += 1
        if calls[key] > 1:
            writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
        await reader.read()
        writer.close()

    async with await asyncio.start_server(webhook, "127.0.0.1", 0) as hook:
        backend = {"webhook": f"http://127.0.0.1:{hook.sockets[0].getsockname()[1]}", "timeout": timeout}
        async with serving(None, backend=backend) as ([server], url):
            with Client(server) as client:
                for text in booking_texts("Zoë"):
                    started, first = time.perf_counter(), await client.say("a", text)
                waited, retry = time.perf_counter() - started, await client.say("a", "yes")
            return {
                "timeout_seconds": timeout,
                "answered_after_seconds": round(waited, 1),
                "first": first["booking"]["status"],
                "retry": retry["booking"]["status"],
                "calls": calls.total(),
                "bookings_at_the_webhook": len(calls),
                "bookings_in_the_store": len(standing(url)),
            }
