"""Where a module's statements begin and end, so that libcst can be given only some of them.

Python's own parser finds the bounds in a twentieth of the time that libcst takes to read the code.
"""

from __future__ import annotations

import ast
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import filter as names_like
from itertools import accumulate
from typing import Any

from gpulint.base.lazy import Record, lazy
from gpulint.base.lazy_regex import regex

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_WORD = regex(r"\w+")


class Piece(Record):
    """A simple statement, or the head of a compound statement or of one of its `except` or `case` clauses."""

    node: Any
    parent: Piece | None
    scope: tuple[str, ...]  # the functions and classes that it lies in

    @lazy
    def blocks(self) -> list[list[Piece]]:
        scope = self.scope
        if isinstance(self.node, DEFINITIONS):
            scope = (*scope, self.node.name)
        bodies = filter(None, [getattr(self.node, field, None) for field in _BLOCKS])
        return [[Piece(node=node, parent=self, scope=scope) for node in body] for body in bodies]

    @property
    def first_line(self) -> int:
        if isinstance(self.node, ast.match_case):
            return self.node.pattern.lineno
        decorators = getattr(self.node, "decorator_list", [])
        line: int = [*decorators, self.node][0].lineno
        return line

    @property
    def last_line(self) -> int:
        """Of a head, a line that it does not go beyond."""
        if self.blocks:
            return self.blocks[0][0].first_line
        line: int = self.node.end_lineno
        return line

    @lazy
    def parts(self) -> list[ast.AST]:
        """Its node and all that is below it, less its blocks."""
        inner = {piece.node for block in self.blocks for piece in block}
        parts = [self.node]
        for child in ast.iter_child_nodes(self.node):
            if child not in inner:
                parts += ast.walk(child)
        return parts

    @lazy
    def names(self) -> set[str]:
        """The identifiers in it."""
        names: set[str] = set()
        for part in self.parts:
            if isinstance(part, ast.Global):
                names.update(part.names)
            for field in ("id", "attr", "arg", "name", "asname", "module"):
                value = getattr(part, field, None)
                if isinstance(value, str):
                    names.update(value.split("."))
        return names


class Outline:
    def __init__(self, text: str, tree: ast.Module) -> None:
        self.lines = text.split("\n")
        self.top = Piece(node=tree, parent=None, scope=())
        self.pieces = [piece for piece in _pieces_below(self.top) if not _is_prose(piece.node)]
        self._by_line: dict[int, list[Piece]] = defaultdict(list)
        for piece in self.pieces:
            for line in range(piece.first_line, piece.last_line + 1):
                self._by_line[line].append(piece)

    def naming(self, name: str) -> list[Piece]:
        """The pieces that have this identifier."""
        return [piece for piece in self._on_lines(self._lines_by_word.get(name, ())) if name in piece.names]

    def words_like(self, pattern: str) -> list[str]:
        """`*` is a wildcard."""
        if "*" not in pattern:
            return [pattern]
        return names_like(self._lines_by_word, pattern)

    def at(self, offsets: Iterable[int]) -> list[Piece]:
        """The pieces on the lines of these places in the text."""
        ends = list(accumulate(len(line) + 1 for line in self.lines))
        return self._on_lines(bisect_right(ends, offset) + 1 for offset in offsets)

    def _on_lines(self, lines: Iterable[int]) -> list[Piece]:
        found: list[Piece] = []
        for line in dict.fromkeys(lines):
            found += self._by_line.get(line, ())
        return list(dict.fromkeys(found))

    @lazy
    def _lines_by_word(self) -> dict[str, list[int]]:
        lines = defaultdict(list)
        for line in self._by_line:
            for word in _WORD.findall(self.lines[line - 1]):
                lines[word].append(line)
        return lines


def _pieces_below(top: Piece) -> Iterator[Piece]:
    """In the order of the text. A long chain of `elif` is too deep for a recursion."""
    pending = [top]
    while pending:
        piece = pending.pop()
        if piece is not top:
            yield piece
        for block in reversed(piece.blocks):
            pending += reversed(block)


def _is_prose(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
