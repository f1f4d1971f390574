"""Searches rows through an in-memory SQLite table."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sql

from pptod.database.search import Condition, time_bound
from pptod.database.values import NUMERIC, magnitude
from pptod.dialogue import Row
from pptod.schema import Domain

Statements = tuple[sql.Select[Any], sql.Select[Any]]


class Index:
    """The columns that can be searched, with each row's position. It serves one thread at a time."""

    def __init__(self, domain: Domain, rows: Sequence[Row]) -> None:
        slots = {name: slot for name, slot in domain.columns.items() if name == domain.key or name in domain.search}
        self._columns: dict[str, sql.Column[Any]] = {
            name: sql.Column(f"column_{number}", sql.Float() if slot.type in NUMERIC else sql.Text())
            for number, (name, slot) in enumerate(slots.items())
        }
        self._key, *searched = self._columns.values()
        self._key_type = next(iter(slots.values())).type
        self._position = sql.Column("position", sql.Integer, primary_key=True)
        self._table = sql.Table("rows", sql.MetaData(), self._position, *self._columns.values())
        self._statements: dict[tuple[tuple[str, bool], ...], Statements] = {}

        engine = sql.create_engine("sqlite://", poolclass=sql.StaticPool, connect_args={"check_same_thread": False})
        self._connection = engine.connect()
        self._table.create(self._connection)
        if rows:
            cells = [
                {self._position.name: position}
                | {
                    self._columns[name].name: magnitude(slot.type, row[name]) if name in row else None
                    for name, slot in slots.items()
                }
                for position, row in enumerate(rows)
            ]
            self._connection.execute(self._table.insert(), cells)
        sql.Index("by_key", self._key).create(self._connection)
        for column in searched:
            # Each index holds the other columns too, so that counting matches never visits the table.
            others = [other for other in searched if other is not column]
            sql.Index(f"by_{column.name}", column, self._position, *others).create(self._connection)
        self._connection.exec_driver_sql("ANALYZE")
        self._connection.commit()

    def search(self, conditions: Sequence[Condition], exclude: Collection[str], limit: int) -> tuple[int, list[int]]:
        """The number of matches, and the positions of the first that are not excluded."""
        shape = tuple((condition.name, len(condition.values) == 1) for condition in conditions)
        if shape not in self._statements:
            self._statements[shape] = self._prepare(conditions)
        count, first = self._statements[shape]
        parameters: dict[str, Any] = {}
        for condition in conditions:
            values = [magnitude(condition.slot.type, value) for value in condition.values]
            parameters[self._columns[condition.name].name] = values[0] if len(values) == 1 else values
        excluded = [magnitude(self._key_type, key) for key in exclude]
        positions = list(self._connection.scalars(first, parameters | {"exclude": excluded, "limit": limit}))
        if len(positions) < limit and not exclude:
            return len(positions), positions
        return self._connection.execute(count, parameters).scalar_one(), positions

    def _prepare(self, conditions: Sequence[Condition]) -> Statements:
        """Building a statement costs more than running it, so each shape of search is built once."""
        clauses = [self._clause(condition) for condition in conditions]
        order: list[sql.ColumnElement[Any]] = [self._position]
        if bound := time_bound(conditions):
            column = self._columns[bound.name]
            order.insert(0, column.asc() if bound.slot.match == "at_least" else column.desc())
        first = sql.select(self._position).where(*clauses, self._key.not_in(sql.bindparam("exclude")))
        return (
            sql.select(sql.func.count()).select_from(self._table).where(*clauses),
            first.order_by(*order).limit(sql.bindparam("limit")),
        )

    def _clause(self, condition: Condition) -> sql.ColumnElement[bool]:
        column = self._columns[condition.name]
        value: sql.BindParameter[Any] = sql.bindparam(column.name)
        if condition.is_bound:
            return column >= value if condition.slot.match == "at_least" else column <= value
        return column == value if len(condition.values) == 1 else column.in_(value)
