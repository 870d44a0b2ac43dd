"""`read` and `mapfile`, which fill variables from standard input."""

from __future__ import annotations

import re

from gpulint.base.tuples import NamedTuple
from gpulint.shell.evaluation.state import Shell, Status
from gpulint.shell.variables import STDIN, Array
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, as_symbol, is_known, symbol, unknown_text


class _Line(NamedTuple):
    flags: str
    names: list[str]


def read(shell: Shell, words: list[Text], span: Span) -> Status:
    flags, names = _read_line(words, with_value="dnNptui")
    names = names or ["REPLY"]
    stdin = shell.variables.text(STDIN)
    if stdin is None:
        _read_unknown(shell, "", _Line(flags, names), span)
        return None
    is_certain = is_known(stdin.text.partition("\n")[0]) and not any(flag in flags for flag in "nNu")
    if is_certain and "d" not in flags:
        return _read_known(shell, stdin, _Line(flags, names))
    if is_certain and len(names) == 1 and "a" not in flags:  # `read -d '' X <<END`
        start = len(stdin.text) - len(stdin.text.lstrip())
        shell.variables.set(names[0], stdin.slice(start, len(stdin.text.rstrip())))
    else:
        _read_unknown(shell, stdin.text, _Line(flags, names), span)
    return None


def _read_unknown(shell: Shell, lines: str, given: _Line, span: Span) -> None:
    for number, name in enumerate(given.names):
        if len(given.names) == 1:
            unknown = symbol(f"${name}", item_of=lines)
        else:
            unknown = symbol(f"${name}", column=(lines, number, len(given.names)))
        if "a" in given.flags:
            shell.variables.set(name, Array.of([Text(unknown, span, splits=True)]))
        else:
            shell.variables.set(name, Text(unknown, span))


def _read_known(shell: Shell, stdin: Text, given: _Line) -> Status:
    """It succeeds if there was a whole line to read."""
    line, newline, _ = stdin.text.partition("\n")
    columns = _columns(shell, line)
    shell.variables.set(STDIN, stdin.slice(len(line) + 1))
    if "a" in given.flags:
        shell.variables.set(given.names[0], Array.of(stdin.slice(*column.span()) for column in columns))
        return bool(newline)
    for number, name in enumerate(given.names):
        if number >= len(columns):
            value = stdin.slice(0, 0)
        elif number == len(given.names) - 1:  # the last name takes the rest of the line
            value = stdin.slice(columns[number].start(), columns[-1].end())
        else:
            value = stdin.slice(*columns[number].span())
        shell.variables.set(name, value)
    return bool(newline)


def _columns(shell: Shell, line: str) -> list[re.Match[str]]:
    custom = shell.variables.text("IFS")
    separators = custom.text if custom else " \t"
    gaps = re.escape(separators) or "\n"
    return list(re.finditer(f"[^{gaps}]+", line))


def mapfile(shell: Shell, words: list[Text], span: Span) -> Status:
    names = _read_line(words, with_value="dnOsuCc").names or ["MAPFILE"]
    stdin = shell.variables.text(STDIN)
    if stdin and as_symbol(stdin.text.strip()):
        lines = Text(stdin.text.strip(), span, splits=True)
    else:
        lines = unknown_text(span, splits=True)
    shell.variables.set(names[0], Array.of([lines]))
    return True


def _read_line(words: list[Text], with_value: str) -> _Line:
    flags = ""
    names = []
    texts = (word.text for word in words)
    for text in texts:
        if text.startswith("-"):
            flags += text
            if text[-1] in with_value:
                next(texts, None)
        elif text.isidentifier():
            names.append(text)
    return _Line(flags, names)
