"""Cuts and joins the text of a user's file, with each part still at its own place."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.base import limits
from gpulint.errors import LimitError
from gpulint.text.alignment import aligned
from gpulint.text.assumptions import assumed
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, show

LOGICAL_LINE = r"(?:[^\\\n]++|\\(?s:.)?)++"  # a backslash continues it


def whole_text(source: Source) -> Text:
    return Text(source.text, Span(source, 0, len(source.text)))


def decoded_at(value: str, written: Span) -> Text:
    """The value of a string in YAML, JSON or Python. Its escapes may spell characters that a Source never holds."""
    return aligned(Source("", value).text, written)


def joined(parts: list[Text], span: Span) -> Text:
    """One text after another. An empty result is placed at `span`."""
    return Text.of([(part.text, part.place) for part in parts if part.text], span)


def substituted(text: Text, pattern: re.Pattern[str], replace: Callable[[re.Match[str], Text], Text]) -> Text:
    """`replace` is given each match, and the stretch of the text that it covers."""
    parts = []
    position = 0
    for match in pattern.finditer(text.text):
        parts += [text.slice(position, match.start()), replace(match, text.slice(*match.span()))]
        position = match.end()
    return joined([*parts, text.slice(position)], text.place)


def stripped(text: Text) -> Text:
    start = len(text.text) - len(text.text.lstrip())
    return text.slice(start, max(start, len(text.text.rstrip())))


def used_at(value: Text, use: Span) -> Text:
    return Text(value.text, value.place._replace(via=use))


def as_default(value: Text, name: str) -> Text:
    """Marked, so that a finding which rests on it says so."""
    return Text(value.text, assumed(value.place, f"the default {name}={show(value.text)}"))


def within_limit(value: Text) -> Text:
    if len(value.text) > limits.VALUE_LENGTH:
        raise LimitError(f"a value is longer than the limit of {limits.VALUE_LENGTH} characters")
    return value
