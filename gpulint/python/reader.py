"""Gets libcst's summary of as little of a module as a question needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from gpulint.base.lazy import Record, lazy
from gpulint.data import cache
from gpulint.python import depth, skimming
from gpulint.python.builtin_parser import syntax_tree
from gpulint.python.excerpts import Excerpt, excerpt_of
from gpulint.python.outline import Outline, Piece
from gpulint.python.selection import IMPORTS, Selection

_FIRST_FEW = 3


class Summary(Record):
    """What summary.py makes of some code. By default, of none."""

    imports: Iterable[dict[str, Any]] = ()
    calls: Iterable[dict[str, Any]] = ()
    mentioned: Iterable[str] = ()
    words: str = ""
    operations: str = ""
    has_main_block: bool = False


class Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._characters_left = 2 * len(text)  # beyond this, reading the whole module once is the cheaper way

    def is_readable(self) -> bool:
        if self._outline is None:
            return self._whole is not None
        return depth.is_shallow_tree(self._outline.top.node)

    def about_imports(self) -> Summary:
        def select(outline: Outline, selection: Selection) -> None:
            selection.keep(piece for piece in outline.pieces if isinstance(piece.node, IMPORTS))

        return self._summary(select)

    def about_name(self, name: str) -> Summary:
        """It has every use of the name, but not the values of their arguments. `*` is a wildcard."""
        return self._summary(lambda _, selection: selection.keep(selection.uses_of(name)))

    def about_calls(self, identifiers: Iterable[str]) -> Summary:
        """It has every call with such an identifier in it, and their arguments. `*` is a wildcard."""

        def select(_: Outline, selection: Selection) -> None:
            for identifier in identifiers:
                selection.keep_with_values(selection.uses_of(identifier))

        return self._summary(select)

    def about_text(self, pattern: str) -> Iterator[Summary]:
        """Between them they have every statement with the pattern in its text. The first often settles a question."""
        if self._outline is None:
            yield self._whole or Summary()
            return
        pieces = self._outline.at(skimming.places_of(self._text, pattern))
        yield self._about_pieces(pieces[:_FIRST_FEW])
        yield self._about_pieces(pieces[_FIRST_FEW:])

    def _about_pieces(self, pieces: list[Piece]) -> Summary:
        return self._summary(lambda _, selection: selection.keep(pieces))

    def _summary(self, select: Callable[[Outline, Selection], None]) -> Summary:
        if self._outline is None or self._characters_left < 0:
            return self._whole or Summary()
        selection = Selection(self._outline)
        select(self._outline, selection)
        if not selection.kept:
            return Summary()
        excerpt = excerpt_of(self._outline, selection.kept)
        self._characters_left -= len(excerpt.text)
        return _summary_of_excerpt(excerpt) or self._whole or Summary()

    @lazy
    def _outline(self) -> Outline | None:
        """None for code that only libcst can parse, if that can."""
        if "\r" in self._text:  # it ends a line for the parsers alone
            return None
        tree = syntax_tree(self._text)
        if tree is None:
            return None
        return Outline(self._text, tree)

    @lazy
    def _whole(self) -> Summary | None:
        return _summary_of(self._text)


def _summary_of_excerpt(excerpt: Excerpt) -> Summary | None:
    """Its places are those in the module."""
    summary = _summary_of(excerpt.text)
    if summary is None:
        return None
    for entry in [*summary.imports, *summary.calls]:
        line, column, end_line, end_column = entry["place"]
        entry["place"] = [excerpt.line_numbers[line - 1], column, excerpt.line_numbers[end_line - 1], end_column]
    return summary


def _summary_of(code: str) -> Summary | None:
    def summarise() -> dict[str, Any] | None:
        from gpulint.python import summary  # libcst costs more to import than a whole run may take

        return summary.summarise(code)

    data = cache.remembered("python", code.encode(), summarise)
    if data is None:
        return None
    return Summary(**data)
