"""Reads JSON and YAML with errors that name the place, and writes files whole or not at all."""

import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
import pydantic
import yaml

from pptod.errors import InputError

Readable = Path | zipfile.Path

# Where pydantic's own words speak of Python.
_REASONS = {
    "extra_forbidden": "unknown key. Check its spelling or remove it",
    "model_type": "expected keys with their values here",
    "dict_type": "expected keys with their values here",
    "tuple_type": "expected a list here, such as [one, two]",
}


class Strict(pydantic.BaseModel):
    """A frozen record that comes from a user's file, where an unknown key is an error."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")


class _Loader(yaml.BaseLoader):
    """PyYAML would keep the last of two equal keys, and drop the first one's content without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping


def cache_folder() -> Path:
    """Where everything that can be rebuilt is kept: `PPTOD_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("PPTOD_CACHE") or platformdirs.user_cache_dir("pptod"))


def read_bytes(path: Readable) -> bytes:
    try:
        return path.read_bytes()
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error}).") from error


def read_json(path: Readable) -> Any:
    content = read_bytes(path)
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: JSON with a number too long or nesting too deep to read.") from error


def read_yaml(path: Path) -> Any:
    """Every scalar stays text until a record gives it a type, so `no`, `10:30` and `007` survive."""
    try:
        return yaml.load(read_bytes(path), Loader=_Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        mend = "Give each key once, indent with plain spaces, and quote a value that holds a colon or a bracket"
        raise InputError(f"{path}, line {line}: not valid YAML ({error.problem}). {mend}.") from error
    except RecursionError as error:
        raise InputError(f"{path}: YAML with nesting too deep to read.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error


def validate[Record: pydantic.BaseModel](record: type[Record], content: Any, source: object) -> Record:
    """`content` as a `record`, or an error that names `source` and the first bad key."""
    try:
        return record.model_validate(content)
    except pydantic.ValidationError as error:
        problems = error.errors()
        # A misspelt key also makes the right one missing; the misspelling is the cause.
        problem = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
        reason = _REASONS.get(problem["type"], problem["msg"].removeprefix("Value error, "))
        place = ".".join(str(part) for part in problem["loc"])
        raise InputError(f"{source}{f', at {place}' if place else ''}: {reason}.") from error


def check_writable(path: Path, flag: str) -> None:
    """Refuses, before the work is done, a path at which its result could not be saved."""
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: {flag} needs a file's path in a writable folder that exists.")


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path to write a file or a new folder to. It becomes `target` only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent))
    try:
        yield staging / target.name
        (staging / target.name).replace(target)
    finally:
        shutil.rmtree(staging)
