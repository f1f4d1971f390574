import sqlite3
import traceback
from contextlib import closing

import pytest
import sqlalchemy

from pptod.database import Database, connect
from pptod.database.source import Source
from pptod.errors import InputError
from pptod.schema import Schema


def schema(url, table="tools"):
    return Schema(database=url, domains={"tool": {"table": table, "key": "name"}})


@pytest.fixture
def folder(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my shed.db")) as connection:
        connection.executescript(
            "create table tools (name); insert into tools values ('saw'), (null), ('awl');"
            "create view sharp as select name from tools"
        )
    return tmp_path


def test_variables_are_expanded_to_connect_and_not_in_a_snapshot(folder, monkeypatch):
    monkeypatch.setenv("SHED", "my shed.db")
    database = Database.open(schema("sqlite:///${SHED}"), folder)
    assert list(database.values("tool", "name")) == ["saw", "awl"]
    assert database.snapshot(folder / "model").database == "sqlite:///${SHED}"


def test_a_view_is_ordered_by_its_key(folder):
    database = Database.open(schema("sqlite:///my shed.db", "sharp"), folder)
    assert list(database.rows("tool")) == [{"name": "awl"}, {"name": "saw"}]


def test_a_sqlite_file_is_opened_read_only(folder):
    with pytest.raises(InputError, match="readonly"), Source("sqlite:///my shed.db", folder).reading() as connection:
        connection.exec_driver_sql("delete from tools")


@pytest.mark.parametrize(
    ("url", "table", "message"),
    [
        ("sqlite:///${PPTOD_UNSET}", "tools", "environment variable PPTOD_UNSET"),
        ("sqlite:///barn.db", "tools", "no file .*barn.db"),
        ("sqlite:///my shed.db", "rakes", r"no such table \(found: tools, sharp\)"),
        ("postgresql://app:ti@ger@host.invalid/shed", "tools", "^The database URL has an @ in its password"),
        ("my shed", "tools", "not a URL"),
        ("nosuchbase://host/shed", "tools", "install its driver"),
    ],
)
def test_a_database_that_cannot_be_opened_gets_a_message(folder, url, table, message):
    with pytest.raises(InputError, match=message):
        Database.open(schema(url, table), folder)


@pytest.mark.parametrize("written", ["${SHED_PASSWORD}", "tiger%40lily%2F9"])
def test_a_password_reaches_the_driver_and_no_message(folder, monkeypatch, written):
    given = []

    def refuse(address, **_):
        given.append(address.password)
        raise sqlalchemy.exc.ArgumentError(f"{address.password} was refused")

    monkeypatch.setenv("SHED_PASSWORD", "tiger@lily/9")
    monkeypatch.setattr(sqlalchemy, "create_engine", refuse)
    with pytest.raises(InputError, match="was refused") as caught:
        Database.open(schema(f"postgresql://app:{written}@host.invalid/shed"), folder)
    assert given == ["tiger@lily/9"]
    assert "tiger" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("url", ["postgresql://app:tiger@host/shed", "postgresql://host/shed?password=tiger"])
def test_a_literal_password_is_not_snapshotted(tmp_path, url):
    with pytest.raises(InputError, match="holds a password") as caught:
        Database(schema(url), {"tool": [{"name": "saw"}]}).snapshot(tmp_path)
    assert "tiger" not in str(caught.value)
    assert not list(tmp_path.iterdir())


def test_connect_gives_an_engine_that_writes_beside_the_folder(tmp_path):
    with connect("sqlite:///new.db", tmp_path).begin() as connection:
        connection.exec_driver_sql("create table notes (text)")
    assert (tmp_path / "new.db").is_file()


@pytest.mark.parametrize("scheme", ["postgres", "postgresql"])
def test_connect_chooses_the_driver_for_postgresql(postgres, tmp_path, scheme):
    engine = connect(postgres.replace("postgresql+psycopg", scheme), tmp_path)
    with engine.connect() as connection:
        assert connection.exec_driver_sql("select 2 + 3").scalar() == 5
    engine.dispose()
