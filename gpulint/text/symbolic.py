"""Shell values that may be partly unknown, and that remember where each part was written.

An unknown part is one character from the unused planes of Unicode, standing for a Symbol. So a value stays a
plain string: it can be split, compared, or parsed again as shell, a header or JSON, and an unknown keeps its identity.
"""

from __future__ import annotations

import contextlib
import re
import sys
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, TypeAlias

from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Unknown
from gpulint.errors import LimitError
from gpulint.text.source import FIRST_SYMBOL, Span

Piece: TypeAlias = tuple[str, Span]  # a stretch of a value, and where it came from

_LONGEST_LABEL = 40
_MOST_ANCESTORS = 200


class Sum(NamedTuple):
    """An integer as a constant plus multiples of unknowns."""

    constant: float
    terms: dict[str, float]


class Symbol(Record):
    """An unknown string."""

    character: str
    label: str  # how to show it: `$HOME`
    role: str = ""  # a meaning given by whoever made it
    span: Span | None = None
    is_filled: bool = False  # certainly not empty
    is_absent: bool = False  # read from a variable that is certainly not set
    producer: object = None  # the command, call or resource that gave it
    sources: tuple[str, ...] = ()  # the values that it was computed from
    item_of: str | None = None  # the list that it is one word or line of
    column: tuple[str, int, int] | None = None  # `read` took it from these lines: this column, of so many
    choices: tuple[str, ...] = ()  # what it is on each branch
    default: Text | None = None  # what it is when the environment does not set it
    total: Sum | None = None
    progression: tuple[str, int] | None = None  # a list of numbers: its first, and its step


class _Table:
    def __init__(self) -> None:
        self.symbols: dict[str, Symbol] = {}
        self.by_identity: dict[Hashable, str] = {}


_table: ContextVar[_Table] = ContextVar("symbols")


@contextlib.contextmanager
def symbol_scope() -> Iterator[None]:
    """Symbols live as long as one file's check."""
    token = _table.set(_Table())
    try:
        yield
    finally:
        _table.reset(token)


def symbol(label: str, identity: Hashable = None, **traits: Any) -> str:
    """The character of a new unknown, or of the one made earlier with the same identity."""
    table = _table.get()
    if identity is not None and identity in table.by_identity:
        return table.by_identity[identity]
    code = ord(FIRST_SYMBOL) + len(table.symbols)
    if code > sys.maxunicode:
        raise LimitError(f"more than the limit of {len(table.symbols)} unknown values")
    character = chr(code)
    table.symbols[character] = Symbol(character=character, label=label, **traits)
    if identity is not None:
        table.by_identity[identity] = character
    return character


def label(use: Span) -> str:
    """How to show an unknown that stands for this stretch of a script."""
    if use.end - use.start > _LONGEST_LABEL:
        return "$(...)"
    text = use.text
    if not text.isascii() or "\n" in text:
        return "$(...)"
    return text


def unknown_text(span: Span, shown: str = "...", *, splits: bool = False) -> Text:
    """A new value of which nothing is known."""
    return Text(symbol(shown), span, splits)


def unknown_at(use: Span, *, splits: bool = False) -> Text:
    """The same, shown as the script writes it."""
    return unknown_text(use, label(use), splits=splits)


def is_known(text: str) -> bool:
    return text.isascii() or max(text) < FIRST_SYMBOL


def as_symbol(text: str) -> Symbol | None:
    """The symbol, if the text is one and nothing more."""
    if len(text) != 1:
        return None
    return _table.get().symbols.get(text)


def symbols_in(text: str) -> list[Symbol]:
    if text.isascii():
        return []
    symbols = _table.get().symbols
    return [symbols[character] for character in text if character >= FIRST_SYMBOL]


def filled(text: str) -> bool | None:
    """Whether a value is non-empty. None if that is unknown."""
    unknowns = symbols_in(text)
    if len(unknowns) < len(text) or any(unknown.is_filled for unknown in unknowns):
        return True
    if all(unknown.is_absent for unknown in unknowns):
        return False
    return None


def ancestry(text: str) -> Iterator[Symbol]:
    """The symbols in a text, and those that they were computed from."""
    pending = symbols_in(text)
    seen: set[str] = set()
    while pending and len(seen) < _MOST_ANCESTORS:
        found = pending.pop()
        if found.character not in seen:
            seen.add(found.character)
            yield found
            pending += symbols_in("".join(found.sources))


def show(text: str) -> str:
    """The text for a person: each unknown part as the script wrote it."""
    if text.isascii():
        return text
    symbols = _table.get().symbols
    return re.sub(f"[{FIRST_SYMBOL}-\U0010ffff]", lambda match: symbols[match[0]].label, text)


def settled(text: str) -> str | Unknown:
    if is_known(text):
        return text
    return Unknown(f"{symbols_in(text)[0].label} is not known until the script runs")


class Text:
    """A shell string. `splits` marks a word that may turn out to be any number of words."""

    __slots__ = ("offsets", "pieces", "span", "splits", "text")

    def __init__(self, text: str, span: Span, splits: bool = False) -> None:
        self.text = text
        self.span = span
        self.splits = splits
        self.offsets: Sequence[int] = ()
        self.pieces: Sequence[Span] = ()

    @classmethod
    def of(cls, pieces: list[Piece], span: Span, splits: bool = False) -> Text:
        if len(pieces) == 1:
            text, place = pieces[0]
            return cls(text, place, splits)
        whole = ""
        offsets = []
        places = []
        for text, place in pieces:
            if text:
                offsets.append(len(whole))
                places.append(place)
                whole += text
        joined = cls(whole, span, splits)
        joined.offsets = offsets
        joined.pieces = places
        return joined

    @classmethod
    def join(cls, separator: str, texts: Iterable[Text], span: Span) -> Text:
        pieces: list[Piece] = []
        for text in texts:
            pieces += ((separator, span), (text.text, text.place))
        return cls.of(pieces[1:], span)

    @property
    def place(self) -> Span:
        return Span(self, 0, len(self.text))

    def slice(self, start: int, end: int | None = None) -> Text:
        start, end, _ = slice(start, end).indices(len(self.text))
        return Text(self.text[start:end], Span(self, start, max(start, end)))

    def words(self, pattern: str = r"\S+") -> list[Text]:
        return [self.slice(*match.span()) for match in re.finditer(pattern, self.text)]

    def locate(self, start: int, end: int) -> Span:
        if not self.pieces:
            return _narrow(self.span, len(self.text), start, end)
        first = bisect_right(self.offsets, start) - 1
        last = bisect_right(self.offsets, max(start, end - 1)) - 1
        left = self._within(first, start, end)
        if first == last:
            return left
        # Parts from several places: point at the stretch of the word that put them together.
        right = self._within(last, start, end)
        left = left.via or left
        right = right.via or right
        if left.origin is right.origin and left.start <= right.end:
            return Span(left.origin, left.start, right.end)
        return left

    def _within(self, piece: int, start: int, end: int) -> Span:
        offset = self.offsets[piece]
        length = len(self.text) - offset
        if piece + 1 < len(self.offsets):
            length = self.offsets[piece + 1] - offset
        return _narrow(self.pieces[piece], length, max(start - offset, 0), min(end - offset, length))


def _narrow(span: Span, length: int, start: int, end: int) -> Span:
    """Part of a span, if the text is a copy of it; computed text has only the whole."""
    if span.end - span.start != length:
        return span
    return Span(span.origin, span.start + start, span.start + end, span.via)
