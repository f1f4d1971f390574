"""Conversations in SQL. A save succeeds only on the revision that it read, so processes need no lock between them."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Concatenate

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from pptod.assistant import Session
from pptod.booking import Store, StoreError
from pptod.serving.records import LONGEST_NAME, Summary, Turn
from pptod.serving.refusals import Unavailable

VERSION = 1
HOLD_SECONDS = 3.0
"""A pending message whose process has not renewed its hold for so long is taken over by any other."""
_PATIENCE_SECONDS = 5.0
_THREADS = 4
_EXPIRED_AT_ONCE = 500

_metadata = sa.MetaData()
_conversations = sa.Table(
    "pptod_conversations",
    _metadata,
    sa.Column("id", sa.String(LONGEST_NAME), primary_key=True),
    sa.Column("revision", sa.String(32), nullable=False),
    sa.Column("is_public", sa.Boolean, nullable=False),
    sa.Column("session", sa.Text, nullable=False),
    sa.Column("turns", sa.Integer, nullable=False),
    sa.Column("handoff", sa.Boolean, nullable=False),
    sa.Column("updated", sa.Double, nullable=False, index=True),
    sa.Column("pending_key", sa.String(LONGEST_NAME)),
    sa.Column("pending_text", sa.Text),
    sa.Column("held_until", sa.Double, index=True),
)
_turns = sa.Table(
    "pptod_turns",
    _metadata,
    sa.Column("conversation", sa.String(LONGEST_NAME), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("key", sa.String(LONGEST_NAME), nullable=False),
    sa.Column("turn", sa.Text, nullable=False),
    sa.UniqueConstraint("conversation", "key"),
)


@dataclass(frozen=True)
class Sent:
    text: str
    key: str  # the client's idempotency key, or else a random one


def new_session() -> Session:
    """The salt is drawn now, so that a turn which is run again names the same booking."""
    return Session(salt=secrets.token_hex(16))


@dataclass(frozen=True)
class Conversation:
    id: str
    is_public: bool = False  # the server drew its id, so knowing that id is enough to reach it
    session: Session = field(default_factory=new_session)
    turns: int = 0
    handoff: bool = False  # in any turn
    pending: Sent | None = None  # a message that may have booked, and whose turn is not stored yet
    held_until: float | None = None
    revision: str | None = None  # None until it is stored


def _in_thread[**Arguments, Answer](
    method: Callable[Concatenate[ConversationStore, Arguments], Answer],
) -> Callable[Concatenate[ConversationStore, Arguments], Awaitable[Answer]]:
    """Keeps a query off the event loop, and gives up on a database that fails or stalls."""

    @wraps(method)
    async def call(store: ConversationStore, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await asyncio.wrap_future(store.threads.submit(partial(method, store, *args, **kwargs)))
        except (StoreError, TimeoutError) as error:
            raise Unavailable from error

    return call


class ConversationStore:
    def __init__(self, store: Store) -> None:
        store.ensure("conversations", _metadata, VERSION)
        self._reading = store.transaction
        # SQLite has one writer anyway, and its threads do better to queue than to poll.
        self._writing = partial(store.transaction, "conversations" if store.file else None)
        self.threads = ThreadPoolExecutor(_THREADS, "store")

    @_in_thread
    def ping(self) -> None:
        self._read(sa.select(_conversations.c.id).limit(1))

    @_in_thread
    def load(self, id: str, key: str | None = None) -> tuple[Conversation | None, Turn | None]:
        """A conversation, and its turn that answered `key`."""
        answered = sa.and_(_turns.c.conversation == _conversations.c.id, _turns.c.key == key)
        rows = self._read(
            sa.select(_conversations, _turns.c.turn).outerjoin(_turns, answered).where(_conversations.c.id == id)
        )
        if not rows:
            return None, None
        [row] = rows
        conversation = Conversation(
            id=id,
            is_public=row.is_public,
            session=Session.model_validate_json(row.session),
            turns=row.turns,
            handoff=row.handoff,
            pending=Sent(row.pending_text, row.pending_key) if row.pending_key else None,
            held_until=row.held_until,
            revision=row.revision,
        )
        return conversation, Turn.model_validate_json(row.turn) if row.turn else None

    @_in_thread
    def save(self, conversation: Conversation, turn: Turn | None = None, key: str | None = None) -> Conversation | None:
        """None if another process changed it first. `turn` is new if it comes with a `key`, and else is rewritten."""
        pending, now = conversation.pending, time.time()
        saved = replace(
            conversation, revision=secrets.token_hex(16), held_until=now + HOLD_SECONDS if pending else None
        )
        values = {
            "revision": saved.revision,
            "is_public": saved.is_public,
            "session": saved.session.model_dump_json(),
            "turns": saved.turns,
            "handoff": saved.handoff,
            "updated": now,
            "pending_key": pending and pending.key,
            "pending_text": pending and pending.text,
            "held_until": saved.held_until,
        }
        as_read = _conversations.c.id == saved.id, _conversations.c.revision == conversation.revision
        with suppress(IntegrityError), self._writing() as connection:
            if conversation.revision is None:
                connection.execute(_conversations.insert(), {"id": saved.id, **values})
            elif not connection.execute(_conversations.update().where(*as_read), values).rowcount:
                return None
            if turn and key:
                row = {"conversation": saved.id, "number": turn.number, "key": key, "turn": turn.model_dump_json()}
                connection.execute(_turns.insert(), row)
            elif turn:
                place = _turns.c.conversation == saved.id, _turns.c.number == turn.number
                connection.execute(_turns.update().where(*place), {"turn": turn.model_dump_json()})
            return saved
        return None  # another process began it first

    @_in_thread
    def turns(self, id: str, number: int | None = None) -> list[Turn]:
        """All of a conversation's turns, or only the one of that number."""
        query = sa.select(_turns.c.turn).where(_turns.c.conversation == id).order_by(_turns.c.number)
        rows = self._read(query if number is None else query.where(_turns.c.number == number))
        return [Turn.model_validate_json(row.turn) for row in rows]

    @_in_thread
    def latest(self, limit: int, offset: int) -> list[Summary]:
        columns = _conversations.c
        query = sa.select(columns.id, columns.turns, columns.handoff, columns.updated).where(columns.turns > 0)
        rows = self._read(query.order_by(columns.updated.desc()).limit(limit).offset(offset))
        return [Summary.model_validate(row, from_attributes=True) for row in rows]

    @_in_thread
    def ids_after(self, id: str, limit: int) -> list[str]:
        query = sa.select(_conversations.c.id).where(_conversations.c.id > id).order_by(_conversations.c.id)
        return [row.id for row in self._read(query.limit(limit))]

    @_in_thread
    def delete(self, id: str) -> None:
        self._delete(_conversations.c.id == id)

    @_in_thread
    def expire(self, idle_seconds: float) -> int:
        """Deletes some of the idle conversations, and says how many."""
        idle = _conversations.c.updated < time.time() - idle_seconds, _conversations.c.held_until.is_(None)
        ids = [row.id for row in self._read(sa.select(_conversations.c.id).where(*idle).limit(_EXPIRED_AT_ONCE))]
        return self._delete(_conversations.c.id.in_(ids), *idle) if ids else 0

    @_in_thread
    def renew(self, held: Collection[Conversation]) -> None:
        ours = (
            _conversations.c.id.in_([each.id for each in held]),
            _conversations.c.revision.in_([each.revision for each in held]),
        )
        with self._writing() as connection:
            connection.execute(_conversations.update().where(*ours), {"held_until": time.time() + HOLD_SECONDS})

    @_in_thread
    def abandoned(self, limit: int) -> list[str]:
        query = sa.select(_conversations.c.id).where(_conversations.c.held_until < time.time())
        return [row.id for row in self._read(query.limit(limit))]

    def _read(self, query: sa.Executable) -> list[sa.Row]:
        with self._reading() as connection:
            return list(connection.execute(query))

    def _delete(self, *conditions: sa.ColumnElement[bool]) -> int:
        # The conversation goes first: that waits for a turn being saved, which is then deleted too.
        with self._writing() as connection:
            ids = connection.scalars(_conversations.delete().where(*conditions).returning(_conversations.c.id)).all()
            connection.execute(_turns.delete().where(_turns.c.conversation.in_(ids)))
        return len(ids)
