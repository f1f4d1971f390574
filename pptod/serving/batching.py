"""Gathers the model's work for different conversations into batches."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from pptod.cores import ONE_THREAD, core_count
from pptod.database import DatabaseUnavailable
from pptod.serving.metrics import Metrics
from pptod.serving.settings import Settings


@dataclass(frozen=True, eq=False)
class _Job:
    step: Callable[[Sequence[Any]], Sequence[Any]]
    item: Any
    answer: asyncio.Future[Any]


class Batcher:
    """A free worker takes the oldest job, and with it those that wait for the same step."""

    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._settings = settings
        self._metrics = metrics
        self._waiting: list[_Job] = []
        self._arrival = asyncio.Event()
        self._last_size = 0
        self._running = 0

    async def submit[Item, Answer](self, step: Callable[[Sequence[Item]], Sequence[Answer]], item: Item) -> Answer:
        job = _Job(step, item, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._arrival.set()
        return await job.answer

    async def work(self) -> None:
        """One worker, until it is cancelled."""
        with ThreadPoolExecutor(1, "model") as thread:
            while True:
                await self._arrival.wait()
                # Only a crowd is waited for: one client's batches hold one turn each.
                if 0 < len(self._waiting) < self._last_size:
                    await asyncio.sleep(self._settings.batch_wait_ms / 1000)
                if jobs := self._take():
                    self._last_size = len(jobs)
                    self._metrics.batches.labels(jobs[0].step.__name__).observe(len(jobs))
                    self._running += 1
                    await self._run(jobs, thread)
                    self._running -= 1

    def _take(self) -> list[_Job]:
        jobs = [job for job in self._waiting if job.step == self._waiting[0].step][: self._settings.batch_size]
        self._waiting = [job for job in self._waiting if job not in jobs]
        if not self._waiting:
            self._arrival.clear()
        return jobs

    async def _run(self, jobs: Sequence[_Job], thread: ThreadPoolExecutor) -> None:
        # Threads that share a product wait for each other, so a busy server gets more done with a batch a core.
        is_split = self._settings.model_workers >= core_count() and (self._running > 1 or bool(self._waiting))

        def run() -> Sequence[Any]:
            ONE_THREAD.set(is_split)
            return jobs[0].step([job.item for job in jobs])

        try:
            answers = await asyncio.wrap_future(thread.submit(run))
        except Exception as error:
            # Each is tried alone, so that one conversation's fault is not its neighbours'.
            for job in jobs:
                if len(jobs) > 1 and not isinstance(error, DatabaseUnavailable):
                    await self._run([job], thread)
                elif not job.answer.cancelled():
                    job.answer.set_exception(error)
        else:
            for job, answer in zip(jobs, answers, strict=True):
                if not job.answer.cancelled():
                    job.answer.set_result(answer)
