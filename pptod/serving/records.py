"""What the API takes and returns."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from pptod.dialogue import Act, BookingStatus, Row, State
from pptod.files import Strict
from pptod.schema import SlotType

LONGEST_NAME = 255
"""Of a conversation's id and of an idempotency key."""


class Message(Strict):
    text: str = Field(pattern=r"\S", description="What the user said.", examples=["I need a cheap hotel in the north"])


class Correction(Strict):
    state: State = Field(description="The whole state as it should have been.", examples=[{"hotel": {"area": "north"}}])


class BookingOutcome(BaseModel):
    model_config = ConfigDict(extra="allow")

    status: BookingStatus
    reference: str | None


class Lookup(BaseModel):
    domain: str | None
    matches: int | None
    entity: Row | None


class CustomerTurn(BaseModel):
    """A turn as the customer's own page sees it."""

    number: int = Field(description="The first turn is 1.")
    time: datetime
    text: str = Field(description="What the user said.")
    response: str
    booking: BookingOutcome | None = Field(description="Set on a turn that tried to book or to cancel.")
    handoff: bool = Field(description="The user needs a person.")


class Turn(CustomerTurn):
    """The pipeline's turn without its session, and what staff need to check it."""

    model_config = ConfigDict(extra="allow")

    intent: str | None
    intent_confidence: float | None = None
    acts: list[Act]
    state: State = Field(description="As the model tracked it.")
    previous_state: State = Field(description="The state that the message met.")
    db: Lookup
    changes: dict[str, dict[str, str | None]] = Field(description="What the message changed. Null is a removed value.")
    rows: list[Row] = Field(description="The first matches.")
    timings: dict[str, float] = Field(description="Milliseconds of each step.")
    correction: State | None = Field(None, description="The state as staff corrected it.")

    def for_customer(self) -> CustomerTurn:
        return CustomerTurn.model_validate(self.model_dump())


class Transcript(BaseModel):
    turns: list[Turn] | list[CustomerTurn]


class Started(BaseModel):
    id: str = Field(description="Whoever knows it can read and continue this conversation, and no other.")


class Summary(BaseModel):
    id: str
    turns: int
    handoff: bool = Field(description="Whether any turn handed off.")
    updated: datetime


class Listing(BaseModel):
    conversations: list[Summary]


class SlotForm(BaseModel):
    description: str
    type: SlotType
    values: list[str] = Field(description="The only values allowed, if any are listed.")


class Viewer(BaseModel):
    staff: bool
    topics: list[str] = Field(description="What the assistant helps with.")
    most_characters: int = Field(description="Of one message.")
    slots: dict[str, dict[str, SlotForm]] = Field(description="What a state may hold, by domain. Empty for customers.")


class Health(BaseModel):
    status: Literal["ok", "degraded", "down"]
    problems: dict[str, str] = Field(description="Of the `store` and the `tables`. Staff get the particulars.")


class Problem(BaseModel):
    detail: str
