"""Where a command stands in its script: in which pipelines, subshells and functions."""

from __future__ import annotations

import functools

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.shell.commands import Command
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.grammar import parse
from gpulint.text.source import Origin

CONDAS = ("conda", "mamba", "micromamba")
_INSTALLS = ("create", "install", "update", "build", "run")


class _Tree(NamedTuple):
    simples: list[nodes.Simple]
    paths: dict[int, tuple[object, ...]]  # by where each starts: the nodes round it from the outside in, and itself


@functools.lru_cache(maxsize=32)
def _tree(text: str) -> _Tree:
    tree = _Tree([], {})
    pending: list[tuple[object, ...]] = [(parse(text).body,)]
    while pending:
        path = pending.pop()
        node = path[-1]
        if isinstance(node, nodes.Simple):
            tree.simples.append(node)
            tree.paths[node.start] = path
        if isinstance(node, (tuple, list)):
            pending += [(*path, child) for child in reversed(node) if _may_hold_commands(child, text)]
    return tree


def _may_hold_commands(node: object, text: str) -> bool:
    if type(node) is nodes.Word or type(node) is nodes.Assignment:
        written = text[node.start : node.end]
        return "(" in written or "`" in written
    return isinstance(node, (tuple, list)) and type(node) is not nodes.Literal


def simples_of(origin: Origin) -> list[nodes.Simple]:
    """Every simple command that is written in a script, builtins too."""
    return _tree(origin.text).simples


def literals_of(simple: nodes.Simple) -> list[str | None]:
    """Its words. One with an expansion in it is None."""
    return [word.literal for word in simple.words if isinstance(word, nodes.Word)]


def as_written(command: Command) -> Command:
    """The command, or the outermost of the wrappers that stand before it on its line."""
    while command.context.parent and command.span.origin is command.words[0]:
        command = command.context.parent
    return command


def path_to(command: Command) -> tuple[object, ...]:
    """The nodes round it, from the outside in, and last its own."""
    span = as_written(command).span
    return _tree(span.origin.text).paths.get(span.start, ())


def in_background(node: object) -> bool:
    return isinstance(node, nodes.Subshell) and node.in_background


def is_in(path: tuple[object, ...], node: object) -> bool:
    """Nodes are tuples, so `in` would take two that read alike for one."""
    return any(outer is node for outer in path)


def is_brief(command: Command) -> bool:
    """It returns at once, and does none of the job's work."""
    if command.name in CONDAS and any(word.text in _INSTALLS for word in command.words):
        return False
    return command.name in table("running")["brief-commands"]
