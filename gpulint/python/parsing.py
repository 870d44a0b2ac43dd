"""Parses Python with libcst, unless it is nested too deeply for that to be safe."""

from __future__ import annotations

import ast
import warnings

import libcst as cst


def parse(text: str) -> cst.Module | None:
    # libcst's native parser overflows its stack on deep nesting, which Python's own reports calmly.
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
        if _depth(tree) > 100:
            return None
    except SyntaxError:  # it may be a newer Python than this one
        if max(map(len, text.splitlines()), default=0) > 1000 or _bracket_depth(text) > 30:
            return None
    except (RecursionError, MemoryError, ValueError):
        return None
    try:
        return cst.parse_module(text)
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError, ValueError):
        return None


def _depth(tree: ast.AST) -> int:
    level, depth = [tree], 0
    while level:
        level, depth = [child for node in level for child in ast.iter_child_nodes(node)], depth + 1
    return depth


def _bracket_depth(text: str) -> int:
    depth = deepest = 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        deepest = max(deepest, depth)
    return deepest
