"""The queue: a line for each conversation, first come first served, and a bound on all of them together."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pptod.serving.refusals import Busy


class Lines:
    def __init__(self, places: int) -> None:
        self._places = places
        self._lengths: Counter[str] = Counter()
        self._locks: dict[str, asyncio.Lock] = {}

    def __len__(self) -> int:
        return self._lengths.total()

    @asynccontextmanager
    async def head_of(self, id: str) -> AsyncIterator[None]:
        """Waits for a conversation's earlier requests. No conversation gets more than half of the places."""
        if len(self) >= self._places or 2 * self._lengths[id] >= self._places:
            raise Busy
        self._lengths[id] += 1
        try:
            async with self._locks.setdefault(id, asyncio.Lock()):
                yield
        finally:
            self._lengths[id] -= 1
            if not self._lengths[id]:
                del self._lengths[id], self._locks[id]
