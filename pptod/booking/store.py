"""The product's own database, which holds bookings and the server's conversations."""

import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import Lock

import platformdirs
import sqlalchemy as sql

from pptod.database import DatabaseUnavailable, connect, expand_variables, masked
from pptod.errors import InputError

_WAIT = 30  # seconds for SQLite's lock, and for which PostgreSQL lets a silent transaction keep its locks

_versions = sql.Table(
    "pptod_versions",
    sql.MetaData(),
    sql.Column("name", sql.Text, primary_key=True),
    sql.Column("version", sql.Integer, nullable=False),
)


class StoreError(DatabaseUnavailable):
    """The store cannot be reached or used. Whatever was asked may be asked again."""


class Store:
    """May be shared between threads. It connects, and makes its file, when it is first used."""

    def __init__(self, engine: sql.Engine, url: str, file: Path | None = None) -> None:
        self.engine = engine
        self.name = str(file) if file else masked(url, url)
        self.file = file  # of a SQLite store
        self._url = url
        self._ready: set[tuple[str, int]] = set()
        self._writing = Lock()

    @contextmanager
    def transaction(self, lock: str | None = None) -> Iterator[sql.Connection]:
        """Commits when the block ends. Transactions with one `lock` run one after another, across processes."""
        # SQLite waits for its lock by polling, so threads queue here instead.
        queue = self._writing if lock and self.file else nullcontext()
        try:
            with queue, self.engine.begin() as connection:
                if not self.file:  # else a machine that vanishes keeps its locks for hours
                    connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{_WAIT}s'")
                if lock and self.file:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                elif lock:
                    key = sql.literal(zlib.crc32(f"pptod {lock}".encode()), sql.BigInteger)
                    connection.execute(sql.select(sql.func.pg_advisory_xact_lock(key)))
                yield connection
        except sql.exc.IntegrityError:
            raise
        except sql.exc.SQLAlchemyError as error:
            reason = masked(str(getattr(error, "orig", error)), self._url).partition("\n")[0]
            raise StoreError(f"The store {self.name} cannot be used ({reason}). Check it and --store.") from None

    def ensure(self, name: str, metadata: sql.MetaData, version: int) -> None:
        """Creates a group of tables unless it is there, and refuses one of another schema version."""
        if (name, version) in self._ready:
            return
        with self.transaction("schema") as connection:
            _versions.create(connection, checkfirst=True)
            stored = connection.scalar(sql.select(_versions.c.version).where(_versions.c.name == name))
            if stored is None:
                metadata.create_all(connection)
                connection.execute(_versions.insert().values(name=name, version=version))
            elif stored != version:
                raise StoreError(
                    f"The store {self.name} holds {name} of schema version {stored}; this pptod reads {version}. "
                    "Use the pptod that wrote it, or another --store."
                )
        self._ready.add((name, version))


def open_store(url: str | None = None) -> Store:
    """`url` is a SQLite file or a SQLAlchemy URL. Default: `PPTOD_STORE`, or a file in the user's data folder."""
    url = url or os.environ.get("PPTOD_STORE") or str(platformdirs.user_data_path("pptod") / "store.sqlite")
    expanded = expand_variables(url, "The store")
    if "://" not in expanded:
        return _open_sqlite(expanded)
    if expanded.startswith("sqlite"):
        return _open_sqlite(expanded.partition(":///")[2].partition("?")[0])
    if not expanded.startswith("postgres"):
        raise InputError("The store must be a SQLite file or a postgresql:// URL. Check --store and PPTOD_STORE.")
    # Parameters are what customers wrote. At this isolation, a lock's holder sees what the one before it committed.
    return Store(connect(url, Path.cwd(), hide_parameters=True, isolation_level="READ COMMITTED"), url)


def _open_sqlite(name: str) -> Store:
    file = Path(name).expanduser().absolute()
    if name == ":memory:" or file.is_dir():
        raise InputError(f"The store {name!r} is no file. Give one, such as bookings.sqlite, or a postgresql:// URL.")
    address = sql.URL.create("sqlite", database=str(file))
    return Store(sql.create_engine(address, creator=lambda: _connect_sqlite(file), hide_parameters=True), "", file)


def _connect_sqlite(file: Path) -> sqlite3.Connection:
    try:
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise sqlite3.OperationalError(error.strerror) from error
    connection = sqlite3.connect(file, timeout=_WAIT, check_same_thread=False)
    deadline = time.monotonic() + _WAIT
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return connection
        except sqlite3.OperationalError as error:
            # Of two processes that find a new file, one is told "busy" without the usual wait.
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
