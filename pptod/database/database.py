"""The tables of a schema, behind one face."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pptod.database import clock
from pptod.database.cells import Sheet
from pptod.database.checks import check
from pptod.database.connection import has_password
from pptod.database.holders import FileHolder, Holder
from pptod.database.known import vocabulary_of
from pptod.database.matching import Matcher, mentions
from pptod.database.search import Condition, Lookup
from pptod.database.table import Table
from pptod.database.table_files import is_table_file
from pptod.database.values import listed_value, parse
from pptod.dialogue import DONTCARE, Row, fold
from pptod.errors import InputError
from pptod.files import staged
from pptod.schema import Domain, Schema, SlotType


class Database:
    """Only reads, and may be shared between threads. A domain without a table has no rows.

    Whatever reads a SQL table raises `DatabaseUnavailable` while its database is away.
    """

    def __init__(self, schema: Schema, tables: Mapping[str, Iterable[Mapping[str, Any]]]) -> None:
        check(schema)
        self.schema = schema
        self._url = schema.database
        self._holders: dict[str, Holder] = {}
        self._live: set[str] = set()
        for name, records in tables.items():
            if name not in schema.domains or not schema.domains[name].key:
                raise InputError(f"The table {name!r} needs a domain of that name with a `key` in the schema.")
            domain = schema.domains[name]
            self._holders[name] = Holder(domain, Sheet(domain.table or f"The table {name!r}", list(records)))

    @classmethod
    def open(cls, schema: Schema, folder: Path) -> Self:
        """Reads and indexes each domain's `table`: a file relative to `folder`, or a table of `schema.database`."""
        database = cls(schema, {})
        for name, domain in schema.domains.items():
            if domain.table and schema.database and not is_table_file(domain.table):
                database._live.add(name)
            elif domain.table:
                database._holders[name] = FileHolder(domain, folder / domain.table)
        if schema.database and database._live:
            from pptod.database.live import LiveHolder
            from pptod.database.source import Source

            source = Source(schema.database, folder)
            database._url = source.portable_url
            database._holders |= {name: LiveHolder(schema.domains[name], source) for name in sorted(database._live)}
        for holder in database._holders.values():
            holder.current().prepare()
        return database

    def now(self, domain: str) -> datetime:
        """In the domain's `timezone`. The environment variable `PPTOD_NOW` stops the clock at a date or time."""
        return clock.now(self.schema.domains[domain].timezone)

    def refresh(self) -> str | None:
        """Reads again each table that has changed. Says what is wrong with any table whose old rows are in use."""
        for holder in self._holders.values():
            holder.refresh()
        return " ".join(holder.problem for holder in self._holders.values() if holder.problem) or None

    def has_table(self, domain: str) -> bool:
        return domain in self._holders

    def rows(self, domain: str) -> Iterator[Row]:
        return self._holders[domain].current().rows() if self.has_table(domain) else iter(())

    def values(self, domain: str, slot: str) -> Sequence[str]:
        """The distinct values of a column, in the table's order."""
        if not self.has_table(domain) or slot not in self.schema.domains[domain].columns:
            return ()
        return self._holders[domain].current().vocabulary(slot).values

    def lookup(
        self, domain: str, constraints: Mapping[str, str], *, exclude: Collection[str] = (), limit: int = 5
    ) -> Lookup:
        """The rows that meet the constraints. Those whose key is in `exclude` are counted but not returned."""
        if not self.has_table(domain):
            return Lookup(0, ())
        described = self.schema.domains[domain]
        for table in self._holders[domain].versions():
            keys = [key for value in exclude for key in _condition(described, table, str(described.key), value).values]
            found = table.search(_conditions(described, table, constraints), keys, limit)
            if found.matches:
                break
        return found

    def fits(self, domain: str, row: Row, constraints: Mapping[str, str]) -> bool:
        """Whether `lookup` would count this row."""
        table = self._holders[domain].current() if self.has_table(domain) else None
        return all(
            each.holds(row.get(each.name)) for each in _conditions(self.schema.domains[domain], table, constraints)
        )

    def match(self, domain: str, slot: str, text: str, utterances: Sequence[str]) -> str:
        """The user's words, as the model copied them, as the state's value; else the words as they were typed.

        `utterances` are in the order in which they were said.
        """

        def among(tables: Mapping[str, Table]) -> str:
            return Matcher(self.schema, tables, domain, slot, utterances, self.now(domain).date()).match(text.strip())

        if not self.has_table(domain):
            return among({name: holder.current() for name, holder in self._holders.items()})
        column = self.schema.domains[domain].columns.get(slot)
        for table in self._holders[domain].versions():
            value = among({domain: table})
            if (
                not column
                or column.type is not SlotType.TEXT
                or value == DONTCARE
                or table.vocabulary(slot).alike(value)
            ):
                break
        return value

    def mentions(self, domain: str, text: str) -> list[tuple[str, str]]:
        """The slots and values of text columns that `text` names, in order. Of two that overlap, the longer."""
        if not self.has_table(domain):
            return []
        table, columns = self._holders[domain].current(), self.schema.domains[domain].columns
        return mentions({name: table.vocabulary(name) for name in columns if columns[name].type is SlotType.TEXT}, text)

    def listed(self, domain: str, text: str) -> list[tuple[str, str]]:
        """As `mentions`, of the values that the schema lists for the tracked slots, or their synonyms."""
        slots = self.schema.domains[domain].tracked
        meant = {
            (name, way): value
            for name, slot in slots.items()
            for value in slot.values
            for way in (*slot.synonyms.get(value, ()), value)
        }
        vocabularies = {name: vocabulary_of(tuple(way for each, way in meant if each == name)) for name in slots}
        return [(name, meant[name, way]) for name, way in mentions(vocabularies, text)]

    def snapshot(self, folder: Path) -> Schema:
        """Writes all tables but those of SQL into `folder`, and returns the schema that reopens them from there."""
        if self._url and has_password(self._url):
            raise InputError(
                "`database` holds a password, which would be saved with the model. "
                "Write ${DB_PASSWORD} in its place and set that environment variable."
            )
        domains = dict(self.schema.domains)
        for name, domain in domains.items():
            if not self.has_table(name):
                domains[name] = domain.model_copy(update={"table": None})
            elif name not in self._live:
                file = f"{fold(name)}.table.json"
                _write_table(folder / file, domain, self.rows(name))
                domains[name] = domain.model_copy(update={"table": file})
        return self.schema.model_copy(update={"database": self._url, "domains": domains})


