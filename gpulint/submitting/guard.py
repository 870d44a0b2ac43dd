"""Runs the check in a process of its own, so that no crash or hang in it can keep a job from being submitted."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import sys
import time

from gpulint.base.tuples import NamedTuple
from gpulint.submitting.verdicts import FAILED, NEEDS_STDIN, Verdict

SECONDS = 3
_CHUNK_BYTES = 2**16


class _Child(NamedTuple):
    pid: int
    pipe: int


def verdict_on(words: list[str], *, may_read_stdin: bool) -> Verdict:
    """Standard input is read only if the script comes from there, and is left for sbatch to read again."""
    verdict = _in_child(words, has_stdin=False)
    if verdict.kind != NEEDS_STDIN:
        return verdict
    if not may_read_stdin:
        return Verdict(FAILED, "its script comes on standard input")
    try:
        copy = _scratch_file()
    except OSError as error:
        return Verdict(FAILED, f"there is no room for a copy of its script: {error.strerror}")
    _replace_stdin(copy)
    return _in_child(words, has_stdin=True)


def _in_child(words: list[str], *, has_stdin: bool) -> Verdict:
    try:
        child = _start(words, has_stdin)
    except OSError as error:
        return Verdict(FAILED, f"gpulint could not start its check: {error.strerror}")
    try:
        answer = _answer_of(child)
    finally:
        _end(child)
    if answer is None:
        return Verdict(FAILED, f"gpulint took over {SECONDS} s")
    return Verdict.decode(answer)


def _start(words: list[str], has_stdin: bool) -> _Child:
    reader, writer = os.pipe()
    pid = os.fork()
    if pid:
        os.close(writer)
        return _Child(pid, reader)
    try:
        with open(writer, "wb") as pipe:
            pipe.write(_check(words, has_stdin).encode())
    finally:
        os._exit(0)  # whatever happened, the child must never go on to submit


def _check(words: list[str], has_stdin: bool) -> Verdict:
    try:
        from gpulint.submitting.check import check_submission

        return check_submission(words, has_stdin=has_stdin)
    except Exception as error:
        return Verdict(FAILED, f"gpulint failed: {error!r}")


def _answer_of(child: _Child) -> bytes | None:
    """All that the child writes, or None if the time runs out."""
    deadline = time.monotonic() + SECONDS
    watch = select.poll()
    watch.register(child.pipe)
    answer = b""
    while watch.poll(max(deadline - time.monotonic(), 0) * 1000):
        chunk = os.read(child.pipe, _CHUNK_BYTES)
        if not chunk:
            return answer
        answer += chunk
    return None


def _end(child: _Child) -> None:
    """It is not waited for: on a file system that hangs, even a killed process may never end."""
    os.close(child.pipe)
    with contextlib.suppress(ProcessLookupError):
        os.kill(child.pid, signal.SIGKILL)


def _scratch_file() -> int:
    if sys.platform == "linux":
        return os.memfd_create("script")  # needs no room in /tmp
    import tempfile

    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def _replace_stdin(copy: int) -> None:
    with open(copy, "wb") as file:
        while chunk := os.read(0, _CHUNK_BYTES):
            file.write(chunk)
        file.seek(0)
        os.dup2(copy, 0)
