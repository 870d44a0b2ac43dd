"""Reads Python into the jobs that it submits. Front ends for files with Python inside them use it too."""

from __future__ import annotations

from gpulint.base import limits
from gpulint.errors import LimitError
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.python import clusters, commands, executors, may_submit
from gpulint.frontends.python.functions import Functions
from gpulint.python.values import program
from gpulint.python.values.machine import Machine, Observer
from gpulint.python.values.model import Invocation
from gpulint.text.placed import Value
from gpulint.text.source import Origin, Source, Span, line_end

_MARKS = ("AutoExecutor", "SlurmExecutor", "SLURMCluster", "sbatch", "#SBATCH", "srun", "salloc")


def read(source: Source, context: Context) -> Reading:
    reading = Reading()
    read_python(reading, source, context)
    reading.comments += program.comments(source)
    return reading


def read_python(reading: Reading, code: Origin, context: Context) -> None:
    """Adds the jobs of one program to the reading, or says why it cannot."""
    if not may_submit(code.text):
        return
    if len(code.text) > limits.PYTHON_BYTES:
        _note_unread(reading, code, f"it is larger than the limit of {limits.PYTHON_BYTES // 1024} KB for Python")
        return
    own = Reading()
    observer = _JobObserver(own, code, context)
    try:
        if not program.follow(code, observer):
            _note_unread(reading, code, "it is not valid Python 3, or is nested too deeply")
    except LimitError as error:
        _note_unread(reading, code, f"it has {error}")
    observer.finish()
    for job in own.jobs:
        job.options.is_open |= observer.sets_sbatch_variable
    reading.extend(own)


def _note_unread(reading: Reading, code: Origin, cause: str) -> None:
    start = min((code.text.index(mark) for mark in _MARKS if mark in code.text), default=0)
    span = Span(code, start, line_end(code.text, start))
    reading.problems.append(job_not_read(span, "what this program submits", cause))


class _JobObserver(Observer):
    def __init__(self, reading: Reading, code: Origin, context: Context) -> None:
        self.sets_sbatch_variable = False
        self._has_directives = "#SBATCH" in code.text
        self._functions = Functions(context.files)
        self._commands = commands.Commands(reading, context, Span(code, 0, 0))
        self._followers = (
            executors.Executors(reading, context, self._functions),
            clusters.Clusters(reading, context, self._functions),
            self._commands,
        )
        self._names = {*executors.NAMES, *clusters.NAMES, *commands.NAMES}

    def begin(self) -> None:
        self._commands.files.begin()

    def set_variable(self, name: Value) -> None:
        self.sets_sbatch_variable |= str(name.data).startswith("SBATCH_")

    def is_of_interest(self, name: str) -> bool:
        return name in self._names

    def is_worth_entering(self, code: str) -> bool:
        return "sbatch" in code or "#SBATCH" in code or (self._has_directives and "write" in code)

    def give_back(self, result: Value) -> None:
        self._commands.handed_over.note_script(result)

    def call(self, call: Invocation, machine: Machine) -> Value | None:
        self._functions.note(call)
        if call.dotted in ("os.environ.setdefault", "os.putenv") and call.arguments:
            self.set_variable(call.arguments[0])
        for follower in self._followers:
            if result := follower.call(call, machine):
                return result
        return None

    def finish(self) -> None:
        for follower in self._followers:
            follower.finish()
