"""Slurm commands and job scripts that a program makes, but is not seen to start: the wrong form, or handed on."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.frontends.interface import job_not_read
from gpulint.frontends.translation import ignored_setting, refused_setting
from gpulint.python.values.machine import Machine
from gpulint.python.values.model import Invocation, Symbolic, text_of
from gpulint.python.values.processes import line_of, uses_shell
from gpulint.text.placed import Value
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, ancestry

_SUBMITS = regex(r"(?:\S*/)?sbatch(?: |$)")
_HELPER = regex(r"(?i)run|exec|submit|call|launch|shell|system|command|cmd")


def problem_with_form(command: Value, call: Invocation, machine: Machine) -> Problem | None:
    """A string needs a shell, and a list must have none."""
    line, has_shell = line_of(command, machine), uses_shell(call)
    if line and has_shell and line.text.startswith("'sbatch' '"):
        consequence = "with shell=True only the list's first item is run, so sbatch gets none of these arguments"
        return ignored_setting(_name_in(line), "shell", consequence, "remove shell=True")
    if isinstance(command.data, str) and command.data.startswith("sbatch "):
        if has_shell:
            return None
        if has_shell is None:
            return job_not_read(call.name_span, "this job", "it is not known whether a shell runs it")
        consequence = "Python stops, because it takes this whole string for the name of a program"
        return refused_setting(command.span, "shell", consequence, "pass a list of words, or add shell=True")
    if (command.unknown or isinstance(command.data, Symbolic)) and _is_made_from_sbatch(command):
        return job_not_read(call.name_span, "this job", "its command is not known until the program runs")
    return None


class HandedOver:
    """What leaves the file, for a helper that may submit it."""

    def __init__(self) -> None:
        self.commands: list[Span] = []
        self.scripts: list[Value] = []

    def note_call(self, call: Invocation, machine: Machine) -> None:
        is_helper = _HELPER.search(call.name) is not None
        if not is_helper and call.name not in ("print", "append"):
            return
        for value in call.all_values():
            if call.name != "append":
                self.note_script(value)
            if is_helper and isinstance(value.data, str) and _SUBMITS.match(value.data):
                self.commands.append(value.span)
            elif call.name != "print" and (line := line_of(value, machine)) and line.text.startswith("'sbatch' "):
                self.commands.append(_name_in(line))

    def note_script(self, value: Value) -> None:
        """A whole script is judged as it is."""
        if isinstance(value.data, str) and value.data.startswith("#!") and "#SBATCH" in value.data:
            self.scripts.append(value)


def _name_in(line: Text) -> Span:
    """Of a list that starts with sbatch, once it is quoted."""
    return line.slice(1, len("'sbatch")).place


def _is_made_from_sbatch(command: Value) -> bool:
    return any(_SUBMITS.match(text) for part in ancestry(text_of(command)) for text in part.sources)
