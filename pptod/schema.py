"""What an assistant can talk about: the records of a `domain.yaml`."""

import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, NonNegativeInt, field_serializer, field_validator, model_validator

from pptod.dialogue import COUNT, REFERENCE, fold, words
from pptod.files import Strict, read_yaml, validate
from pptod.responses import check_response

WITHHELD: Literal["withheld"] = "withheld"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
HEADS = ("person", "guest", "diner", "passenger", "attendee", "participant", "place", "seat", "ticket")
"""What the size of a party is counted in."""
_PEOPLE = re.compile(rf"\b(?:people|person|party|(?:{'|'.join(HEADS)})s)\b")
_NOT_A_COUNT = re.compile(r"\b(?:nights?|days?|weeks?|hours?|minutes?|duration|age|year|phone)\b")
_SECRET_HEADER = re.compile("auth|key|token|secret|password|cookie|signature", re.IGNORECASE)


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
    past: bool = False  # a date may lie before today, as a date of birth always may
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

    @property
    def lists_weekdays(self) -> bool:
        return bool(self.values) and all(value.lower() in WEEKDAYS for value in self.values)


class Capacity(Strict):
    """How much may be booked of one row, or of a domain without a table."""

    places: NonNegativeInt | str = Field(union_mode="left_to_right")  # a number, or the column that holds one
    counts: str | None = None  # the slot that says how many places a booking takes, or "bookings" for one each
    per: tuple[str, ...] | None = None  # bookings that differ in any of these slots do not compete

    @model_validator(mode="before")
    @classmethod
    def _from_places(cls, content: Any) -> Any:
        return {"places": content} if isinstance(content, str | int) else content

    @field_validator("places")
    @classmethod
    def _is_whole(cls, places: int | str) -> int | str:
        if isinstance(places, str) and not any(map(str.isalpha, places)):
            raise ValueError("give a whole number from 0 up, or a column's name")
        return places

    @field_validator("per", mode="before")
    @classmethod
    def _from_one_slot(cls, content: Any) -> Any:
        return [content] if isinstance(content, str) else content


