"""A SQL table is followed as it changes, on SQLite and on a real PostgreSQL."""

import shutil
import time

import pytest
import sqlalchemy

from pptod.database import Database, DatabaseUnavailable, live
from pptod.database.source import Source
from pptod.errors import InputError
from pptod.schema import Schema

TOOLS = (
    "create table tools (name text primary key, shed text, opens text); insert into tools values ('Saw', 'A', '9:00')"
)


def run(url, script):
    engine = sqlalchemy.create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        for statement in script.split(";"):
            connection.exec_driver_sql(statement)
    engine.dispose()


def open_tools(url, folder, **keys):
    domain = {"table": "tools", "key": "name", "search": {"shed": "shed", "opens": {"type": "time"}}} | keys
    return Database.open(Schema(database=url, domains={"tool": domain}), folder)


def names(database, **constraints):
    return [row["name"] for row in database.lookup("tool", constraints).rows]


@pytest.fixture(params=["sqlite", "sqlite with a write-ahead log", "postgres"])
def url(request, tmp_path):
    url = request.getfixturevalue("postgres") if request.param == "postgres" else f"sqlite:///{tmp_path}/tools.db"
    run(url, f"pragma journal_mode = wal; {TOOLS}" if "log" in request.param else TOOLS)
    return url


def test_added_changed_and_removed_rows_are_seen_at_once(url, tmp_path):
    database = open_tools(url, tmp_path)
    run(url, "insert into tools values ('Spoke Shave', 'B', '7 am')")
    assert database.match("tool", "name", "spoke", []) == "Spoke Shave"
    run(url, "update tools set shed = 'B'")
    assert names(database, shed="b") == ["Saw", "Spoke Shave"]
    run(url, "delete from tools where name = 'Saw'")
    assert names(database) == ["Spoke Shave"]


def test_a_miss_in_a_large_table_waits_for_an_added_row(url, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "SMALL", 0)
    monkeypatch.setattr(live, "WATCH_SECONDS", 3600)
    database = open_tools(url, tmp_path)
    run(url, "insert into tools values ('Spoke Shave', 'B', null)")
    assert database.match("tool", "name", "spoke", []) == "Spoke Shave"
    run(url, "insert into tools values ('Adze', 'C', null)")
    assert names(database, shed="c") == ["Adze"]


def test_a_large_table_is_followed_in_the_background(url, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "SMALL", 0)
    monkeypatch.setattr(live, "WATCH_SECONDS", 0.02)
    database = open_tools(url, tmp_path)
    run(url, "update tools set shed = 'B'")
    deadline = time.monotonic() + 30
    while database.values("tool", "shed") == ("A",) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert database.values("tool", "shed") == ("B",)


def test_a_write_to_another_table_fetches_no_rows(url, tmp_path, monkeypatch):
    database = open_tools(url, tmp_path)
    monkeypatch.delattr(Source, "records")
    run(url, "create table loans (tool text); insert into loans values ('Saw')")
    assert names(database) == ["Saw"]


def test_a_bad_cell_stops_the_opening_and_later_leaves_the_last_good_rows(url, tmp_path, caplog):
    database = open_tools(url, tmp_path)
    run(url, "update tools set opens = 'at dawn'")
    message = "table 'tools', row 'Saw': 'at dawn' in the column 'opens'"
    with pytest.raises(InputError, match=message):
        open_tools(url, tmp_path)
    assert names(database, opens="09:00") == ["Saw"]
    assert message in database.refresh() and message in caplog.text
    run(url, "update tools set opens = '9:00'")
    assert database.refresh() is None


@pytest.mark.parametrize("small", [0, live.SMALL])
def test_a_dropped_table_leaves_the_last_good_rows(url, tmp_path, monkeypatch, small):
    monkeypatch.setattr(live, "SMALL", small)
    monkeypatch.setattr(live, "WATCH_SECONDS", 3600)
    database = open_tools(url, tmp_path)
    run(url, "drop table tools")
    assert (names(database, shed="z"), names(database)) == ([], ["Saw"])
    assert "cannot be read" in database.refresh()


def test_a_table_past_the_limit_is_refused(url, tmp_path, monkeypatch):
    monkeypatch.setattr(live, "MOST_ROWS", 0)
    with pytest.raises(InputError, match="over 0 rows"):
        open_tools(url, tmp_path)


