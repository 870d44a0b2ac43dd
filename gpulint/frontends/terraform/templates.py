"""The literal text of strings and heredocs: escapes, indentation and `~`."""

from __future__ import annotations

import re
import sys

from gpulint.base.tuples import NamedTuple
from gpulint.frontends.terraform.nodes import Literal
from gpulint.text.source import FIRST_SYMBOL, Span

_DOUBLED = r"\$\$\{|%%\{"
_BACKSLASHED = r"\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\."
_STRIPS_LEFT = ("${~", "%{~")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


class Style(NamedTuple):
    is_quoted: bool
    indent: int = 0  # taken off each line


QUOTED = Style(is_quoted=True)


def heredoc_body(heredoc: Span) -> tuple[Span, Style]:
    text = heredoc.text
    body = heredoc._replace(start=heredoc.start + text.find("\n") + 1, end=heredoc.start + text.rfind("\n") + 1)
    if not text.startswith("<<-"):
        return body, Style(is_quoted=False)
    lines = [line for line in body.text.split("\n") if line.strip()]
    if any(line.lstrip().startswith(_STRIPS_LEFT) for line in lines):
        return body, Style(is_quoted=False)  # that line has lost its indent, and so sets the least
    indents = [len(line) - len(line.lstrip()) for line in lines]
    return body, Style(is_quoted=False, indent=min(indents, default=0))


def literals(span: Span, style: Style) -> list[Literal]:
    """A stretch between directives, cut so that each plain part is a copy of its place."""
    span = _without_stripped_space(span)
    special = _DOUBLED
    if style.is_quoted:
        special += "|" + _BACKSLASHED
    elif style.indent:
        special += rf"|(?<=\n)(?<!~}}\n)[ \t]{{1,{style.indent}}}"
    parts = []
    start = span.start
    for match in re.compile(special).finditer(span.origin.text, span.start, span.end):
        plain = span._replace(start=start, end=match.start())
        parts.append(Literal(span=plain, value=plain.text))
        parts.append(Literal(span=span._replace(start=match.start(), end=match.end()), value=_meaning(match[0])))
        start = match.end()
    rest = span._replace(start=start)
    parts.append(Literal(span=rest, value=rest.text))
    return [part for part in parts if part.value]


def _without_stripped_space(span: Span) -> Span:
    text = span.origin.text
    if text.endswith("~}", 0, span.start):
        # It reaches to the end of its own line only.
        space = re.compile(r"[ \t]*\n?").match(text, span.start, span.end)
        assert space
        span = span._replace(start=space.end())
    if text.startswith(_STRIPS_LEFT, span.end):
        span = span._replace(end=span.start + len(span.text.rstrip(" \t")))
    return span


def _meaning(special: str) -> str:
    if special.isspace():
        return ""
    if len(special) > len("$${"):
        code = int(special[2:], 16)
        is_usable = code <= sys.maxunicode and chr(code) < FIRST_SYMBOL
        return chr(code) if is_usable else "\ufffd"
    if special.startswith("\\"):
        return _CONTROLS.get(special[1], special[1])
    return special[1:]
