"""The one way to parse Python with libcst."""

from __future__ import annotations

import libcst as cst

from gpulint.python.depth import is_shallow


def parse(text: str) -> cst.Module | None:
    """None if the text is not Python, or is nested too deeply to be parsed safely."""
    if not is_shallow(text):
        return None
    try:
        return cst.parse_module(text)
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError, ValueError):
        return None
