"""The text of a string literal, in which each character knows where it was written."""

from __future__ import annotations

import re

from gpulint.text.source import FIRST_SYMBOL, Span
from gpulint.text.symbolic import Text

_NOT_TEXT = re.compile(f"[\0\ud800-\udfff{FIRST_SYMBOL}-\U0010ffff]")
_LONGEST_GAP = 300  # of quotes, indentation and comments between two words


def located(text: str, span: Span) -> Text:
    """Text that was read from a literal of Python or YAML, whose quotes, escapes and folded lines are gone."""
    text = _NOT_TEXT.sub("\ufffd", text)
    written = span.text
    quote = re.match(r"[A-Za-z]{0,2}[\"']", written)
    content_start = 0
    if quote and written != text:
        content_start = quote.end()
    start = written.find(text, content_start)
    if start >= 0:
        return Text(text, _part(span, start, start + len(text)))
    return _word_by_word(text, span)


def _word_by_word(text: str, span: Span) -> Text:
    written = span.text
    pieces: list[tuple[str, Span]] = []
    done, written_done = 0, 0
    for word in re.finditer(r"[^\s\\'\"{}]+", text):
        start = written.find(word[0], written_done, written_done + len(word[0]) + _LONGEST_GAP)
        if start < 0:
            continue
        pieces.append((text[done : word.start()], _part(span, written_done, start)))
        done, written_done = word.end(), start + len(word[0])
        pieces.append((word[0], _part(span, start, written_done)))
    pieces.append((text[done:], _part(span, written_done, len(written))))
    return Text.of(pieces, span)


def _part(span: Span, start: int, end: int) -> Span:
    return Span(span.origin, span.start + start, span.start + end, span.via)
