"""The shell code that a call of `subprocess` or `os.system` amounts to."""

from __future__ import annotations

from gpulint.python.values.machine import Machine
from gpulint.python.values.model import (
    Alternatives,
    Invocation,
    as_string,
    as_text,
    is_constant,
    is_scalar,
    unknown_text,
)
from gpulint.python.values.strings import in_single_quotes, part
from gpulint.text.placed import Value
from gpulint.text.symbolic import Text

_THROUGH_A_SHELL = ("os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput")
_MOST_ALTERNATIVES = 8
STARTERS = (
    *_THROUGH_A_SHELL,
    "subprocess.run",
    "subprocess.call",
    "subprocess.check_call",
    "subprocess.check_output",
    "subprocess.Popen",
)


def uses_shell(call: Invocation) -> bool | None:
    """None if that cannot be told."""
    if call.dotted in _THROUGH_A_SHELL:
        return True
    shell = call.argument(None, "shell")
    if shell and is_constant(shell):
        return bool(shell.data)
    if shell or call.has_more_keywords:
        return None
    return False


def code_of(command: Value, call: Invocation, machine: Machine) -> Text | None:
    if uses_shell(call):
        content = machine.content(command, "list")
        if content and content.items:  # the shell runs only the first item
            command = content.items[0]
        if not isinstance(command.data, str):
            return None
        return as_text(command)
    is_bare_program = isinstance(command.data, str) and is_constant(command) and " " not in command.data
    if is_bare_program:
        return as_text(command)
    return line_of(command, machine)


def alternatives_of(command: Value) -> list[Value]:
    """What it is on each of the branches that set it."""
    found: list[Value] = []
    pending = [command]
    while pending and len(found) + len(pending) < _MOST_ALTERNATIVES:
        value = pending.pop()
        merged = value.data
        if value.unknown:
            merged = value.unknown.producer
        if isinstance(merged, Alternatives):
            pending += reversed(merged.values)
        else:
            found.append(value)
    return found + pending


def line_of(arguments: Value, machine: Machine) -> Text | None:
    """A list as a line of shell. An unknown stretch of the list is left unquoted, as any number of words."""
    content = machine.content(arguments, "list")
    if content is None or not content.items:
        return None
    pieces = []
    for item in content.outline:
        if item:
            word = in_single_quotes(as_string(item))
        else:
            word = unknown_text(arguments.span)
        pieces += [(word.data, as_text(word).place), (" ", part(word, len(word.data)).span)]
    return Text.of(pieces, arguments.span)


def environment_of(call: Invocation, machine: Machine) -> dict[str, Text]:
    given = call.argument(None, "env")
    if given is None:
        return {}
    content = machine.content(given, "dict")
    if content is None:
        return {}
    return {str(name): as_text(entry.value) for name, entry in content.entries.items() if is_scalar(entry.value)}
