"""Applies fixes to a text, changing no other byte."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable

from gpulint.base.tuples import NamedTuple
from gpulint.findings import Edit, FileResult, Fix
from gpulint.text.source import Source, unix_lines
from gpulint.text.stray_bytes import with_surrogates

_MOST_PASSES = 20  # a fix can uncover another fault, or overlap another fix


class Fixed(NamedTuple):
    source: Source
    result: FileResult  # what is still wrong with it


class Patch:
    """Fixes that can be made together."""

    def __init__(self, fixes: Iterable[Fix] = ()) -> None:
        self.fixes: list[Fix] = []
        self.edits: list[Edit] = []  # in the order of the text
        for fix in fixes:
            self.add(fix)

    def add(self, fix: Fix) -> bool:
        """False, and the fix is left out, if it touches another. An edit that two fixes share is made once."""
        if any(map(self._clashes, fix.edits)):
            return False
        for edit in fix.edits:
            number = bisect_left(self.edits, edit)
            if edit not in self.edits[number : number + 1]:
                self.edits.insert(number, edit)
        self.fixes.append(fix)
        return True

    def _clashes(self, edit: Edit) -> bool:
        number = bisect_left(self.edits, edit)
        neighbours = self.edits[max(number - 1, 0) : number + 1]
        return edit not in neighbours and any(_touch(edit, other) for other in neighbours)

    def applied_to(self, source: Source) -> Source:
        newline = _newline_of(source)
        parts = []
        position = 0
        for at, text in self.edits:
            parts.append(source.raw[position : source.raw_offset(at.line, at.column)])
            parts.append(with_surrogates(text.replace("\n", newline)))
            position = source.raw_offset(at.end_line, at.end_column)
        raw = "".join(parts) + source.raw[position:]
        conversions = {fix.save_as for fix in self.fixes}
        if "unix-lines" in conversions:
            raw = unix_lines(raw)
        if "utf-8" in conversions:
            return Source(source.path, raw, is_file=source.is_file)
        return Source(source.path, raw, encoding=source.encoding, mark=source.mark, is_file=source.is_file)


def _touch(first: Edit, second: Edit) -> bool:
    earlier, later = sorted([first.location, second.location])
    return (later.line, later.column) <= (earlier.end_line, earlier.end_column)


def _newline_of(source: Source) -> str:
    if source.has_mac_lines:
        return "\r"
    first_line, _, _ = source.raw.partition("\n")
    if first_line.endswith("\r"):
        return "\r\n"
    return "\n"


def fix_source(source: Source, check: Callable[[Source], FileResult], *, unsafe: bool) -> Fixed:
    """Makes the fixes that `check` offers, until it offers none."""
    result = check(source)
    count = 0
    for _ in range(_MOST_PASSES):
        patch = Patch(_next_fixes(result, unsafe=unsafe))
        fixed = patch.applied_to(source)
        if fixed.encode() == source.encode():
            break
        outcome = check(fixed)
        if len(patch.fixes) > 1 and _is_worse(outcome, result):  # each is sound, but they do not go together
            patch = Patch(patch.fixes[:1])
            fixed = patch.applied_to(source)
            outcome = check(fixed)
        source, result = fixed, outcome
        count += len(patch.fixes)
    return Fixed(source, result._replace(fixed=count))


def _next_fixes(result: FileResult, *, unsafe: bool) -> list[Fix]:
    """The safe ones go first: they may make an unsafe one needless."""
    fixes = [finding.fix for finding in result.findings if finding.fix]
    safe = [fix for fix in fixes if fix.is_safe]
    if safe or not unsafe:
        return safe
    return fixes


def _is_worse(after: FileResult, before: FileResult) -> bool:
    if _error_counts(after) - _error_counts(before) or len(after.errors) > len(before.errors):
        return True
    return bool(_site_names(before) - _site_names(after))


def _error_counts(result: FileResult) -> Counter[str]:
    return Counter(finding.rule for finding in result.findings if finding.severity == "error")


def _site_names(result: FileResult) -> set[str]:
    return {name for name, _ in result.sites if name}


def diff(before: Source, after: Source) -> str:
    from difflib import unified_diff

    lines = unified_diff(_saved_lines(before), _saved_lines(after), before.path, after.path)
    return "".join(map(_ended, lines))


def _saved_lines(source: Source) -> list[str]:
    text = source.raw
    if source.mark:
        text = "\ufeff" + text
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _ended(line: str) -> str:
    if line.endswith("\n"):
        return line
    return line + "\n\\ No newline at end of file\n"
