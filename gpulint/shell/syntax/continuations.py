"""Finds commands that were meant to go on in the next line. Bash accepts them, and runs that line as a command."""

from __future__ import annotations

import re
from itertools import pairwise

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.syntax import endings, nodes
from gpulint.shell.syntax.grammar import parse
from gpulint.shell.syntax.nodes import Block, Simple, Word, walk
from gpulint.text.source import line_end, line_start

_BLANK_AFTER_BACKSLASH = regex(r"(?m)(?<=\s)\\[ \t]++(?:#.*+)?(?=\n([ \t]*+[^#\s]))")
_OPTION = regex(r"--?[A-Za-z]")


class StrayOption(NamedTuple):
    """An option that stands where a command's name should."""

    word: Word
    previous: Simple | None  # the command that it was meant for


def broken_continuations(text: str) -> list[tuple[int, int]]:
    """From each backslash with a blank after it to the end of its line, where the next line was meant to follow on."""
    if "\\ " not in text and "\\\t" not in text:
        return []
    candidates = {match.start(): match for match in _BLANK_AFTER_BACKSLASH.finditer(text)}
    if not candidates:
        return []
    found = []
    for command in _simple_commands(text):
        for word in command.words:
            match = candidates.get(word.start)
            if match and _follows_on(text, match, command):
                found.append(match.span())
    return sorted(found)


def stray_options(text: str) -> list[StrayOption]:
    """The first of each run of lines that start with an option."""
    if not parse(text).has_option_as_command:
        return []
    functions = {node.name for node in walk(parse(text).body) if isinstance(node, nodes.Function)}
    found = []
    for previous, command in pairwise([None, *_simple_commands(text)]):
        option = _leading_option(text, command)
        if option and option.plain not in functions and not _leading_option(text, previous):
            found.append(StrayOption(option, previous))
    return found


def _simple_commands(text: str) -> list[Simple]:
    """Those that bash can reach, in the order in which they end: one with `$( )` in it follows what is inside."""
    commands = parse(text).body.commands
    reached = Block(endings.up_to_exit(commands) or commands)
    return sorted((node for node in walk(reached) if isinstance(node, Simple)), key=lambda command: command.end)


def _leading_option(text: str, command: Simple | None) -> Word | None:
    if command is None or not command.words:
        return None
    word = command.words[0]
    if not isinstance(word, Word) or not _OPTION.match(text, word.start):
        return None
    if text[line_start(text, word.start) : word.start].strip():
        return None
    return word


def _follows_on(text: str, match: re.Match[str], command: Simple) -> bool:
    starts_with_option = match[1].lstrip().startswith("-")
    return starts_with_option or _indent(text, match.start(1)) > _indent(text, command.start)


def _indent(text: str, offset: int) -> int:
    line = text[line_start(text, offset) : line_end(text, offset)].expandtabs()
    return len(line) - len(line.lstrip())
