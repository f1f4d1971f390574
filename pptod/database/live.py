"""A table of a user's own database, searched where it lies."""

import sys
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from pptod.database.cells import Cell, clean, find_columns, spell_column, unreadable
from pptod.database.search import Condition, Lookup, time_bound
from pptod.database.source import Source
from pptod.database.values import NUMERIC
from pptod.database.vocabulary import Vocabulary
from pptod.dialogue import Row
from pptod.errors import InputError
from pptod.schema import Domain, SlotType

SMALL = 1000  # rows up to which a column's distinct cells are read anew for every use
FRESH_SECONDS = 60  # how long those of a larger table are kept while its number of rows stays the same


@dataclass(frozen=True)
class _Cells:
    """The distinct cells of a column."""

    contents: list[Any]  # as the driver gives them
    spellings: dict[Cell, str]
    by_spelling: dict[str, list[Any]]
    vocabulary: Vocabulary


class LiveTable:
    def __init__(self, source: Source, domain: Domain) -> None:
        self._source = source
        self._domain = domain
        self._key = str(domain.key)
        self._place = f"{source.name}, table {domain.table!r}"
        namespace, _, name = str(domain.table).rpartition(".")
        with source.connect() as connection:
            inspector = sql.inspect(connection)
            if not inspector.has_table(name, namespace or None):
                known = ", ".join(inspector.get_table_names()) or "none"
                raise InputError(f"{self._place}: there is no such table (found: {known}). Check `table`.")
            types = {column["name"]: column["type"] for column in inspector.get_columns(name, namespace or None)}
            order = inspector.get_pk_constraint(name, namespace or None)["constrained_columns"]
            is_sqlite_table = connection.dialect.name == "sqlite" and name not in inspector.get_view_names()
            if is_sqlite_table and inspector.get_table_options(name).get("sqlite_with_rowid", True):
                order = ["rowid"]
        self._headers = find_columns(domain, list(types), self._place)
        self._table = sql.table(name, schema=namespace or None)
        # Untyped columns hand cells over as the driver gives them.
        self._columns: dict[str, sql.ColumnClause[Any]] = {
            slot: sql.column(header) for slot, header in self._headers.items()
        }
        self._order: list[sql.ColumnClause[Any]] = [sql.column(header) for header in order or self._headers.values()]
        self._numbers = {
            slot
            for slot, header in self._headers.items()
            if domain.columns[slot].type in NUMERIC and isinstance(types[header], sql.Integer | sql.Numeric | sql.Float)
        }
        self._cells: dict[str, _Cells] = {}
        self._read_at: dict[str, tuple[int, float]] = {}  # the number of rows, and the time

    def rows(self) -> Iterator[Row]:
        with self._source.connect() as connection:
            records = connection.execute(self._select(*self._columns.values()).order_by(*self._order)).all()
            return iter(self._typed(connection, records))

    def vocabulary(self, name: str) -> Vocabulary:
        with self._source.connect() as connection:
            return self._distinct(connection, name).vocabulary

    def search(self, conditions: Sequence[Condition], exclude: Collection[str], limit: int) -> Lookup:
        with self._source.connect() as connection:
            clauses = [self._clause(connection, condition) for condition in conditions]
            matches = connection.execute(self._select(sql.func.count()).where(*clauses)).scalar_one()
            if not matches:
                return Lookup(0, ())
            if exclude:
                clauses.append(~self._is_among(connection, self._key, exclude))
            first = self._select(*self._columns.values()).where(*clauses)
            if bound := time_bound(conditions):
                first = self._closest_first(connection, first, bound, limit)
            records = connection.execute(first.order_by(*self._order).limit(limit)).all()
            return Lookup(matches, tuple(self._typed(connection, records)))

    def _closest_first(
        self, connection: sql.Connection, rows: sql.Select[Any], bound: Condition, limit: int
    ) -> sql.Select[Any]:
        """SQL cannot order "9:30" and "10 am", so it is given the order of the few closest times."""
        contents = connection.scalars(rows.with_only_columns(self._columns[bound.name]).distinct())
        times = set(self._spell(bound.name, [clean(bound.slot, content) for content in contents]).values())
        closest = sorted(times, reverse=bound.slot.match == "at_most")[:limit]
        ranks = [(self._is_among(connection, bound.name, [each]), rank) for rank, each in enumerate(closest)]
        return rows.order_by(sql.case(*ranks, else_=limit)) if ranks else rows

    def _select(self, *columns: sql.ColumnElement[Any]) -> sql.Select[Any]:
        """Rows without a name cannot be spoken of."""
        is_named = sql.func.trim(sql.cast(self._columns[self._key], sql.String)) != ""
        return sql.select(*columns).select_from(self._table).where(is_named)

    def _clause(self, connection: sql.Connection, condition: Condition) -> sql.ColumnElement[bool]:
        if not condition.is_bound:
            return self._is_among(connection, condition.name, condition.values)
        if condition.name not in self._numbers:
            values = self._distinct(connection, condition.name).vocabulary.values
            return self._is_among(connection, condition.name, list(filter(condition.holds, values)))
        # Both ends are given because SQLite ranks an empty text above every number.
        bound, most = float(condition.values[0]), sys.float_info.max
        low, high = (bound, most) if condition.slot.match == "at_least" else (-most, bound)
        return self._columns[condition.name].between(low, high)

    def _is_among(self, connection: sql.Connection, name: str, values: Collection[str]) -> sql.ColumnElement[bool]:
        by_spelling = self._distinct(connection, name).by_spelling
        contents = [content for value in values for content in by_spelling.get(value, ())]
        return self._columns[name].in_(contents)

    def _typed(self, connection: sql.Connection, records: Sequence[Sequence[Any]]) -> list[Row]:
        rows: list[Row] = [{} for _ in records]
        for index, (name, slot) in enumerate(self._domain.columns.items()):
            cells = [clean(slot, record[index]) for record in records]
            known: dict[Cell, str] = {}
            if slot.type is not SlotType.TEXT and name not in self._numbers:
                known = self._distinct(connection, name).spellings  # the whole column settles what one cell leaves open
            others = self._spell(name, [cell for cell in cells if cell not in known])
            for row, cell in zip(rows, cells, strict=True):
                if cell != "":
                    row[name] = known.get(cell) or others[cell]
        return rows

    def _distinct(self, connection: sql.Connection, name: str) -> _Cells:
        count = connection.execute(sql.select(sql.func.count()).select_from(self._table)).scalar_one()
        counted, read_at = self._read_at.get(name, (0, 0.0))
        if SMALL < count == counted and time.monotonic() < read_at + FRESH_SECONDS:
            return self._cells[name]
        column = connection.scalars(self._select(self._columns[name]).order_by(*self._order))
        contents = list({repr(content): content for content in column}.values())  # a JSON cell has no hash
        if name not in self._cells or contents != self._cells[name].contents:
            self._cells[name] = self._indexed(name, contents)
        self._read_at[name] = count, time.monotonic()
        return self._cells[name]

    def _indexed(self, name: str, contents: list[Any]) -> _Cells:
        cells = [clean(self._domain.columns[name], content) for content in contents]
        spellings = self._spell(name, cells)
        by_spelling: dict[str, list[Any]] = {}
        for content, cell in zip(contents, cells, strict=True):
            if cell != "":
                by_spelling.setdefault(spellings[cell], []).append(content)
        return _Cells(contents, spellings, by_spelling, Vocabulary(by_spelling))

    def _spell(self, name: str, cells: Sequence[Cell]) -> dict[Cell, str]:
        slot = self._domain.columns[name]
        spellings = spell_column(slot, cells)
        for cell in cells:
            if cell != "" and cell not in spellings:
                raise unreadable(self._place, self._headers[name], slot, cell)
        return spellings