def test_a_sqlite_file_that_is_moved_away_and_replaced_is_followed(tmp_path):
    run(f"sqlite:///{tmp_path}/tools.db", TOOLS)
    run(f"sqlite:///{tmp_path}/new.db", TOOLS.replace("Saw", "Awl"))
    database = open_tools("sqlite:///tools.db", tmp_path)
    (tmp_path / "tools.db").unlink()
    with pytest.raises(DatabaseUnavailable):
        names(database)
    shutil.move(tmp_path / "new.db", tmp_path / "tools.db")
    assert names(database) == ["Awl"]


def test_postgresqls_own_types_and_names_are_read(postgres, tmp_path):
    run(
        postgres,
        """create schema "Hire Shop"; create type grade as enum ('light', 'heavy');
        create table "Hire Shop"."Tools" ("Tool Name" varchar, "Day Rate" numeric(8, 2), "order" int, sharp boolean,
            due date, opens time, back timestamptz, grade grade, tags text[], specs jsonb, "50%%" real, fee money);
        insert into "Hire Shop"."Tools" values
            ('Saw', 12.50, 3, true, '2025-03-04', '09:30', '2025-07-01 23:30+00', 'heavy', '{a,b}', '{"kg":2}', 0.1, 5);
        create view "Hire Shop".listed as select * from "Hire Shop"."Tools";
        create materialized view kept as select * from "Hire Shop".listed""",
    )
    kinds = {"day_rate": "number", "order": "integer", "sharp": "boolean", "due": "date", "opens": "time"}
    search = {name: {"type": kind} for name, kind in (kinds | {"50": "number", "fee": "number"}).items()}
    search |= {f"back_{kind}": {"type": kind, "column": "back"} for kind in ("date", "time")}
    expected = {"tool_name": "Saw", "day_rate": "12.5", "order": "3", "sharp": "yes", "due": "2025-03-04"}
    expected |= {"opens": "09:30", "50": "0.1", "fee": "5", "back_date": "2025-07-02", "back_time": "01:30"}
    expected |= {"grade": "heavy", "tags": "a, b", "specs": "kg: 2"}
    inform = {"grade": "grade", "tags": "tags", "specs": "specs"}
    for table in ('"Hire Shop"."Tools"', "hire shop.tools", "Hire Shop.listed", "kept"):
        keys = {"table": table, "key": "tool_name", "search": search, "inform": inform, "timezone": "Europe/Paris"}
        assert open_tools(postgres, tmp_path, **keys).lookup("tool", {"due": "2025-03-04"}).rows == (expected,)


def test_the_right_to_select_its_columns_is_enough_and_nothing_can_be_written(postgres, tmp_path):
    reader = f"reader_{postgres.rpartition('_')[2]}"
    run(postgres, f"{TOOLS}; alter table tools add margin int; create role {reader} login")
    url = postgres.replace("//test@", f"//{reader}@")
    with pytest.raises(InputError, match="permission denied") as caught:
        open_tools(url, tmp_path)
    assert not isinstance(caught.value, DatabaseUnavailable)
    run(postgres, f"grant select (name, shed, opens) on tools to {reader}")
    assert names(open_tools(url, tmp_path)) == ["Saw"]
    with pytest.raises(InputError, match="read-only"), Source(postgres, tmp_path).reading() as connection:
        connection.exec_driver_sql("delete from tools")


def test_a_server_that_goes_away_is_reported_and_used_again_once_it_returns(postgres, tmp_path):
    run(postgres, TOOLS)
    server, _, name = postgres.rpartition("/")
    cut_off = f"select pg_terminate_backend(pid, 30000) from pg_stat_activity where datname = '{name}'"
    database = open_tools(postgres.replace("//test@", "//test:tiger@"), tmp_path)
    run(f"{server}/postgres", cut_off)
    assert names(database) == ["Saw"]

    run(f"{server}/postgres", f"alter database {name} allow_connections false; {cut_off}")
    with pytest.raises(DatabaseUnavailable, match="cannot be reached") as caught:
        names(database)
    assert "tiger" not in str(caught.value)

    run(f"{server}/postgres", f"alter database {name} allow_connections true")
    run(postgres, "insert into tools values ('Awl', 'B', null)")
    assert names(database) == ["Awl", "Saw"]
