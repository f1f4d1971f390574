"""The connection to a user's own database. No password leaves this module."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sql

from pptod.errors import InputError

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_PASSWORD = re.compile(r"://[^:/]*:(.+)@|(?:password|passwd|pwd)(?:=|%3D)([^&;]+)", re.IGNORECASE)


class Source:
    def __init__(self, url: str, folder: Path) -> None:
        expanded = _expand(url)
        try:
            address = sql.make_url(expanded)
        except (sql.exc.ArgumentError, ValueError):
            raise InputError("`database` is not a URL. Write it as postgresql://user:${PASSWORD}@host/name.") from None
        # A driver may quote a password, or the part of one that it took for the host.
        passwords = [*_passwords(expanded), address.password or ""]
        self._secrets = [part for password in passwords for part in (password, *password.split("@")) if part]
        self.name = self._masked(url)
        self.portable_url = url  # leads to the same database from any folder
        if address.get_backend_name() == "sqlite":
            path = (folder / (address.database or "")).resolve()
            if not path.is_file():
                raise InputError(f"{self.name}: there is no file {path}. Check `database`.")
            if not _VARIABLE.search(url):
                self.portable_url = address.set(database=str(path)).render_as_string()
            address = address.set(database=path.as_uri(), query={"mode": "ro", "uri": "true"})
        try:
            self._engine = sql.create_engine(address, pool_pre_ping=True)
        except (ImportError, ValueError, sql.exc.SQLAlchemyError) as error:
            reason = self._masked(str(error))
            raise InputError(f"{self.name}: cannot be opened ({reason}). Check it, or install its driver.") from None

    @contextmanager
    def connect(self) -> Iterator[sql.Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except sql.exc.SQLAlchemyError as error:
            reason = self._masked(str(getattr(error, "orig", error))).partition("\n")[0]
            raise InputError(f"{self.name}: cannot be read ({reason}). Check `database` and `table`.") from None

    def _masked(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def refuse_password(url: str) -> None:
    if not all(_VARIABLE.fullmatch(password) for password in _passwords(url)):
        raise InputError(
            "`database` holds a password, which would be saved with the model. "
            "Write ${DB_PASSWORD} in its place and set that environment variable."
        )


def _passwords(url: str) -> list[str]:
    return [found[1] or found[2] for found in _PASSWORD.finditer(url)]


def _expand(url: str) -> str:
    passwords = _passwords(url)

    def value(variable: re.Match[str]) -> str:
        if variable[1] not in os.environ:
            raise InputError(f"`database` needs the environment variable {variable[1]}. Set it.")
        return quote(os.environ[variable[1]], safe="") if variable[0] in passwords else os.environ[variable[1]]

    return _VARIABLE.sub(value, url)
