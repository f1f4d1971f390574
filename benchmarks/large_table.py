"""Times a turn's value matching and lookup in a large table: from a file, in SQLite and in PostgreSQL.

    pg_virtualenv -t python benchmarks/large_table.py --postgres postgresql://

Debian's `pg_virtualenv` starts a throw-away server. The URL of any other database will do: two tables are added to it
and dropped again. Run it on an idle machine. docs/tables.md has the method.
"""

import argparse
import csv
import gc
import json
import random
import statistics
import tempfile
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import sqlalchemy as sql

from pptod.database import Database, connect
from pptod.dialogue import Row
from pptod.schema import Schema

DOMAIN = {
    "key": "name",
    "search": {
        "town": "town",
        "kind": "kind of place",
        "price": {"type": "number", "match": "at_most"},
        "opens": {"type": "time", "match": "at_least"},
    },
    "inform": {"phone": "phone number"},
    "order_by": "price",
}
KINDS = ("hotel", "hostel", "guesthouse", "campsite", "cottage", "apartment", "chalet", "farm stay")
ENDINGS = ("Lodge", "House", "Inn", "Court", "Manor", "Barn", "Rooms", "Retreat")
SYLLABLES = [start + vowel + end for start in "bcdfghlmnprstvw" for vowel in "aeiou" for end in ("", "n", "r", "l")]


@dataclass(frozen=True)
class Turn:
    kind: str
    message: str
    copied: dict[str, str]  # the user's words for each slot, as a model would give them
    meant: Row | None  # a row that the search must count; None if it must find nothing


def word(draw: random.Random) -> str:
    return "".join(draw.choices(SYLLABLES, k=3)).title()


def make_rows(count: int, draw: random.Random) -> list[Row]:
    """Names share their words, as real ones do."""
    words, towns = ([word(draw) for _ in range(2 + count // share)] for share in (10, 50))
    return [
        {
            "name": f"{draw.choice(words)} {draw.choice(words)} {draw.choice(ENDINGS)}",
            "town": draw.choice(towns),
            "kind": draw.choice(KINDS),
            "price": str(draw.randrange(20, 400)),
            "opens": f"{draw.randrange(13, 22)}:{draw.randrange(0, 60, 5):02}",
            "phone": f"0{draw.randrange(10**9):09}",
        }
        for _ in range(count)
    ]


def make_turn(row: Row, draw: random.Random) -> Turn:
    def mistyped(text: str) -> str:
        at = draw.randrange(1, 5)
        return text[:at] + text[at + 1] + text[at] + text[at + 2 :]

    name, hour = row["name"].lower(), int(row["opens"][:2]) - 12
    bounds = {"kind": f"{row['kind']}s", "price": f"under {row['price']} euros", "opens": f"{hour}pm"}
    ways = {
        "name": {"name": name},
        "mistyped name": {"name": mistyped(name)},
        "part of a name": {"name": "the " + name.rpartition(" ")[0]},
        "unknown name": {"name": f"{word(draw)}ix {name.partition(' ')[2]}".lower()},
        "wide search": bounds,
        "search with a mistyped town": bounds | {"town": mistyped(row["town"].lower())},
    }
    kind = draw.choice(list(ways))
    message = f"Hello, I am looking for {', '.join(ways[kind].values())} if you have that, please."
    return Turn(kind, message, ways[kind], None if kind == "unknown name" else row)


def take(database: Database, turn: Turn) -> dict[str, str]:
    """What the assistant asks of the database in one turn. Returns the matched values."""
    database.refresh()
    state = {slot: database.match("place", slot, text, [turn.message]) for slot, text in turn.copied.items()}
    database.mentions("place", turn.message)
    for row in database.lookup("place", state).rows[:1]:
        database.fits("place", row, state)
        database.mentions("place", f"{row['name']} is a {row['kind']} in {row['town']}. Shall I book it?")
    return state


def measure(database: Database, turns: Sequence[Turn], between: Callable[[], object] = lambda: None) -> dict[str, Any]:
    times, right = [], 0
    for turn in turns:
        between()
        started = perf_counter()
        state = take(database, turn)
        times.append(1000 * (perf_counter() - started))
        right += database.fits("place", turn.meant, state) if turn.meant else state == turn.copied
    by_kind: dict[str, list[float]] = {kind: [] for kind in sorted({turn.kind for turn in turns})}
    for turn, time in zip(turns, times, strict=True):
        by_kind[turn.kind].append(time)
    return {
        "median_ms": round(statistics.median(times), 2),
        "p99_ms": round(statistics.quantiles(times, n=100, method="inclusive")[-1], 2),
        "right_percent": round(100 * right / len(turns), 1),
        "median_ms_by_kind": {kind: round(statistics.median(each), 2) for kind, each in by_kind.items()},
    }


def opened(folder: Path, table: str, url: str | None = None) -> tuple[Database, dict[str, float]]:
    gc.collect()  # of the database before
    started = perf_counter()
    database = Database.open(
        Schema.model_validate({"database": url, "domains": {"place": DOMAIN | {"table": table}}}), folder
    )
    return database, {"open_seconds": round(perf_counter() - started, 1)}


def in_file(folder: Path, rows: Sequence[Row], turns: Sequence[Turn]) -> dict[str, Any]:
    with (folder / "places.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    database, opening = opened(folder, "places.csv")
    return opening | measure(database, turns)


def in_sql(folder: Path, url: str, rows: Sequence[Row], turns: Sequence[Turn]) -> dict[str, Any]:
    with filled(connect(url, folder), rows) as (table, write_elsewhere):
        database, opening = opened(folder, table, url)
        return opening | measure(database, turns) | {"busy": measure(database, turns, write_elsewhere)}


@contextmanager
def filled(engine: sql.Engine, rows: Sequence[Row]) -> Iterator[tuple[str, Callable[[], None]]]:
    """The name of a table of the rows, with no index, and a function that writes to another table."""
    tables, tag = sql.MetaData(), uuid.uuid4().hex[:8]
    places = sql.Table(f"places_{tag}", tables, *(sql.Column(name, sql.Text) for name in rows[0]))
    orders = sql.Table(f"orders_{tag}", tables, sql.Column("number", sql.Integer))

    def write(table: sql.Table, records: Sequence[dict[str, Any]]) -> None:
        with engine.begin() as connection:
            connection.execute(table.insert(), records)

    tables.create_all(engine)
    try:
        write(places, rows)
        yield places.name, lambda: write(orders, [{"number": 1}])
    finally:
        tables.drop_all(engine)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", metavar="URL", help="a database to use (default: leave PostgreSQL out)")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--turns", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    draw = random.Random(arguments.seed)
    rows = make_rows(arguments.rows, draw)
    turns = [make_turn(draw.choice(rows), draw) for _ in range(arguments.turns)]
    report: dict[str, Any] = {"rows": len(rows), "turns": len(turns)}
    with tempfile.TemporaryDirectory() as name:
        report["file"] = in_file(Path(name), rows, turns)
        report["sqlite"] = in_sql(Path(name), "sqlite:///places.db", rows, turns)
        if arguments.postgres:
            report["postgresql"] = in_sql(Path(name), arguments.postgres, rows, turns)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
