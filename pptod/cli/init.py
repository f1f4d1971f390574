"""`pptod init`."""

import os
from argparse import Namespace
from pathlib import Path
from typing import Any

import yaml

from pptod.database import Database
from pptod.database.cells import Sheet
from pptod.database.connection import has_password, without_password
from pptod.database.draft import as_yaml, draft_domain
from pptod.database.source import Source
from pptod.database.table_files import read_sheet
from pptod.errors import InputError
from pptod.files import validate
from pptod.schema import Schema

_SQLITE_ENDINGS = (".db", ".sqlite", ".sqlite3")
_SAMPLED_ROWS = 10_000


def run(arguments: Namespace) -> dict[str, Any]:
    table, database = arguments.table, arguments.database
    if database is None and Path(table).suffix.lower() in _SQLITE_ENDINGS:
        table, database = None, table
    file = _file_of(database) if database else Path(table)
    output = arguments.output or (file.parent if file else Path()) / "domain.yaml"
    if output.is_dir():
        output /= "domain.yaml"
    if output.exists():
        raise InputError(f"{output} exists, and is left as it is. Move it, or give another --output.")
    from_output = Path(os.path.relpath(file.resolve(), output.parent.resolve())).as_posix() if file else ""

    if database:
        url = f"sqlite:///{file.resolve()}" if file else database
        table, sheet = _sample(Source(url, Path()), table)
        draft = draft_domain(sheet, table.rpartition(".")[2])
        text = as_yaml(draft, table, f"sqlite:///{from_output}" if file else without_password(database))
        tried = {"database": url}
    else:
        draft = draft_domain(read_sheet(Path(table)), Path(table).stem)
        text = as_yaml(draft, from_output, None)
        tried = {}
    content = yaml.load(text, Loader=yaml.BaseLoader) | tried
    content["domains"][draft.name]["table"] = table
    rows = Database.open(validate(Schema, content, table), Path()).lookup(draft.name, {}).matches
    _write(output, text)

    notes = [f"{name}: {column.note}" for name, column in draft.columns.items() if column.note]
    if database and has_password(database):
        notes.append("The password is not in the file. Set the environment variable DB_PASSWORD to it.")
    data = output.parent if output.name == "domain.yaml" else f"{output.parent} (once the file is named domain.yaml)"
    return {
        "file": str(output),
        "domain": draft.name,
        "rows": rows,
        "key": draft.key,
        **{role: draft.named(role) for role in ("search", "inform", "unused")},
        **({"notes": notes} if notes else {}),
        "next": f"read the file, then: pptod finetune --output runs/{draft.name} --data {data}",
    }


def _file_of(database: str) -> Path | None:
    """A SQLite file, by its path or by a URL with no variable."""
    path = database.removeprefix("sqlite:///")
    return None if "://" in path or "${" in path or has_password(path) else Path(path)


def _sample(source: Source, table: str | None) -> tuple[str, Sheet]:
    if table is None:
        names = source.names()
        if len(names) != 1:
            raise InputError(
                f"{source.name}: holds {len(names)} tables ({', '.join(names) or 'none'}). "
                "Name one: pptod init TABLE --database FILE"
            )
        [table] = names
    relation = source.find(table)
    rows = source.records(relation, relation.headers, _SAMPLED_ROWS)
    records = [dict(zip(relation.headers, row, strict=True)) for row in rows]
    return table, Sheet(relation.place, records, headers=relation.headers)


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Give another --output.") from error
