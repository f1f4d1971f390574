"""Database URLs, and engines made from them. No password leaves this module."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from pptod.errors import InputError

if TYPE_CHECKING:
    import sqlalchemy as sql

VARIABLE = re.compile(r"\$\{(\w+)\}")
_PASSWORD = re.compile(r"://[^:/]*:(.+)@|(?:password|passwd|pwd)(?:=|%3D)([^&;]+)", re.IGNORECASE)
# Without these, a server that vanishes holds a turn up for minutes.
_PATIENCE = {"connect_timeout": "5", "tcp_user_timeout": "10000"}


class DatabaseUnavailable(InputError):
    """A database does not answer. The same call may succeed later."""


def connect(url: str, folder: Path, **options: Any) -> sql.Engine:
    """An engine for `url`, with `options` for `create_engine`. A SQLite file is relative to `folder`."""
    import sqlalchemy as sql

    try:
        return sql.create_engine(address_of(url, folder), **{"pool_pre_ping": True, **options})
    except InputError:
        raise
    except (ImportError, ValueError, sql.exc.SQLAlchemyError) as error:
        mend = "Install pptod[postgres]" if "psycopg" in str(error) else "Check it, or install its driver"
        raise InputError(masked(f"{url}: cannot be opened ({error}). {mend}.", url)) from None


def address_of(url: str, folder: Path) -> sql.URL:
    import sqlalchemy as sql

    try:
        address = sql.make_url(expand_variables(url, "The database URL"))
    except InputError:
        raise
    except sql.exc.ArgumentError, ValueError:
        raise InputError("The database is not a URL. Write it as postgresql://user:${PASSWORD}@host/name.") from None
    if "@" in (address.host or ""):
        raise InputError("The database URL has an @ in its password. Write ${PASSWORD} in the password's place.")
    if address.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return address.set(drivername="postgresql+psycopg", query={**_PATIENCE, **address.query})
    is_file = address.database not in (None, "", ":memory:") and "uri" not in address.query
    if address.get_backend_name() == "sqlite" and is_file:
        return address.set(database=str((folder / str(address.database)).resolve()))
    return address


def masked(text: str, url: str) -> str:
    """`text` without the passwords of `url`."""
    for written in _passwords(url) + _passwords(VARIABLE.sub(lambda name: os.environ.get(name[1], ""), url)):
        if not VARIABLE.fullmatch(written):
            text = text.replace(written, "***").replace(unquote(written), "***")
    return text


def has_password(url: str) -> bool:
    """Whether one is written out, and not left to a variable."""
    return not all(VARIABLE.fullmatch(password) for password in _passwords(url))


def without_password(url: str) -> str:
    """`url` with the variable DB_PASSWORD in place of a password that is written out."""

    def replaced(found: re.Match[str]) -> str:
        start, end = (at - found.start() for at in found.span(found.lastindex or 0))
        return found[0][:start] + "${DB_PASSWORD}" + found[0][end:] if has_password(found[0]) else found[0]

    return _PASSWORD.sub(replaced, url)


def _passwords(url: str) -> list[str]:
    return [found[1] or found[2] for found in _PASSWORD.finditer(url)]


def expand_variables(text: str, place: str) -> str:
    """`text` with the environment's `${VARIABLES}`. One that stands for a URL's password is escaped."""
    passwords = _passwords(text)

    def value(variable: re.Match[str]) -> str:
        if variable[1] not in os.environ:
            raise InputError(f"{place} needs the environment variable {variable[1]}. Set it.")
        return quote(os.environ[variable[1]], safe="") if variable[0] in passwords else os.environ[variable[1]]

    return VARIABLE.sub(value, text)