class Hook(Strict):
    """A booking back end of the user's own."""

    function: str | None = None  # `file.py:name` or `module:name`
    webhook: str | None = None  # like `headers`, with its `${VARIABLES}` unexpanded
    headers: dict[str, str] = {}
    timeout: float = Field(10, gt=0, le=300)  # seconds

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.function) == bool(self.webhook):
            raise ValueError("give either `function` or `webhook`")
        if self.function and (self.headers or not re.fullmatch(r".+:\w+", self.function)):
            raise ValueError("write `function: file.py:name` or `function: module:name`, with no `headers`")
        for name, value in self.headers.items():
            if _SECRET_HEADER.search(name) and "${" not in value:
                raise ValueError(f"the header {name!r} holds a secret. Write ${{A_VARIABLE}} in its place and set that")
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
    capacity: Capacity | None = None
    # Default: the product's own table alone. `exclude_defaults` keeps a field that has a serializer.
    backend: Hook | Literal["withheld"] | None = Field(None, exclude_if=lambda backend: backend is None)
    responses: dict[str, str] = {}  # fixed wordings, by their keys in `pptod.responses`

    @model_validator(mode="before")
    @classmethod
    def _with_capacity_column(cls, content: Any) -> Any:
        """A row holds only the columns that have a slot, so the column of `capacity` gets one."""
        places = content.get("capacity") if isinstance(content, dict) else None
        places = places.get("places") if isinstance(places, dict) else places
        if not isinstance(places, str) or not any(map(str.isalpha, places)):
            return content
        search, inform = content.get("search", {}), content.get("inform", {})
        if not isinstance(search, dict) or not isinstance(inform, dict) or _column_named(places, search | inform):
            return content
        return content | {"inform": inform | {places: {"description": "total number of places", "type": "integer"}}}

    @field_validator("backend", mode="plain")
    @classmethod
    def _as_hook(cls, content: Any) -> Any:
        """A union would report its members' errors under their class names."""
        return content if content in (None, WITHHELD) else Hook.model_validate(content)

    @field_serializer("backend")
    def _withhold(self, backend: object) -> str | None:
        """An address may itself be a secret, so a checkpoint records only that there is a back end."""
        return WITHHELD if backend else None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.table and not self.key:
            raise ValueError("a domain with a `table` needs a `key`: the column that names a row")
        names = [*self.search, *self.inform, *self.book, *self.returns]
        _check_names(names if self.key is None or self.key in names else [*names, self.key], (COUNT, REFERENCE))
        for name, slot in self.book.items():
            if slot.unless and slot.unless not in self.book:
                raise ValueError(f"`unless` of {name!r} must name another slot under `book`")
        booked = [*filter(None, [self.key]), *self.book]
        for key, text in self.responses.items():
            check_response(key, text, self.slots, booked)
        if (self.capacity or self.backend) and not self.book:
            raise ValueError("`capacity` and `backend` need `book`: what a booking needs besides the row")
        if self.capacity:
            self._check_capacity(self.capacity)
        return self

    def _check_capacity(self, capacity: Capacity) -> None:
        if isinstance(capacity.places, str) and not self.key:
            raise ValueError(f"`capacity` names the column {capacity.places!r}, but there is no table. Give a number")
        integers = [name for name, slot in self.book.items() if slot.type == SlotType.INTEGER]
        choices = ", ".join([*integers, "bookings"])
        if capacity.counts not in (None, "bookings", *integers):
            raise ValueError(f"`counts` of `capacity` must be one of: {choices}")
        if capacity.counts is None and len(self._countable) > 1:
            raise ValueError(f"say what `capacity` counts: {{places: {capacity.places}, counts: one of {choices}}}")
        for name in capacity.per or ():
            if name not in self.book | self.columns:
                raise ValueError(f"`per` of `capacity` takes only these slots: {', '.join(self.book | self.columns)}")

    @cached_property
    def _countable(self) -> list[str]:
        texts = {
            name: f"{words(name)} {slot.description.lower()}"
            for name, slot in self.book.items()
            if slot.type == SlotType.INTEGER
        }
        people = [name for name, text in texts.items() if _PEOPLE.search(text)]
        return people or [name for name, text in texts.items() if not _NOT_A_COUNT.search(text)]

    @cached_property
    def counted(self) -> str | None:
        """The slot that says how many places a booking takes."""
        if self.capacity and self.capacity.counts:
            return self.capacity.counts if self.capacity.counts in self.book else None
        if len(self._countable) != 1:
            return None
        [name] = self._countable
        return name if self.capacity or _PEOPLE.search(f"{words(name)} {self.book[name].description}") else None

    @cached_property
    def occasion(self) -> tuple[str, ...]:
        """The slots that `capacity` is counted per. By default: the row's day, and the booking's day and time."""
        if self.capacity and self.capacity.per is not None:
            return self.capacity.per
        slots = self.columns | self.book
        days = [name for name, slot in slots.items() if _is_day(name, slot) and not may_be_past(name, slot)]
        return (*days, *(name for name, slot in self.book.items() if slot.type == SlotType.TIME))

    @cached_property
    def capacity_column(self) -> str | None:
        places = self.capacity and self.capacity.places
        return _column_named(places, self.columns) if isinstance(places, str) else None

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


def may_be_past(name: str, slot: Slot) -> bool:
    return slot.past or bool(re.search(r"\b(?:birth\w*|born|dob)\b", f"{words(name)} {slot.description.lower()}"))


def _is_day(name: str, slot: Slot) -> bool:
    return slot.type == SlotType.DATE or slot.lists_weekdays or fold(name) in ("day", "weekday", "date")


def _column_named(header: str, slots: Mapping[str, Any]) -> str | None:
    """The slot, checked or still as written, that has this name or reads this column."""
    for name, slot in slots.items():
        column = slot.get("column") if isinstance(slot, dict) else getattr(slot, "column", None)
        if fold(header) in (fold(name), fold(str(column or ""))):
            return name
    return None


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
