"""What an assistant can talk about: the records of a `domain.yaml`."""

from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from pptod.dialogue import COUNT, REFERENCE, fold
from pptod.files import Strict, read_yaml, validate


class SlotType(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    NUMBER = "number"
    TIME = "time"
    DATE = "date"
    BOOLEAN = "boolean"


class Slot(Strict):
    description: str = ""
    type: SlotType = SlotType.TEXT
    match: Literal["equal", "at_least", "at_most"] = "equal"  # how a row's cell compares with the user's value
    values: tuple[str, ...] = ()  # the only values allowed, if any are listed
    synonyms: dict[str, tuple[str, ...]] = {}  # a value and other ways to say it
    unit: str = ""  # said after a value
    min: str | None = None  # inclusive, in the slot's type
    max: str | None = None
    column: str | None = None  # the table's column, where it is not named like the slot
    unless: str | None = None  # a booking does not need this slot once that other one has a value

    @model_validator(mode="before")
    @classmethod
    def _from_description(cls, content: Any) -> Any:
        return {"description": content} if isinstance(content, str) else content

    @model_validator(mode="after")
    def _bounds_are_ordered(self) -> Self:
        if self.match != "equal" and self.type in (SlotType.TEXT, SlotType.BOOLEAN):
            raise ValueError(f"`match: {self.match}` needs a type of integer, number, time or date")
        return self


class Domain(Strict):
    description: str = ""
    table: str | None = None
    key: str | None = None  # the column that names a row
    search: dict[str, Slot] = {}
    inform: dict[str, Slot] = {}
    book: dict[str, Slot] = {}
    returns: dict[str, Slot] = {}  # what a booking gives back besides its reference
    order_by: str | None = None  # the column by which rows are offered; a leading minus reverses it
    timezone: str | None = None  # of "today" and "next Friday" (default: the machine's)
    confirm: bool = True
    keep_booked: bool = False  # leave a booking's values in the state once it is made
    count_buckets: tuple[int, int] = (1, 3)  # the most rows that count as "one" and as "a few"

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.table and not self.key:
            raise ValueError("a domain with a `table` needs a `key`: the column that names a row")
        names = [*self.search, *self.inform, *self.book, *self.returns]
        _check_names(names if self.key is None or self.key in names else [*names, self.key], (COUNT, REFERENCE))
        for name, slot in self.book.items():
            if slot.unless and slot.unless not in self.book:
                raise ValueError(f"`unless` of {name!r} must name another slot under `book`")
        return self

    @cached_property
    def slots(self) -> dict[str, Slot]:
        """Every slot that may be spoken of, the key first."""
        key = {self.key: Slot(description="name")} if self.key else {}
        return key | self.search | self.inform | self.book | self.returns

    @cached_property
    def tracked(self) -> dict[str, Slot]:
        """The slots that a state may hold. A key listed under `inform` is not among them."""
        return {name: slot for name, slot in self.slots.items() if name not in self.inform | self.returns}

    @cached_property
    def columns(self) -> dict[str, Slot]:
        """The slots that a row holds."""
        return {name: slot for name, slot in self.slots.items() if name not in self.book | self.returns}


class Schema(Strict):
    database: str | None = None  # a SQLAlchemy URL, with `${VARIABLES}` unexpanded
    domains: dict[str, Domain] = {}

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        _check_names(list(self.domains), ("none",))
        return self


def _check_names(names: list[str], reserved: tuple[str, ...]) -> None:
    """Names stand in prompts, where they are told apart by their letters and digits alone."""
    seen: dict[str, str] = {}
    for name in names:
        if not fold(name) or set(name) & set('[];|=,":'):
            raise ValueError(f'the name {name!r} needs a letter or digit and none of [ ] ; | = , " :')
        if fold(name) in reserved:
            raise ValueError(f"the name {name!r} is reserved. Choose another (a slot can name its `column`)")
        if fold(name) in seen:
            raise ValueError(f"{seen[fold(name)]!r} and {name!r} are one name. Rename or remove one")
        seen[fold(name)] = name


def read_schema(path: Path) -> Schema:
    return validate(Schema, read_yaml(path), path)
