"""The API. A function's name is its route's name in the log and the metrics, and its docstring is in the docs."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from pptod.assistant import MOST_CHARACTERS, check_message
from pptod.database import Database, DatabaseUnavailable
from pptod.dialogue import words
from pptod.errors import InputError
from pptod.serving import access, export, records
from pptod.serving.conversations import Conversations
from pptod.serving.refusals import Busy, Invalid, Missing, Refusal, TooLarge, Unauthorised, Unavailable

_JSON_LINES = "application/x-ndjson"
_LARGEST = 2**31 - 1  # of a database's integers
_bearer = HTTPBearer(auto_error=False, description="The server's PPTOD_TOKEN, if it has one. Customers do without.")


async def _conversations(request: Request) -> Conversations:
    return request.app.state.conversations


async def _has_token(request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> bool:
    return access.is_staff(request.app.state.token, given.credentials if given else None)


HasToken = Annotated[bool, Depends(_has_token)]


async def _is_staff(request: Request, has_token: HasToken) -> bool:
    if not has_token and not request.app.state.settings.customers:
        raise Unauthorised("This server is for staff only. Send its token as `Authorization: Bearer TOKEN`.")
    return has_token


async def _only_staff(has_token: HasToken) -> None:
    if not has_token:
        raise Unauthorised("This is for staff only. Send the server's token as `Authorization: Bearer TOKEN`.")


def _refusing(*refusals: type[Refusal]) -> dict[int | str, dict[str, Any]]:
    return {each.status: {"model": records.Problem, "description": each.usual} for each in refusals}


Service = Annotated[Conversations, Depends(_conversations)]
IsStaff = Annotated[bool, Depends(_is_staff)]
Id = Annotated[str, Path(max_length=records.LONGEST_NAME, pattern=r"^[^\x00-\x1f/]+$", examples=["first-try"])]
Number = Annotated[int, Path(ge=1, le=_LARGEST)]
Key = Annotated[str | None, Header(max_length=records.LONGEST_NAME, description="Send the same one with a retry.")]

_USUAL = _refusing(Unauthorised, Missing, TooLarge, Invalid, Busy, Unavailable)
chat = APIRouter(tags=["Conversations"], dependencies=[Depends(_is_staff)], responses=_USUAL)
staff = APIRouter(tags=["Staff"], dependencies=[Depends(_only_staff)], responses=_USUAL)
status = APIRouter(tags=["Status"], responses=_refusing(Unauthorised))


class _JsonLines(StreamingResponse):
    media_type = _JSON_LINES


@chat.post("/conversations/{id}/messages")
async def send_message(
    id: Id, message: records.Message, service: Service, is_staff: IsStaff, idempotency_key: Key = None
) -> records.Turn | records.CustomerTurn:
    """Answers a message. For staff, an id that is not in use starts a conversation."""
    _check(message.text, "The message")
    turn = await service.answer(id, message.text, idempotency_key, is_staff)
    return turn if is_staff else turn.for_customer()


@chat.post("/conversations", status_code=201)
async def start_conversation(service: Service) -> records.Started:
    """Starts a conversation that a customer can reach without the token."""
    return records.Started(id=await service.start())


@chat.get("/conversations/{id}")
async def read_conversation(id: Id, service: Service, is_staff: IsStaff) -> records.Transcript:
    await service.find(id, is_staff)
    turns = await service.store.turns(id)
    return records.Transcript(turns=turns if is_staff else [turn.for_customer() for turn in turns])


@chat.delete("/conversations/{id}", status_code=204)
async def delete_conversation(id: Id, service: Service, is_staff: IsStaff) -> None:
    """Deletes every turn. The conversation's bookings stand."""
    await service.delete(id, is_staff)


@staff.get("/conversations")
async def list_conversations(
    service: Service,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    offset: Annotated[int, Query(ge=0, le=_LARGEST)] = 0,
) -> records.Listing:
    """The latest come first."""
    return records.Listing(conversations=await service.store.latest(limit, offset))


@staff.put("/conversations/{id}/turns/{number}/state")
async def correct_state(id: Id, number: Number, correction: records.Correction, service: Service) -> records.Turn:
    """Labels a turn with its right state. If it is the latest turn, the conversation goes on from that state."""
    for values in correction.state.values():
        for value in values.values():
            _check(value, "A value")
    return await service.correct(id, number, correction.state)


@staff.delete("/conversations/{id}/turns/{number}/state")
async def withdraw_correction(id: Id, number: Number, service: Service) -> records.Turn:
    return await service.correct(id, number, None)


@staff.get("/conversations/{id}/export", response_class=_JsonLines)
async def export_conversation(id: Id, service: Service) -> Response:
    """One line for `pptod finetune`."""
    turns = await service.store.turns(id)
    if not turns:
        raise Missing
    return Response(export.as_line(turns), media_type=_JSON_LINES)


@staff.get("/export", response_class=_JsonLines)
async def export_conversations(service: Service, only_corrected: bool = False) -> Response:
    """A line a conversation, for `pptod finetune`."""
    await service.store.ping()  # once the answer has begun, it cannot be a 503
    return _JsonLines(export.all_lines(service.store, only_corrected))


@staff.get("/metrics", response_class=Response)
async def metrics(request: Request) -> Response:
    """In Prometheus's text format, for this process."""
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@status.get("/viewer")
async def viewer(service: Service, has_token: HasToken) -> records.Viewer:
    """Who the caller is to the server, and what a page needs to know for them."""
    domains = service.assistant.database.schema.domains
    slots = {
        name: {slot: records.SlotForm(**about.model_dump()) for slot, about in domain.tracked.items()}
        for name, domain in domains.items()
    }
    return records.Viewer(
        staff=has_token,
        topics=[domain.description or words(name) for name, domain in domains.items()],
        most_characters=MOST_CHARACTERS,
        slots=slots if has_token else {},
    )


@status.get("/health", responses={503: {"model": records.Health, "description": Unavailable.usual}})
async def health(service: Service, has_token: HasToken, response: Response) -> records.Health:
    """`degraded` means that a table's file is broken, and that its last good content is served."""
    problems = {}
    broken, is_down = await asyncio.to_thread(_table_trouble, service.assistant.database)
    if broken:
        problems["tables"] = broken if has_token else "A table cannot be read. Ask with the token to see why."
    try:
        await service.store.ping()
    except Unavailable as error:
        problems["store"], is_down = str(error), True
    if is_down:
        response.status_code = Unavailable.status
    return records.Health(status="down" if is_down else "degraded" if problems else "ok", problems=problems)


def _table_trouble(database: Database) -> tuple[str | None, bool]:
    """What is wrong with the tables, and whether it stops turns."""
    try:
        for domain in database.schema.domains:
            database.rows(domain)
    except DatabaseUnavailable as error:
        return str(error), True
    return database.refresh(), False


def _check(text: str, place: str) -> None:
    try:
        check_message(text, place)
    except InputError as error:
        raise (TooLarge if len(text) > MOST_CHARACTERS else Invalid)(str(error)) from error
