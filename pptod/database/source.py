"""Reads a user's own SQL database, and tells cheaply whether it has changed."""

import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any

import sqlalchemy as sql

from pptod.database.connection import VARIABLE, DatabaseUnavailable, address_of, connect, masked
from pptod.database.holders import stamp
from pptod.errors import InputError

_POSTGRES_READING = ("set transaction read only", "set local lock_timeout = '5s'")


@dataclass(frozen=True)
class Relation:
    """A table or a view."""

    place: str
    table: sql.TableClause
    headers: tuple[str, ...]
    order: tuple[str, ...]  # the columns that give its rows their own order, if any do
    is_view: bool


class Source:
    def __init__(self, url: str, folder: Path) -> None:
        self._url = url
        self.name = masked(url, url)
        self.portable_url = url  # leads to the same database from any folder
        self._file: Path | None = None
        address = address_of(url, folder)
        if address.get_backend_name() == "sqlite":
            self._file = Path(address.database or "")
            if not self._file.is_file():
                raise InputError(f"{self.name}: there is no file {self._file}. Check `database`.")
            if not VARIABLE.search(url):
                self.portable_url = address.render_as_string()
            url = address.set(database=self._file.as_uri(), query={"mode": "ro", "uri": "true"}).render_as_string()
        # A new connection for each reading of a SQLite file finds the file that has replaced it.
        self._engine = connect(url, folder, **({"poolclass": sql.NullPool} if self._file else {}))
        self._is_postgres = self._engine.dialect.name == "postgresql"
        self._watching: sql.Connection | None = None
        self._stamp: Hashable = None  # of the SQLite file
        self._openings = 0
        self._lock = Lock()

    @contextmanager
    def reading(self) -> Iterator[sql.Connection]:
        with self._explained(), self._engine.connect() as connection:
            if self._is_postgres:
                for statement in _POSTGRES_READING:
                    connection.exec_driver_sql(statement)
            yield connection

    def names(self) -> list[str]:
        with self.reading() as connection:
            return _names(sql.inspect(connection), None)

    def find(self, written: str) -> Relation:
        """`written` may be qualified by a schema, be in quotation marks, and differ in letter case."""
        place = f"{self.name}, table {written!r}"
        with self.reading() as connection:
            inspector = sql.inspect(connection)
            parts = [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|([^."]+)', written)]
            namespace = _spelled(parts[0], inspector.get_schema_names()) if len(parts) > 1 else None
            known = _names(inspector, namespace)
            name = _spelled(".".join(parts[1:] if namespace else parts), known)
            if name is None:
                raise InputError(f"{place}: there is no such table (found: {', '.join(known) or 'none'}). Check it.")
            headers = tuple(column["name"] for column in inspector.get_columns(name, namespace))
            order = inspector.get_pk_constraint(name, namespace)["constrained_columns"]
            is_view = name not in inspector.get_table_names(namespace)
            if self._file and not is_view and inspector.get_table_options(name).get("sqlite_with_rowid", True):
                order = ["rowid"]
        return Relation(place, sql.table(name, schema=namespace), headers, tuple(order), is_view)

    def records(self, relation: Relation, headers: Sequence[str], limit: int | None = None) -> list[tuple[Any, ...]]:
        """Cells as the driver gives them. Rows with no order of their own are in that of the first column."""
        order: list[sql.ColumnClause[Any]] = [sql.column(header) for header in relation.order or headers[:1]]
        rows: sql.Select[*tuple[Any, ...]] = sql.select(*map(sql.column, headers)).select_from(relation.table)
        with self.reading() as connection:
            return list(map(tuple, connection.execute(rows.order_by(*order).limit(limit))))

    def count(self, relation: Relation) -> int:
        with self.reading() as connection:
            return connection.execute(sql.select(sql.func.count()).select_from(relation.table)).scalar_one()

    def digest(self, relation: Relation, headers: Sequence[str]) -> Hashable | None:
        """Differs once these columns do. None where the database cannot compute one.

        Fetching the rows to compare them would hold Python's lock against the turns of other threads.
        """
        columns: list[sql.ColumnClause[Any]] = [sql.column(header) for header in headers]
        total: sql.ColumnElement[Any]
        if self._is_postgres:
            row = sql.cast(sql.func.row(*columns), sql.Text)
            total = sql.func.sum(sql.func.hashtextextended(row, sql.literal_column("0")))
        elif self._file:
            row = sql.cast(sql.func.printf("%Q," * len(columns), *columns), sql.Text)
            total = sql.cast(sql.func.group_concat(row), sql.LargeBinary)
        else:
            return None
        with self.reading() as connection:
            count, content = connection.execute(sql.select(sql.func.count(), total).select_from(relation.table)).one()
        return count, sha256(content).digest() if isinstance(content, bytes) else content

    def version(self) -> Hashable:
        """Differs once anything in the database has been written. Where it cannot tell, it differs each second."""
        if not self._file and not self._is_postgres:
            return int(monotonic())
        with self._lock, self._explained():
            if self._file and (latest := stamp(self._file)) != self._stamp:
                self._stamp = latest
                self._stop_watching()
            if self._watching:
                with suppress(sql.exc.SQLAlchemyError):  # the connection may be older than the server's last start
                    return self._ask_version(self._watching)
                self._stop_watching()
            self._watching = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            self._openings += 1  # SQLite counts changes for each connection
            return self._ask_version(self._watching)

    def _ask_version(self, connection: sql.Connection) -> Hashable:
        question = "pragma data_version" if self._file else "select txid_current_snapshot()::text"
        return self._openings, connection.exec_driver_sql(question).scalar_one()

    def _stop_watching(self) -> None:
        if self._watching:
            self._watching.invalidate()
            self._watching.close()
        self._watching = None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sql.exc.SQLAlchemyError as error:
            reason = masked(str(getattr(error, "orig", error)), self._url).partition("\n")[0]
            # SQLite calls every error operational, a missing column too.
            is_passing = isinstance(error, sql.exc.OperationalError | sql.exc.InterfaceError | sql.exc.TimeoutError)
            if is_passing and (not self._file or re.search("locked|unable to open", reason)):
                raise DatabaseUnavailable(
                    f"{self.name}: cannot be reached ({reason}). Check it and try again."
                ) from None
            raise InputError(f"{self.name}: cannot be read ({reason}). Check `database` and `table`.") from None


def _names(inspector: sql.Inspector, namespace: str | None) -> list[str]:
    names = inspector.get_table_names(namespace) + inspector.get_view_names(namespace)
    is_postgres = inspector.dialect.name == "postgresql"
    return names + inspector.get_materialized_view_names(namespace) if is_postgres else names


def _spelled(name: str, known: Sequence[str]) -> str | None:
    return name if name in known else next((other for other in known if other.lower() == name.lower()), None)
