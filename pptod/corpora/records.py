"""Steps that the readers of published corpora share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from pptod.corpora.corpus import Skip
from pptod.dialogue import words
from pptod.errors import InputError
from pptod.schema import Domain, Slot

SPLIT_NAMES = {"train": "train", **dict.fromkeys(("dev", "val", "valid", "validation"), "dev"), "test": "test"}
NO_USER = Skip("the user says nothing")


def converted[Result](records: Any, convert: Callable[[Any, int], Result], source: object) -> Iterator[Result]:
    """`convert` of each record and its number, or an error that names the first record of another shape."""
    if not isinstance(records, list | Iterator):
        raise InputError(f"{source}: must hold a list of records. Use the publisher's file as it is.")
    for number, record in enumerate(records, 1):
        try:
            result = convert(record, number)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            problem = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f"{source}, record {number}: not in the corpus's format ({problem}). Use the publisher's file as it is."
            ) from error
        yield result


def exchanges[Said](
    utterances: Iterable[Said], is_user: Callable[[Said], bool]
) -> tuple[Sequence[Said], list[tuple[list[Said], list[Said]]]]:
    """What the assistant said first, and each run of the user's utterances with the run that answers it."""
    runs = [list(run) for _, run in groupby(utterances, key=is_user)]
    opening = runs.pop(0) if runs and not is_user(runs[0][0]) else []
    return opening, list(zip(runs[::2], [*runs[1::2], []], strict=False))


def joined(texts: Iterable[str]) -> str:
    return " ".join(filter(None, (text.strip() for text in texts)))


def snake_case(name: str) -> str:
    """A label as words that a model knows: `GetWeather` and `get.weather` become `get_weather`."""
    return words(name).replace(" ", "_")


def text_lines(file: Path) -> Iterator[str]:
    """The lines of a publisher's file that are not blank, one at a time."""
    try:
        with file.open(encoding="utf-8-sig") as lines:
            yield from (line.rstrip("\n") for line in lines if line.strip())
    except OSError as error:
        raise InputError(f"{file}: cannot be read ({error.strerror}).") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: not UTF-8 text. Save it as UTF-8.") from error


def find_file(path: Path, name: str, *folders: str) -> Path | None:
    """The file `name`: `path` itself, or in it, or in the first of its `folders` that has one."""
    candidates = [path] if path.name == name else [path / folder / name for folder in ("", *folders)]
    return next((file for file in candidates if file.is_file()), None)


def searching(slots: Iterable[str], inform: Iterable[str] = ()) -> Domain:
    """A domain whose state holds `slots`, all of them text."""
    return Domain(search=dict.fromkeys(slots, Slot()), inform=dict.fromkeys(inform, Slot()))
