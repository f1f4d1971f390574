"""Answers messages so that none is lost or applied twice, whichever process gets it and whenever that one dies.

A turn is stored before it is answered. A message that may book is also stored, as pending, before it is acted on.
Whoever finds a pending message abandoned runs it again, and as that names the same booking, it books once.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

from pptod.assistant import Assistant, Plan, Result, Session, Understood
from pptod.database import DatabaseUnavailable
from pptod.dialogue import State, Update, difference
from pptod.errors import InputError
from pptod.serving.batching import Batcher
from pptod.serving.lines import Lines
from pptod.serving.metrics import Metrics
from pptod.serving.records import Turn
from pptod.serving.refusals import Invalid, Missing, Unauthorised, Unavailable
from pptod.serving.settings import Settings
from pptod.serving.store import Conversation, ConversationStore, Sent, new_session

_POLL_SECONDS = 0.05

_log = logging.getLogger(__name__)


class Conversations:
    def __init__(self, assistant: Assistant, store: ConversationStore, settings: Settings, metrics: Metrics) -> None:
        self.assistant = assistant
        self.store = store
        self.batcher = Batcher(settings, metrics)
        self.held: dict[str, Conversation] = {}  # those whose pending message this process is working on
        self._metrics = metrics
        self._lines = Lines(settings.queue)
        # A thread for each place in the queue, started when needed, so that no turn waits for another's back end.
        self._planners = ThreadPoolExecutor(settings.queue, "plan")
        self._books_unasked = any(each.book and not each.confirm for each in assistant.database.schema.domains.values())
        metrics.queue.set_function(self._lines.__len__)

    async def start(self) -> str:
        conversation = Conversation(secrets.token_urlsafe(24), is_public=True)
        await self.store.save(conversation)
        return conversation.id

    async def find(self, id: str, is_staff: bool) -> Conversation:
        conversation, _ = await self._load(id, is_staff)
        if conversation.revision is None:
            raise Missing
        return conversation

    async def answer(self, id: str, text: str, key: str | None, is_staff: bool) -> Turn:
        sent = Sent(text, key or secrets.token_hex(16))
        async with self._lines.head_of(id):
            while True:
                conversation, turn = await self._load(id, is_staff, sent.key)
                if turn and turn.text != text:
                    raise Invalid("This Idempotency-Key came with another text before. Give each message its own.")
                if turn:
                    return turn.model_copy(update={"correction": None})
                if conversation.pending:
                    await self._settle(conversation, conversation.pending)
                elif turn := await self._take_turn(conversation, sent):
                    return turn

    async def correct(self, id: str, number: int, state: State | None) -> Turn:
        """Labels a turn, or with None takes its label back. The conversation follows a change to its latest turn."""
        label = None if state is None else (await self._corrected(Session(), state)).state
        async with self._lines.head_of(id):
            while True:
                conversation = await self._settled(await self.find(id, is_staff=True))
                turns = await self.store.turns(id, number)
                if not turns:
                    raise Missing(f"The conversation has no turn {number}.")
                [turn] = turns
                corrected = turn.model_copy(update={"correction": label})
                if number == conversation.turns and (changes := difference(_state_of(turn), _state_of(corrected))):
                    session = self._fitting(conversation.session)
                    session = await self._corrected(session, Update("", changes).apply(session.state))
                    conversation = replace(conversation, session=session)
                if not conversation.pending and await self.store.save(conversation, corrected):
                    return corrected

    async def delete(self, id: str, is_staff: bool) -> None:
        async with self._lines.head_of(id):
            await self.find(id, is_staff)
            await self.store.delete(id)

    async def recover(self, id: str) -> None:
        """Finishes the message that a process left pending."""
        async with self._lines.head_of(id):
            conversation, _ = await self._load(id, is_staff=True)
            await self._settled(conversation)

    async def _load(self, id: str, is_staff: bool, key: str | None = None) -> tuple[Conversation, Turn | None]:
        """A customer is not told whether a conversation that they may not reach exists."""
        conversation, turn = await self.store.load(id, key)
        if not is_staff and not (conversation and conversation.is_public):
            raise Unauthorised
        return conversation or Conversation(id), turn

    async def _settled(self, conversation: Conversation) -> Conversation:
        while conversation.pending:
            await self._settle(conversation, conversation.pending)
            conversation, _ = await self._load(conversation.id, is_staff=True)
        return conversation

    async def _settle(self, conversation: Conversation, pending: Sent) -> None:
        if conversation.held_until and conversation.held_until > time.time():
            await asyncio.sleep(_POLL_SECONDS)
        elif await self._take_turn(conversation, pending):
            _log.warning("Finished a turn that had been interrupted")

    async def _take_turn(self, conversation: Conversation, sent: Sent) -> Turn | None:
        """None if another process changed the conversation first."""
        conversation = replace(conversation, session=self._fitting(conversation.session))
        if not (conversation.pending or conversation.session.question or self._books_unasked):
            return await self._run(conversation, sent)
        held = await self.store.save(replace(conversation, pending=sent))
        if held is None:
            return None
        self.held[held.id] = held
        try:
            return await self._run(held, sent)
        except Unavailable:
            raise
        except Exception:
            await self.store.save(replace(held, pending=None))  # it would fail again, and block the conversation
            raise
        finally:
            del self.held[held.id]

    async def _run(self, conversation: Conversation, sent: Sent) -> Turn | None:
        try:
            understood = await self.batcher.submit(self.assistant.understand, (conversation.session, sent.text))
            plan = await asyncio.wrap_future(self._planners.submit(self._plan, understood))
            result = await self.batcher.submit(self.speak, plan)
        except InputError as error:  # the message and the session are checked, so it is a table or the store
            raise Unavailable from error
        told = {name: value for name, value in result.as_turn().items() if name != "session"}
        turn = Turn(
            **told,
            number=conversation.turns + 1,
            time=datetime.now(UTC),
            text=sent.text,
            previous_state=conversation.session.state,
            changes=result.changes,
            rows=list(result.rows),
            timings=result.timings,
        )
        handoff = conversation.handoff or turn.handoff
        after = replace(conversation, session=result.session, turns=turn.number, handoff=handoff, pending=None)
        if not await self.store.save(after, turn, sent.key):
            return None
        self._metrics.count(turn)
        return turn

    def _plan(self, understood: Understood) -> Plan:
        self.assistant.database.refresh()
        return self.assistant.plan(understood)

    def speak(self, plans: Sequence[Plan]) -> list[Result]:
        """On copies: wording a reply writes it into the session, and a batch that fails is run again turn by turn."""
        return self.assistant.speak([replace(plan, session=plan.session.model_copy(deep=True)) for plan in plans])

    def _fitting(self, session: Session) -> Session:
        try:
            session.check(self.assistant.database.schema)
        except InputError:
            _log.warning("A conversation begun under another schema goes on from an empty state")
            return new_session()
        return session

    async def _corrected(self, session: Session, state: State) -> Session:
        try:
            return await asyncio.to_thread(self.assistant.correct, session, state)
        except DatabaseUnavailable as error:
            raise Unavailable from error
        except InputError as error:
            raise Invalid(str(error)) from error


def _state_of(turn: Turn) -> State:
    return turn.state if turn.correction is None else turn.correction
