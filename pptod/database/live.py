"""A table of a user's own database, searched where it lies."""

import sys
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import sqlalchemy as sql

from pptod.database.cells import cell_text, find_columns, spell_column, unreadable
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

    spellings: dict[Any, str | None]  # None for an empty cell
    by_spelling: dict[str | None, list[Any]]
    vocabulary: Vocabulary


class LiveTable:
    def __init__(self, source: Source, domain: Domain) -> None:
        self.source = source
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
        # Untyped columns hand cells over, and take them back, as the driver gives them.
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
        with self.source.connect() as connection:
            records = connection.execute(self._select(*self._columns.values()).order_by(*self._order)).all()
            return iter(self._typed(connection, records))

    def vocabulary(self, name: str) -> Vocabulary:
        with self.source.connect() as connection:
            return self._distinct(connection, name).vocabulary

    def search(self, conditions: Sequence[Condition], exclude: Collection[str], limit: int) -> Lookup:
        with self.source.connect() as connection:
            # SQL cannot be trusted to order "9:30" and "10 am", so such bounds are checked here.
            unchecked = [each for each in conditions if each.is_bound and each.name not in self._numbers]
            clauses = [self._clause(connection, each) for each in conditions if each not in unchecked]
            first = self._select(*self._columns.values()).where(*clauses).order_by(*self._order)
            if unchecked:
                rows = self._typed(connection, connection.execute(first).all())
                rows = [row for row in rows if all(each.holds(row.get(each.name)) for each in unchecked)]
                if bound := time_bound(conditions):
                    rows.sort(key=lambda row: row[bound.name], reverse=bound.slot.match == "at_most")
                return Lookup(len(rows), tuple(islice((row for row in rows if row[self._key] not in exclude), limit)))
            if exclude:
                first = first.where(~self._is_among(connection, self._key, exclude))
            rows = self._typed(connection, connection.execute(first.limit(limit)).all())
            matches = connection.execute(self._select(sql.func.count()).where(*clauses)).scalar_one()
            return Lookup(matches, tuple(rows))

    def _select(self, *columns: sql.ColumnElement[Any]) -> sql.Select[Any]:
        """Rows without a name cannot be spoken of."""
        is_named = sql.func.trim(sql.cast(self._columns[self._key], sql.String)) != ""
        return sql.select(*columns).select_from(self._table).where(is_named)

    def _clause(self, connection: sql.Connection, condition: Condition) -> sql.ColumnElement[bool]:
        if not condition.is_bound:
            return self._is_among(connection, condition.name, condition.values)
        # Both ends are given because SQLite ranks an empty text above every number.
        bound, most = float(condition.values[0]), sys.float_info.max
        low, high = (bound, most) if condition.slot.match == "at_least" else (-most, bound)
        return self._columns[condition.name].between(low, high)

    def _is_among(self, connection: sql.Connection, name: str, values: Collection[str]) -> sql.ColumnElement[bool]:
        by_spelling = self._distinct(connection, name).by_spelling
        cells = [cell for value in values for cell in by_spelling.get(value, ())]
        return self._columns[name].in_([sql.literal(cell, sql.types.NullType()) for cell in cells])

    def _typed(self, connection: sql.Connection, records: Sequence[Sequence[Any]]) -> list[Row]:
        rows: list[Row] = [{} for _ in records]
        for index, (name, slot) in enumerate(self._domain.columns.items()):
            texts = [cell_text(slot, record[index]) for record in records]
            spellings = spell_column(slot, texts)
            if slot.type is not SlotType.TEXT and any(text and text not in spellings for text in texts):
                # The whole column may settle what these few cells leave open.
                whole = self._distinct(connection, name).spellings
                spellings |= {cell_text(slot, cell): value for cell, value in whole.items() if value}
            for row, text in zip(rows, texts, strict=True):
                if text in spellings:
                    row[name] = spellings[text]
        return rows

    def _distinct(self, connection: sql.Connection, name: str) -> _Cells:
        count = connection.execute(sql.select(sql.func.count()).select_from(self._table)).scalar_one()
        counted, read_at = self._read_at.get(name, (0, 0.0))
        if SMALL < count == counted and time.monotonic() < read_at + FRESH_SECONDS:
            return self._cells[name]
        column = connection.scalars(self._select(self._columns[name]).order_by(*self._order))
        cells = list(dict.fromkeys(str(cell) if isinstance(cell, list | dict) else cell for cell in column))
        if name not in self._cells or cells != list(self._cells[name].spellings):
            self._cells[name] = self._spelled(name, cells)
        self._read_at[name] = count, time.monotonic()
        return self._cells[name]

    def _spelled(self, name: str, cells: list[Any]) -> _Cells:
        slot = self._domain.columns[name]
        texts = {cell: cell_text(slot, cell) for cell in cells}
        by_text = spell_column(slot, texts.values())
        by_spelling: dict[str | None, list[Any]] = {}
        for cell, text in texts.items():
            if text and text not in by_text:
                raise unreadable(self._place, self._headers[name], slot, text)
            by_spelling.setdefault(by_text.get(text), []).append(cell)
        spellings = {cell: by_text.get(text) for cell, text in texts.items()}
        return _Cells(spellings, by_spelling, Vocabulary(filter(None, by_spelling)))
