"""Telling a slip of the fingers from the name of something else, so that a correction can be trusted."""

from __future__ import annotations

import re
from collections.abc import Iterable

_SHORT_WORD = 3  # up to this length, the first letter is often all that tells two things apart: cpu and gpu


def typo_of(name: str, candidates: Iterable[str]) -> str | None:
    """The one candidate that is a single slip away. A different number, or `h100` for `a100`, is never a slip."""
    close = [candidate for candidate in candidates if _is_slip(name[:200], candidate)]
    if len(close) == 1:
        return close[0]
    return None


def _is_slip(written: str, meant: str) -> bool:
    if abs(_length(written) - _length(meant)) > 1:
        return False
    written_parts, meant_parts = _parts(written), _parts(meant)
    if "".join(written_parts) == "".join(meant_parts):
        return written != meant and _numbers(written) == _numbers(meant)  # only the case or the separators differ
    if len(written_parts) != len(meant_parts):
        return False
    differing = [(one, other) for one, other in zip(written_parts, meant_parts, strict=True) if one != other]
    return len(differing) == 1 and _is_misspelt_word(*differing[0])


def _length(name: str) -> int:
    """Without separators."""
    return sum(map(str.isalnum, name.lower()))


def _parts(name: str) -> list[str]:
    """Its words and numbers."""
    return re.findall(r"[^\W\d_]+|\d+", name.lower())


def _numbers(name: str) -> list[str]:
    return re.findall(r"\d+", name)


def _is_misspelt_word(written: str, meant: str) -> bool:
    if written.isdigit() or meant.isdigit():
        return False
    start = 0
    while written[start : start + 1] == meant[start : start + 1]:
        start += 1
    rest, meant_rest = written[start:], meant[start:]
    if len(rest) > 1 and rest[1] + rest[0] + rest[2:] == meant_rest:
        return True
    if start == 0 and len(meant) <= _SHORT_WORD:
        return False
    if rest[1:] == meant_rest or rest == meant_rest[1:]:  # a letter too many or too few
        return True
    return rest[1:] == meant_rest[1:] and len(meant) >= _SHORT_WORD