def _conditions(domain: Domain, table: Table | None, constraints: Mapping[str, str]) -> list[Condition]:
    given = {name: value for name, value in constraints.items() if value != DONTCARE}
    wishes = [_condition(domain, table, name, given[name]) for name in domain.search if name in given]
    if domain.key is None or domain.key not in given:
        return wishes
    # A name overrides what conflicts with it. The rest chooses among the rows that share the name.
    kept = [_condition(domain, table, domain.key, given[domain.key])]
    for wish in wishes:
        if table is not None and table.search([*kept, wish], (), 0).matches:
            kept.append(wish)
    return kept


def _condition(domain: Domain, table: Table | None, name: str, value: str) -> Condition:
    slot = domain.slots[name]
    value = listed_value(slot, value) or value
    if slot.type is not SlotType.TEXT:
        typed = parse(slot.type, value)
        return Condition(name, slot, (typed,) if typed else ())
    spellings = () if table is None else table.vocabulary(name).equal(value)
    is_exact = not spellings or (name == domain.key and value in spellings)
    return Condition(name, slot, (value,) if is_exact else tuple(spellings))


def _write_table(path: Path, domain: Domain, rows: Iterable[Row]) -> None:
    readers: dict[str, list[str]] = {}
    for name, slot in domain.columns.items():
        readers.setdefault(slot.column or name, []).append(name)
    records = [{header: _cell(domain, names, row) for header, names in readers.items()} for row in rows]
    with staged(path) as staging:
        staging.write_text(json.dumps(records), encoding="utf-8")


def _cell(domain: Domain, names: Sequence[str], row: Row) -> str | None:
    """The cell from which each of these slots reads its value again."""
    values = {domain.columns[name].type: row[name] for name in names if name in row}
    if values.keys() == {SlotType.DATE, SlotType.TIME}:
        return f"{values[SlotType.DATE]} {values[SlotType.TIME]}"
    return values.get(SlotType.TEXT) or next(iter(values.values()), None)
