"""Python's own parser, without its warnings and its errors. It is quick, and knows only this Python's syntax."""

from __future__ import annotations

import ast
import warnings
from typing import Any

_REFUSALS = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


def syntax_tree(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as "\d"
            return ast.parse(code)
    except _REFUSALS:
        return None


def literal_value(code: str) -> Any:
    """The number, string or collection that the code spells out. None if it spells out none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(code)
    except _REFUSALS:
        return None
