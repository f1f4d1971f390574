"""The tables of a schema, behind one face."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from pptod.database import matching
from pptod.database.cells import Sheet, typed_rows
from pptod.database.memory import MemoryTable
from pptod.database.search import Condition, Lookup, Table
from pptod.database.table_files import is_table_file, read_sheet
from pptod.database.values import listed_value, parse
from pptod.dialogue import DONTCARE, Row, fold
from pptod.errors import InputError
from pptod.files import staged
from pptod.schema import Domain, Schema, SlotType


class Database:
    """Only reads, and may be shared between threads. A domain without a table has no rows."""

    def __init__(self, schema: Schema, tables: Mapping[str, Iterable[Mapping[str, Any]]]) -> None:
        self.schema = schema
        self._url = schema.database
        self._tables: dict[str, Table] = {}
        for name, records in tables.items():
            if name not in schema.domains or not schema.domains[name].key:
                raise InputError(f"The table {name!r} needs a domain of that name with a `key` in the schema.")
            self._hold(name, Sheet(schema.domains[name].table or f"The table {name!r}", list(records)))

    @classmethod
    def open(cls, schema: Schema, folder: Path) -> Self:
        """Reads each domain's `table`: a file relative to `folder`, or a table of `schema.database`."""
        database = cls(schema, {})
        live = {}
        for name, domain in schema.domains.items():
            if domain.table and schema.database and not is_table_file(domain.table):
                live[name] = domain
            elif domain.table:
                database._hold(name, read_sheet(folder / domain.table, domain))
        if schema.database and live:
            from pptod.database.live import LiveTable
            from pptod.database.source import Source

            source = Source(schema.database, folder)
            database._url = source.portable_url
            database._tables |= {name: LiveTable(source, domain) for name, domain in live.items()}
        return database

    def has_table(self, domain: str) -> bool:
        return domain in self._tables

    def rows(self, domain: str) -> Iterator[Row]:
        return self._tables[domain].rows() if self.has_table(domain) else iter(())

    def values(self, domain: str, slot: str) -> Sequence[str]:
        """The distinct values of a column, in the table's order."""
        if not self.has_table(domain) or slot not in self.schema.domains[domain].columns:
            return ()
        return self._tables[domain].vocabulary(slot).values

    def lookup(
        self, domain: str, constraints: Mapping[str, str], *, exclude: Collection[str] = (), limit: int = 5
    ) -> Lookup:
        """The rows that meet the constraints. Those whose key is in `exclude` are counted but not returned."""
        if not self.has_table(domain):
            return Lookup(0, ())
        key = str(self.schema.domains[domain].key)
        keys = [spelling for value in exclude for spelling in self._condition(domain, key, value).values]
        return self._tables[domain].search(self._conditions(domain, constraints), keys, limit)

    def fits(self, domain: str, row: Row, constraints: Mapping[str, str]) -> bool:
        """Whether `lookup` would count this row."""
        return all(condition.holds(row.get(condition.name)) for condition in self._conditions(domain, constraints))

    def match(self, domain: str, slot: str, text: str, utterances: Sequence[str]) -> str:
        """A decoded value as the state's value. `utterances` are in the order in which they were said."""
        return matching.match(self.schema, self._tables, domain, slot, text.strip(), utterances)

    def mentions(self, domain: str, text: str) -> list[tuple[str, str]]:
        """The slots and values of text columns that `text` names, in order. Of two that overlap, the longer."""
        if not self.has_table(domain):
            return []
        columns = self.schema.domains[domain].columns
        names = [name for name, slot in columns.items() if slot.type is SlotType.TEXT]
        return matching.mentions({name: self._tables[domain].vocabulary(name) for name in names}, text)

    def snapshot(self, folder: Path) -> Schema:
        """Writes the tables held in memory into `folder`, and returns the schema that reopens them from there."""
        if self._url:
            from pptod.database.source import refuse_password

            refuse_password(self._url)
        domains = dict(self.schema.domains)
        for name, domain in domains.items():
            table = self._tables.get(name)
            if table is None:
                domains[name] = domain.model_copy(update={"table": None})
            elif isinstance(table, MemoryTable):
                file = f"{fold(name)}.table.json"
                _write_table(folder / file, domain, table.rows())
                domains[name] = domain.model_copy(update={"table": file})
        return self.schema.model_copy(update={"database": self._url, "domains": domains})

    def _hold(self, name: str, sheet: Sheet) -> None:
        domain = self.schema.domains[name]
        self._tables[name] = MemoryTable(domain, typed_rows(domain, sheet))

    def _conditions(self, domain: str, constraints: Mapping[str, str]) -> list[Condition]:
        described = self.schema.domains[domain]
        given = {name: value for name, value in constraints.items() if value != DONTCARE}
        names = [described.key] if described.key and described.key in given else described.search
        return [self._condition(domain, name, given[name]) for name in names if name in given]

    def _condition(self, domain: str, name: str, value: str) -> Condition:
        described = self.schema.domains[domain]
        slot = described.slots[name]
        value = listed_value(slot, value) or value
        if slot.type is not SlotType.TEXT:
            typed = parse(slot.type, value)
            return Condition(name, slot, (typed,) if typed else ())
        spellings = self._tables[domain].vocabulary(name).equal(value) if self.has_table(domain) else ()
        is_exact = not spellings or (name == described.key and value in spellings)
        return Condition(name, slot, (value,) if is_exact else tuple(spellings))


def _write_table(path: Path, domain: Domain, rows: Iterable[Row]) -> None:
    records = [{slot.column or name: row.get(name) for name, slot in domain.columns.items()} for row in rows]
    with staged(path) as staging:
        staging.write_text(json.dumps(records), encoding="utf-8")
