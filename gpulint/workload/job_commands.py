"""Sorts a job's commands: programs, those that reach other nodes, those given doubtful values, and later ones."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gpulint.data.tables import table
from gpulint.shell.commands import Command, Host
from gpulint.shell.evaluation.evaluator import evaluate
from gpulint.slurm.batch_environment import SPOOL, batch_environment
from gpulint.slurm.job import Job
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Symbol, Text, ancestry, is_known
from gpulint.workspace.named_files import Files, is_setup_file

ONLY_SHOW = frozenset(
    ("echo", "printf", "cat", "tee", "logger", "mail", "basename", "dirname", "realpath", "readlink", "expr", "seq")
)
_ALLOCATORS = ("srun", "salloc", "sbatch")


def is_program(command: Command) -> bool:
    if command.is_followed or command.context.is_speculative:
        return False
    if command.name in ("source", ".") and len(command.words) > 1:
        return not is_setup_file(command.words[1].text)
    return command.name not in table("frameworks")["cpu-only-commands"]


def reaches_other_nodes(command: Command) -> bool:
    if command.name == "srun":
        return command.context.in_background
    return command.name in table("frameworks")["remote-commands"]


def doubtful_values(job: Job) -> list[tuple[Symbol, Text]]:
    """Unknowns that may not be what the author expects, each with the argument or exported value that it went into."""
    found = []
    for text in _partly_unknown_values(job):
        found += [(unknown, text) for unknown in ancestry(text.text) if _is_doubtful(unknown)]
    return found


def _partly_unknown_values(job: Job) -> list[Text]:
    """Of those that reach a program, each once."""
    if not job.commands:
        return []
    words = []
    for command in job.commands:
        if command.name not in ONLY_SHOW:
            words += command.words
    last = job.commands[-1]
    words += filter(None, map(last.variable, last.variables.ever_exported()))  # these know their places
    words += [Text(value, job.span) for value in job.body.exports]
    texts: dict[str, Text] = {}
    for word in words:
        if not is_known(word.text):
            texts.setdefault(word.text, word)
    return list(texts.values())


def _is_doubtful(unknown: Symbol) -> bool:
    """It is read from an unset variable, from one like Slurm's of which nothing is known, or from `$0`."""
    if unknown.is_absent:
        return unknown.span is not None
    return unknown.role == SPOOL or (unknown.role == "environment" and unknown.label.startswith("$SLURM"))


def interpreter_of_python_job(job: Job, files: Files) -> Command | None:
    """For a job script that is written in Python: a command that runs it."""
    script = job.body.origin
    if not script or "python" not in script.text.partition("\n")[0]:
        return None
    shebang = re.match(r"#![^\n]*?\b(python[0-9.]*)(?=\s)", script.text)
    if not shebang:
        return None
    interpreter = Text(shebang[1], Span(script, *shebang.span(1)))
    command = evaluate(interpreter, Host(files, lambda _: None, batch_environment(job))).commands[0]
    command.stdin = Text(script.text, Span(script, 0, len(script.text)))
    return command


def after_allocation(job: Job, commands: Sequence[Command], files: Files) -> list[Command]:
    """The programs that certainly run after a `srun` or `salloc`, where the script itself runs."""
    allocation = job.submission
    if allocation is None or allocation.name == "sbatch" or not _is_in_plain_script(allocation, files):
        return []
    found = []
    for number in range(allocation.number + 1, len(commands)):  # the script's own commands come first
        command = commands[number]
        if command.variables is not allocation.variables:
            break
        starters = [command, *command.parents()]
        if command.name in _ALLOCATORS and allocation not in starters:
            break  # what follows belongs to that one
        if any(starter.name in _ALLOCATORS or reaches_other_nodes(starter) for starter in starters):
            continue
        if is_program(command) and _follows(command, allocation):
            found.append(command)
    return found


def _follows(later: Command, earlier: Command) -> bool:
    """Whenever the later one runs, the earlier one has run and succeeded."""
    return all(arm in later.context.arms for arm in earlier.context.arms) and earlier.may_precede(later)


def _is_in_plain_script(command: Command, files: Files) -> bool:
    """In a manual, the lines after an interactive srun are meant to be typed into its shell."""
    origin = command.span.origin
    return isinstance(origin, Source) and origin is files.script and command.context.parent is None
