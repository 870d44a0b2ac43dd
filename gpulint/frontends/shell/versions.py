"""Puts what a script does with its defaults and presets in the place of what is unknown without them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain

from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command, Trace
from gpulint.shell.evaluation.ways import Ways
from gpulint.text.symbolic import Text, is_known, show


class Version(NamedTuple):
    """What one line of a script runs in one way to run the script."""

    commands: list[Command]
    trace: Trace


def line_of(command: Command) -> Hashable:
    """The same in every run: where the outermost command is written, and which calls lead there."""
    outermost = [command, *command.parents()][-1]
    return tuple(outermost.span.places())


def better_versions(trace: Trace, ways: Ways, lines: set[Hashable]) -> dict[Hashable, list[Version]]:
    """For each of the lines of which the ways show more than the trace does."""
    plain = _by_line(trace)
    default = _by_line(ways.default)
    menus = []
    for presets in ways.menus:
        menus.append([_by_line(preset.trace) for preset in presets])
    better = {}
    for line in lines:
        usual = default.get(line, plain[line])
        versions = _distinct(list(_telling_presets(line, menus, usual)))
        if not versions or _is_settled(usual):
            versions = _distinct([usual, *versions])
        if list(map(_signature, versions)) != [_signature(plain[line])]:
            better[line] = versions
    return better


def _telling_presets(line: Hashable, menus: list[list[dict[Hashable, Version]]], usual: Version) -> Iterator[Version]:
    """Those of the menus that make a difference to the line."""
    for runs in menus:
        versions = [run[line] for run in runs if line in run]
        if any(_signature(version) != _signature(usual) for version in versions):
            yield from versions


def _by_line(trace: Trace) -> dict[Hashable, Version]:
    versions: dict[Hashable, Version] = defaultdict(lambda: Version([], trace))
    for command in trace.commands:
        versions[line_of(command)].commands.append(command)
    return dict(versions)


def _distinct(versions: list[Version]) -> list[Version]:
    by_signature: dict[str, Version] = {}
    for version in versions:
        by_signature.setdefault(_signature(version), version)
    distinct = list(by_signature.values())
    return [version for version in distinct if not any(_is_vaguer(version, other) for other in distinct)]


def _is_vaguer(version: Version, other: Version) -> bool:
    """It has the other's words, but for some that it leaves unknown."""
    own_words, other_words = _words(version), _words(other)
    if len(own_words) != len(other_words):
        return False
    differences = [(own, word) for own, word in zip(own_words, other_words, strict=True) if show(own) != show(word)]
    return bool(differences) and all(not is_known(own) and is_known(word) for own, word in differences)


def _words(version: Version) -> list[str]:
    return [word.text for word in chain.from_iterable(command.words for command in version.commands)]


def _signature(version: Version) -> str:
    return signature_of(version.commands)


def signature_of(commands: list[Command]) -> str:
    """The same for commands that are given the same."""
    parts = []
    for command in commands:
        parts += [text.text for text in _inputs(command)]
        parts += [str(loop.rounds) for loop in command.context.loops]
    return show("\0".join(parts))


def _is_settled(version: Version) -> bool:
    return all(is_known(word.text) for word in version.commands[0].words)


def _inputs(command: Command) -> list[Text]:
    """Its words, and what else a submission may take from the script."""
    inputs = [command.stdin, *map(command.variable, command.exported_names())]
    if command.name == "sbatch":
        inputs += map(command.written_to, command.words[1:])
    return [*command.words, *filter(None, inputs)]


def take_defaults(trace: Trace, default: Trace, except_lines: set[Hashable]) -> None:
    """Give a job's commands their default values. Which commands may run stays as it is, whatever the defaults."""
    with_defaults = _by_role(default)
    for role, commands in _by_role(trace).items():
        others = with_defaults.get(role, [])
        if role.line in except_lines or len(others) != len(commands):
            continue
        for command, other in zip(commands, others, strict=True):
            if not other.assumptions:  # a finding could not say that it rests on a word that is gone
                _take_values(command, other)


class _Role(NamedTuple):
    line: Hashable
    depth: int
    name: str


def _by_role(trace: Trace) -> dict[_Role, list[Command]]:
    commands = defaultdict(list)
    for command in trace.commands:
        if not command.context.is_ruled_out:
            commands[_Role(line_of(command), len(list(command.parents())), command.name)].append(command)
    return commands


def _take_values(command: Command, other: Command) -> None:
    words = list(other.words)
    for number, (own, word) in enumerate(zip(command.words, other.words, strict=False)):
        if own.text == word.text:  # it rests on no default
            words[number] = own
    command.words = words
    command.stdin = other.stdin
    command.folder = other.folder
    command.variables = other.variables
    command.time = other.time
