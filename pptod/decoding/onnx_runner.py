"""Runs one ONNX graph on the processors at hand."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

import onnxruntime

from pptod.cores import ONE_THREAD, core_count


class Runner:
    """Few jobs share the threads within each product. Many jobs get a thread each, which wastes less."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._threads = thread_count()
        self._shared = open_session(path, self._threads)
        self._pool = ThreadPoolExecutor(self._threads)

    def map[Job, Result](
        self, run: Callable[[onnxruntime.InferenceSession, Job], Result], jobs: Sequence[Job]
    ) -> list[Result]:
        if self._threads > 1 and ONE_THREAD.get():
            return [run(self._single, job) for job in jobs]
        if 1 < self._threads <= len(jobs):
            return list(self._pool.map(partial(run, self._single), jobs))
        return [run(self._shared, job) for job in jobs]

    @cached_property
    def _single(self) -> onnxruntime.InferenceSession:
        return open_session(self._path, 1)


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # shapes change with every call
    # Threads that spin on after a run would take cores from the other graph's threads.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def thread_count() -> int:
    """`OMP_NUM_THREADS`, or the processors this process may use. ONNX Runtime itself heeds neither."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    return core_count()
