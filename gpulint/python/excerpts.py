"""Cuts a module down to some of its statements, in the blocks and behind the early exits that they have there."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from itertools import groupby

from gpulint.base.tuples import NamedTuple
from gpulint.python.outline import Outline, Piece

_EXITS = frozenset(("exit", "quit"))


class Excerpt(NamedTuple):
    text: str
    line_numbers: list[int]  # that each of its lines has in the module


def excerpt_of(outline: Outline, kept: Collection[Piece]) -> Excerpt:
    """`kept` must hold the parent of each of its pieces. A `pass` stands for each run of the others."""
    cuts = {run[0].first_line: run for run in _runs_left_out(outline, kept)}
    lines, line_numbers = [], []
    number = 1
    while number <= len(outline.lines):
        line = outline.lines[number - 1]
        line_numbers.append(number)
        if run := cuts.get(number):
            line = _in_place_of(run[0], line)
            number = run[-1].node.end_lineno
        lines.append(line)
        number += 1
    return Excerpt("\n".join(lines), line_numbers)


def _runs_left_out(outline: Outline, kept: Collection[Piece]) -> Iterator[list[Piece]]:
    pending = list(outline.top.blocks)
    while pending:
        block = pending.pop()
        staying = _staying(block, outline, kept)
        for stays, run in groupby(block, staying.__contains__):
            if not stays:
                yield list(run)
        for piece in staying:
            pending += piece.blocks


def _staying(block: list[Piece], outline: Outline, kept: Collection[Piece]) -> set[Piece]:
    staying = set()
    precedes_kept = False
    following = None
    for piece in reversed(block):
        precedes_kept |= piece in kept
        is_needed = piece in kept or _ends_branch(piece) or (precedes_kept and _may_leave(piece))
        if is_needed or not _has_own_lines(piece, following, outline):
            staying.add(piece)
        following = piece
    return staying


def _has_own_lines(piece: Piece, following: Piece | None, outline: Outline) -> bool:
    """It is a statement that can be cut out line by line."""
    node = piece.node
    if not isinstance(node, ast.stmt) or outline.lines[node.lineno - 1][: node.col_offset].strip():
        return False
    return following is None or following.first_line != node.end_lineno


def _may_leave(piece: Piece) -> bool:
    """It is an `if` that may make what follows it conditional."""
    return isinstance(piece.node, ast.If) and any(map(_ends_branch, piece.blocks[0]))


def _ends_branch(piece: Piece) -> bool:
    if piece.parent is None or not isinstance(piece.parent.node, ast.If):
        return False
    match piece.node:
        case ast.Return() | ast.Continue() | ast.Raise():
            return True
        case ast.Expr(ast.Call(ast.Name(id=name) | ast.Attribute(attr=name))):
            return name in _EXITS
    return False


def _in_place_of(piece: Piece, line: str) -> str:
    code = line.lstrip()
    indent = line.removesuffix(code)
    if isinstance(piece.node, ast.If) and code.startswith("elif"):
        return f"{indent}else: pass"
    return f"{indent}pass"
