"""What a program in programs.yaml does with a GPU, given its command line."""

from __future__ import annotations

import re
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import derived, table
from gpulint.shell.commands import Command, printer_of
from gpulint.text.symbolic import Text, as_symbol
from gpulint.workload.arguments import Arguments
from gpulint.workload.python_calls import PythonCall

NEEDS, USES, MAY, UNUSED = "needs", "uses", "may", "unused"
_PRECEDENCE = (UNUSED, MAY, NEEDS, USES)  # of options that disagree
_ONLY_PRINTS = ("-h", "--help", "--helpfull", "--version", "-version")


class Usage(NamedTuple):
    """One command line of a known program."""

    name: str
    spec: dict[str, Any]  # its entry in the table
    arguments: Arguments
    gpu: str  # NEEDS, USES, MAY or UNUSED
    cause: Text  # the option that decides that, or else the program

    @property
    def needs_gpu(self) -> bool:
        return self.gpu == NEEDS

    @property
    def takes_gpu(self) -> bool:
        """It uses a GPU if there is one."""
        return self.gpu in (NEEDS, USES)

    @property
    def is_cpu_only(self) -> bool:
        return self.gpu == UNUSED

    @property
    def gpu_switch(self) -> str | None:
        """The option that would move it on to a GPU."""
        if not self.is_cpu_only or self.spec["gpu"] != UNUSED:
            return None
        return next(iter([*self.spec.get("needs-with", ()), *self.spec.get("uses-with", ())]), None)

    @property
    def stays_on_node(self) -> bool:
        return bool(self.spec.get("one-node"))

    @property
    def framework(self) -> str | None:
        """The framework that it may run on a GPU."""
        if self.is_cpu_only:
            return None
        return self.spec.get("framework")

    def highest_device(self) -> tuple[int, Text] | None:
        """The highest GPU index that the command line names, and the option that names it."""
        if self.is_cpu_only:
            return None
        for entry in self.spec.get("devices", ()):
            name = entry.partition(" ")[0]
            option = self.arguments.find([entry])
            value = self.arguments.value(name)
            if option is None or value is None:
                continue
            number = "[0-9]{1,4}"
            if self.spec.get("joins-digits") and "," not in value.text:
                number = "[0-9]"
            if indices := re.findall(number, value.text):
                return max(map(int, indices)), option
        return None


def usage_of(command: Command, python: PythonCall | None) -> Usage | None:
    program, words = command.words[0], command.words[1:]
    name = _program_name(command)
    if python and python.kind in ("script", "module") and not python.entry:
        program, words = python.target, python.arguments
        name = program.text.rpartition("/")[2]
    for entry, subcommands in _entries_by_program().get(name, ()):
        if [word.text for word in words[: len(subcommands)]] != subcommands:
            continue
        spec = table("programs")[entry]
        arguments = Arguments(words[len(subcommands) :], spec.get("values", ()), spec.get("operands", 0))
        if "only-with" in spec and not arguments.options.keys() & spec["only-with"]:
            continue
        gpu, cause = _gpu_use(spec, arguments)
        return Usage(entry, spec, arguments, gpu, cause or program)
    return None


@derived
def _entries_by_program() -> dict[str, list[tuple[str, list[str]]]]:
    """For each program, its entries with the words that must follow it. A project's own come first."""
    found: dict[str, list[tuple[str, list[str]]]] = {}
    for entry, spec in reversed(table("programs").items()):
        for spelling in spec.get("commands", [entry]):
            program, *subcommands = spelling.split() or [""]
            found.setdefault(program, []).append((entry, subcommands))
    return found


def _program_name(command: Command) -> str:
    """RELION's own templates start a program as `` `which relion_refine` ``."""
    finder = printer_of(as_symbol(command.words[0].text))
    if finder and finder.name == "which":
        return finder.words[-1].text
    return command.name


def _gpu_use(spec: dict[str, Any], arguments: Arguments) -> tuple[str, Text | None]:
    if spec["gpu"] != UNUSED and arguments.options.keys() & _ONLY_PRINTS:
        return MAY, None
    for use in _PRECEDENCE:
        listed = spec.get(f"{use}-with", ())
        if option := arguments.find(listed):
            return use, option
        is_harmless = use == spec["gpu"] or (use == NEEDS and spec["gpu"] == USES)
        if not is_harmless and arguments.may_have(listed):
            return MAY, None
    return spec["gpu"], None
