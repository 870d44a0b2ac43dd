"""The entry point: runs a command, and turns whatever ends it into an exit status."""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib
import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argparse import Namespace

_MODULES = {"test": "rules"}  # every other command has a module of its own name


def main(words: list[str]) -> int:
    from gpulint.cli.terminal import complain
    from gpulint.data import cache
    from gpulint.errors import GpulintError

    arguments = _read(words)
    module = importlib.import_module(f"gpulint.cli.{_MODULES.get(arguments.command, arguments.command)}")
    try:
        with cache.switched(not getattr(arguments, "no_cache", False)):
            status: int = getattr(module, arguments.command)(arguments)
    except GpulintError as error:
        complain(str(error))
        return 2
    return status


def _read(words: list[str]) -> Namespace:
    from gpulint.cli.arguments import read_plain_check, with_command

    words = with_command(words)
    arguments = read_plain_check(words)
    if arguments is not None:
        return arguments
    from gpulint.cli.parser import parse

    return parse(words)


def run() -> None:
    if sys.argv[1:2] == ["sbatch"]:  # its arguments are sbatch's, and it must work even if the rest of gpulint does not
        from gpulint.submitting.command import submit

        sys.exit(submit(sys.argv[2:]))
    gc.set_threshold(100_000, 100, 100)  # a run makes many small objects and few cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        status = _status_after(error)
    _leave(status)


def _leave(status: int) -> None:
    """Taking every module and object apart would cost a tenth of a short run."""
    atexit._run_exitfuncs()
    with contextlib.suppress(OSError, AttributeError):  # standard error may be closed or full
        sys.stderr.flush()
    os._exit(status)


def _status_after(error: OSError) -> int:
    from gpulint.cli.terminal import complain

    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try to flush it again
    if isinstance(error, BrokenPipeError):  # `gpulint | head` needs no complaint
        return 141
    complain(f"{error.filename or 'cannot write the output'}: {error.strerror}")
    return 2
