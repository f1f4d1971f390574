"""What the server does in the background, for as long as it runs."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

from pptod.serving.conversations import Conversations
from pptod.serving.refusals import Refusal
from pptod.serving.settings import Settings
from pptod.serving.store import HOLD_SECONDS

_RECOVERED_AT_ONCE = 16

_log = logging.getLogger(__name__)


@asynccontextmanager
async def running(conversations: Conversations, settings: Settings) -> AsyncIterator[None]:
    chores = [partial(_renew, conversations), partial(_recover, conversations)]
    if settings.expire_hours:
        chores.append(partial(_expire, conversations, settings.expire_hours * 3600))
    workers = [conversations.batcher.work() for _ in range(settings.model_workers)]
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in (*workers, *map(_repeat, chores))]
        yield
        for task in tasks:
            task.cancel()


async def _repeat(chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            with suppress(Refusal):  # the queue is full or the database is down, which /health and /metrics show
                await chore()
        except Exception:
            _log.exception("A background task failed")
        await asyncio.sleep(HOLD_SECONDS / 4)


async def _renew(conversations: Conversations) -> None:
    if conversations.held:
        await conversations.store.renew(list(conversations.held.values()))


async def _recover(conversations: Conversations) -> None:
    await asyncio.gather(*map(conversations.recover, await conversations.store.abandoned(_RECOVERED_AT_ONCE)))


async def _expire(conversations: Conversations, idle_seconds: float) -> None:
    while count := await conversations.store.expire(idle_seconds):
        _log.info("Conversations expired: %d", count)
