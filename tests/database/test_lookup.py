"""One table, held in memory and in a user's own database, gives the same answers."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy

from pptod.database import Database, Lookup
from pptod.schema import Schema

DOMAINS = {
    "ferry": {
        "table": "ferries",
        "key": "boat",
        "search": {
            "port": {"synonyms": {"Skerry": ["the rock"]}},
            "leaves": {"type": "time", "match": "at_least"},
            "arrives": {"type": "time", "match": "at_most", "column": "arrival time"},
            "fare": {"type": "number", "match": "at_most"},
            "decks": {"type": "integer", "match": "at_least"},
            "cars": {"type": "boolean"},
        },
        "inform": {"phone": "phone"},
        "book": {"people": {"type": "integer"}},
    },
    "taxi": {"book": {"to": "destination"}},
}
HEADERS = ["Boat", "Port", "Leaves", "Arrival_Time", "Fare", "Decks", "Cars", "Phone"]
ROWS = [
    ("Tern", "Skerry", "9:30", "10:51", 9, 2, "yes", "0123"),
    ("Auk", "skerry", "8:05", "09:51", 12.5, 1, "no", "0456"),
    ("Gull", "Holm", "9.30 pm", "24:07", 100, 3, "TRUE", None),
    ("Shag", "Holm", "7 am", "8:00", None, None, None, None),
]
COLUMNS = (
    '"Boat" text, "Port" text, "Leaves" text, "Arrival_Time" text, "Fare" real, "Decks" integer, "Cars" text,'
    '"Phone" text, id integer primary key'
)


def fill(url):
    engine = sqlalchemy.create_engine(url)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"create table ferries ({COLUMNS})")
        table = sqlalchemy.table("ferries", *map(sqlalchemy.column, [*HEADERS, "id"]))
        connection.execute(table.insert().values([(*row, number) for number, row in enumerate(ROWS)]))
    engine.dispose()
    return url


@pytest.fixture(scope="module")
def in_sqlite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("port")
    fill(f"sqlite:///{folder}/port.db")
    return Database.open(Schema(database="sqlite:///port.db", domains=DOMAINS), folder)


@pytest.fixture
def in_postgres(postgres, tmp_path):
    return Database.open(Schema(database=fill(postgres), domains=DOMAINS), tmp_path)


@pytest.fixture
def held():
    return Database(Schema(domains=DOMAINS), {"ferry": [dict(zip(HEADERS, row, strict=True)) for row in ROWS]})


@pytest.fixture(params=["held", "in_sqlite", "in_postgres"])
def database(request):
    return request.getfixturevalue(request.param)


def boats(lookup):
    return [row["boat"] for row in lookup.rows]


SEARCHES = [
    ({}, ["Tern", "Auk", "Gull", "Shag"]),
    ({"port": "SKERRY"}, ["Tern", "Auk"]),
    ({"port": "the rock"}, ["Tern", "Auk"]),
    ({"port": "dontcare", "cars": "yes"}, ["Tern", "Gull"]),
    ({"arrives": "10:15"}, ["Auk", "Shag"]),
    ({"arrives": "24:07"}, ["Gull", "Tern", "Auk", "Shag"]),
    ({"leaves": "8:05"}, ["Auk", "Tern", "Gull"]),
    ({"leaves": "9.30 pm"}, ["Gull"]),
    ({"arrives": "11:00", "leaves": "08:00"}, ["Auk", "Tern"]),
    ({"fare": "12.5"}, ["Tern", "Auk"]),
    ({"decks": "2"}, ["Tern", "Gull"]),
    ({"boat": "Gull", "port": "Skerry"}, ["Gull"]),
    ({"boat": "dontcare", "port": "Holm"}, ["Gull", "Shag"]),
    ({"port": "Holm", "people": "2", "phone": "0123"}, ["Gull", "Shag"]),
    ({"boat": "Heron"}, []),
    ({"leaves": "soonish"}, []),
    ({"cars": "perhaps"}, []),
    ({"port": "'; drop table ferries; --"}, []),
    ({"port": "%"}, []),
]


def test_lookup_and_fits_find_the_rows_that_meet_the_constraints(database):
    for constraints, expected in SEARCHES:
        lookup = database.lookup("ferry", constraints)
        assert (lookup.matches, boats(lookup)) == (len(expected), expected), constraints
        fitting = {row["boat"] for row in database.rows("ferry") if database.fits("ferry", row, constraints)}
        assert fitting == set(expected), constraints


def test_order_by_orders_the_offers_with_empty_cells_last(database, tmp_path):
    saved = database.snapshot(tmp_path).model_dump()
    for order, constraints, expected in [
        ("-fare", {}, ["Gull", "Auk", "Tern"]),
        ("decks", {}, ["Auk", "Tern", "Gull"]),
        ("Arrival Time", {"port": "Holm"}, ["Shag", "Gull"]),
        ("boat", {}, ["Auk", "Gull", "Shag"]),
        ("-cars", {"arrives": "24:07"}, ["Gull", "Tern", "Auk"]),
    ]:
        saved["domains"]["ferry"]["order_by"] = order
        ordered = Database.open(Schema.model_validate(saved), tmp_path)
        assert boats(ordered.lookup("ferry", constraints, limit=3)) == expected, order


def test_text_is_ordered_as_its_values_are_listed():
    sizes = {"size": {"values": ["small", "medium", "large"]}}
    schema = Schema(domains={"van": {"key": "name", "search": sizes, "order_by": "size"}})
    database = Database(schema, {"van": [{"name": size[0], "size": size} for size in ("large", "small", "medium")]})
    assert [row["name"] for row in database.lookup("van", {}).rows] == ["s", "m", "l"]


def test_a_category_is_found_however_its_cells_are_typed():
    schema = Schema(domains={"van": {"key": "name", "search": {"gears": "gears"}}})
    rows = [{"name": name, "gears": gears} for name, gears in enumerate(["manual", "MANUAL", "Manual.", "automatic"])]
    assert Database(schema, {"van": rows}).lookup("van", {"gears": "manual"}).matches == 3


def test_rows_are_in_the_states_spelling_without_their_empty_cells(database):
    tern, *_, shag = database.rows("ferry")
    assert list(tern.values()) == ["Tern", "Skerry", "09:30", "10:51", "9", "2", "yes", "0123"]
    assert shag == {"boat": "Shag", "port": "Holm", "leaves": "07:00", "arrives": "08:00"}
    assert list(database.values("ferry", "port")) == ["Skerry", "skerry", "Holm"]


def test_excluded_rows_and_those_past_the_limit_still_count(database):
    lookup = database.lookup("ferry", {"leaves": "07:00"}, exclude={"Shag"}, limit=2)
    assert (lookup.matches, boats(lookup)) == (4, ["Auk", "Tern"])
    assert database.lookup("ferry", {"leaves": "21:00"}, exclude=["Gull"]) == Lookup(1, ())


def test_a_domain_without_a_table_has_no_rows(database):
    assert not database.has_table("taxi")
    assert database.lookup("taxi", {"to": "Holm"}) == Lookup(0, ())


def test_threads_share_a_database(database):
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda decks: database.lookup("ferry", {"decks": decks}).matches, ["1", "2", "3"] * 20)
    assert list(counts) == [3, 2, 1] * 20


def test_a_snapshot_reopens_with_the_same_rows(database, tmp_path):
    schema = database.snapshot(tmp_path / "model")
    assert list(Database.open(schema, tmp_path / "model").rows("ferry")) == list(database.rows("ferry"))


def test_keys_may_repeat():
    schema = Schema(domains={"bus": {"key": "line", "search": {"day": "day"}, "inform": {"line": "line"}}})
    database = Database(schema, {"bus": [{"line": 7, "day": "monday"}, {"line": 7, "day": "friday"}]})
    assert database.lookup("bus", {"day": "friday"}) == Lookup(1, ({"line": "7", "day": "friday"},))
    assert database.lookup("bus", {}, exclude=["7"]) == Lookup(2, ())


def test_constraints_choose_among_rows_of_one_name_unless_none_of_them_fits():
    schema = Schema(domains={"class": {"key": "name", "search": {"day": "day", "level": "level"}}})
    hard, easy = {"name": "Spin", "day": "monday", "level": "hard"}, {"name": "Spin", "day": "friday", "level": "easy"}
    database = Database(schema, {"class": [hard, easy, {"name": "Yoga", "day": "sunday", "level": "easy"}]})
    assert database.lookup("class", {"name": "Spin", "day": "sunday"}) == Lookup(2, (hard, easy))
    wishes = {"name": "Spin", "day": "sunday", "level": "easy"}
    assert database.lookup("class", wishes) == Lookup(1, (easy,))
    assert [database.fits("class", row, wishes) for row in (hard, easy)] == [False, True]


def test_reading_rows_does_not_import_sqlalchemy():
    script = (
        "import sys; from pptod.database import Database; from pptod.schema import Schema;"
        "list(Database(Schema(domains={'a': {'key': 'b'}}), {'a': [{'b': 'c'}]}).rows('a'));"
        "sys.exit('sqlalchemy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
