"""Complaints and progress."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator

from gpulint.report import visible

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.1
_CLEAR_LINE = "\r\x1b[K"


def complain(message: str) -> None:
    print(f"gpulint: {visible(message)}", file=sys.stderr)


@contextlib.contextmanager
def status_line(describe: Callable[[], str]) -> Iterator[None]:
    """A line on a terminal's standard error, once the work has taken long enough to wonder about.

    A timer draws it, so it moves during one slow file too. A thread would not be safe beside the workers' forks.
    """
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return
    import signal
    import time

    start = time.monotonic()
    is_shown = False

    def draw(*_: object) -> None:
        nonlocal is_shown
        is_shown = True
        _write(_CLEAR_LINE + _fitted(f"{time.monotonic() - start:.0f} s: {visible(describe())}"))

    before = signal.signal(signal.SIGALRM, draw)
    signal.setitimer(signal.ITIMER_REAL, _QUIET_SECONDS, _SECONDS_BETWEEN_UPDATES)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
        if is_shown:
            _write(_CLEAR_LINE)


def _fitted(line: str) -> str:
    """A line that wraps could not be cleared."""
    columns = 0
    with contextlib.suppress(OSError):
        columns = os.get_terminal_size(sys.stderr.fileno()).columns
    return line.encode("ascii", "replace").decode()[: (columns or 80) - 1]


def _write(text: str) -> None:
    """It interrupts other work, so it must neither raise nor enter a buffer that is in use."""
    with contextlib.suppress(OSError):
        os.write(sys.stderr.fileno(), text.encode())
