"""The commands that `xargs` builds from its input."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command
from gpulint.shell.evaluation import loops
from gpulint.shell.evaluation.state import Shell
from gpulint.shell.syntax.nodes import Block
from gpulint.text.symbolic import Text, as_symbol, unknown_text

_OPTION_WITH_VALUE = regex(r"-([IiLnPdEsa])(.*)")


class _Line(NamedTuple):
    words: list[Text]  # the command to build on
    marker: str | None  # what each item replaces in it
    runs_one_each: bool


def run(shell: Shell, command: Command, start: Callable[[list[Text]], None]) -> None:
    """`start` runs one command that xargs has built."""
    words, marker, runs_one_each = _read_line(command.words[1:])
    if not words:
        return
    stdin = command.stdin or unknown_text(command.span)
    items = [Text(item.text, item.span, as_symbol(item.text) is not None) for item in stdin.words()]
    if marker:
        lines = stdin.words(r".+")
        if len(lines) != len(items):
            items = lines
        loops.for_each(shell, items, lambda item: start(_filled(words, marker, item)), Block([]), marker)
    elif runs_one_each:
        loops.for_each(shell, items, lambda item: start([*words, item]), Block([]), "...")
    else:
        start([*words, *items])


def _read_line(words: list[Text]) -> _Line:
    marker = None
    runs_one_each = False
    while words and words[0].text.startswith("-"):
        option = words.pop(0).text
        if option == "--replace":
            marker = "{}"
        match = _OPTION_WITH_VALUE.fullmatch(option)
        if match is None:
            continue
        letter, value = match.groups()
        if not value and letter == "i":
            value = "{}"
        elif not value and words:
            value = words.pop(0).text
        if letter in ("I", "i"):
            marker = value
        if letter in ("n", "L") and value == "1":
            runs_one_each = True
    return _Line(words, marker, runs_one_each)


def _filled(words: list[Text], marker: str, item: Text) -> list[Text]:
    return [_filled_word(word, marker, item) for word in words]


def _filled_word(word: Text, marker: str, item: Text) -> Text:
    if marker not in word.text:
        return word
    parts = []
    start = 0
    for match in re.finditer(re.escape(marker), word.text):
        parts.append(word.slice(start, match.start()))
        parts.append(Text(item.text, word.slice(*match.span()).place))
        start = match.end()
    return Text.join("", [*parts, word.slice(start)], word.span)
