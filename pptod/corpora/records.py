"""Steps that the readers of published corpora share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypeVar

from pptod.corpora.corpus import Skip
from pptod.dialogue import Dialogue
from pptod.errors import InputError

Said = TypeVar("Said")

NO_USER = Skip("the user says nothing")


def converted(records: Any, convert: Callable[[Any], Dialogue | Skip], source: object) -> Iterator[Dialogue | Skip]:
    """Each record converted, or an error that names the first one which has another shape than its publisher's."""
    if not isinstance(records, list | Iterator):
        raise InputError(f"{source}: must hold a list of records. Use the publisher's file as it is.")
    for number, record in enumerate(records, 1):
        try:
            result = convert(record)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            problem = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f"{source}, record {number}: not in the corpus's format ({problem}). Use the publisher's file as it is."
            ) from error
        yield result


def exchanges(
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
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
