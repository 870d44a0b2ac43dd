"""Checks many files on several cores."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import Any, TypeVar

from gpulint.checking.discovery import Target
from gpulint.errors import GpulintError

T = TypeVar("T")

_job: tuple[Callable[[Target], Any], list[Target]]  # reaches the workers by fork, with whatever has been loaded


def map_in_workers(work: Callable[[Target], T], targets: list[Target], workers: int, batch: int) -> Iterator[T]:
    """A worker takes the next `batch` of targets whenever it is free."""
    global _job
    _job = (work, targets)
    starts = range(0, len(targets), batch)
    done = 0
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker)
    try:
        for answers in pool.map(_work_on, [slice(start, start + batch) for start in starts]):
            done += len(answers)
            yield from answers
    except BrokenExecutor:
        path = targets[done].path
        raise GpulintError(f"{path}: the process that checked this file, or one soon after it, was killed") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(4000, 20, 50)  # each file's garbage goes while it is still in the processor's cache


def _end_with_parent() -> None:
    """A parent that is killed cannot tell its workers to stop."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)


def _work_on(batch: slice) -> list[Any]:
    work, targets = _job
    return list(map(work, targets[batch]))
