"""Directives that sbatch passes over: below the first command, or spelt so that they are mere comments."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.slurm.header import late_lines
from gpulint.slurm.header.in_file import file_line
from gpulint.slurm.header.top import Top
from gpulint.slurm.options.table import OptionTable
from gpulint.text.odd_spaces import INVISIBLE, ODD_SPACES
from gpulint.text.source import Span, line_end
from gpulint.text.stray_bytes import code_of

_ODD_START = regex(rf"[ \t]*+([{ODD_SPACES}{INVISIBLE}][ \t{ODD_SPACES}{INVISIBLE}]*+)(?=#|\n|$)")
_NEAR_MISS = regex(
    r"(?m)^(?P<marker>[ \t]*+#(?P<gap>[ \t]*+)!?(?P<word>[A-Za-z]{5,7}):?)[ \t]+(?P<flag>--?[A-Za-z][\w-]*).*"
)
_NO_HASH = regex(r"[ \t]*+(SBATCH)[ \t]+--?[A-Za-z].*")
_AFTER_SHEBANG = regex(r"#!\S++(?:[ \t]++[^#\s]++)*+([ \t]*+#SBATCH)[ \t]+--?[A-Za-z].*")
# Prose, such as a usage line, or an sbatch command that was commented out.
_MERE_COMMENT = regex(
    r"""(?x) \s*\#(?: \s+!?.?[a-z]
    | sbatch\b.*(?: \s--wrap\b | \s[^-\s]\S*\.(?:sh|sbatch|slurm)\b | \\$ )
    | sbatch\b(?:.*?\s--?[A-Za-z]){4} )"""
)
# Wrappers of sbatch name their own directives so: `#YBATCH`. A slip of the finger gives a letter next to the S.
_OTHER_TOOL = regex(r"[^SADWEZX]S?BATCH")


class Unread:
    """The lines that sbatch passes over, and the options on them."""

    def __init__(self, top: Top, table: OptionTable, is_comment: Callable[[int], bool]) -> None:
        self._top = top
        self._text = top.origin.text
        self._table = table
        self._late = late_lines.find(top, is_comment)
        self.problems: list[Problem] = []
        self.options: set[str] = set()
        self._find_late()
        self._find_missing_hash()
        self._find_after_shebang()
        self._find_near_misses()

    def _add_options(self, line: str) -> None:
        self.options |= self._table.options_in(line)

    def _add_problem(self, kind: str, bounds: tuple[int, int], value: str = "") -> Problem:
        """`bounds` are those of the text that is to be replaced."""
        span = Span(self._top.origin, *bounds)
        self.problems.append(Problem(kind=kind, span=span, value=value, target=span, is_refused=False))
        return self.problems[-1]

    def _find_late(self) -> None:
        for match in self._late:
            self._add_options(match[0])
        odd = _ODD_START.match(self._text, self._top.stop)
        if odd and (self._late or self._text.startswith("#SBATCH", odd.end())):
            self._add_problem("odd-line", odd.span(), code_of(odd[1][0]))
            self._add_options(self._text[odd.end() : line_end(self._text, odd.end())])
        else:
            self.problems += late_lines.problems(self._top, self._late, self._table)

    def _find_missing_hash(self) -> None:
        match = _NO_HASH.match(self._text, self._top.stop)
        if match is None:
            return
        self._add_options(match[0])
        if not self._late:  # else the finding on the late lines points to it
            self._add_problem("no-hash", match.span(1))

    def _find_after_shebang(self) -> None:
        match = _AFTER_SHEBANG.match(self._text)
        if match is None:
            return
        self._add_options(match[0])
        problem = self._add_problem("after-shebang", match.span(1))
        if line := file_line(self._top.origin, 0):
            problem.suggestion = f"\n{line.margin}#SBATCH"

    def _find_near_misses(self) -> None:
        live = set(self._top.starts)
        for match in _NEAR_MISS.finditer(self._text, 0, self._top.stop):
            if match.start() not in live and self._is_meant_as_directive(match):
                marker = match["marker"].strip()
                self._add_options(match[0])
                self._add_problem("indented" if marker == "#SBATCH" else "misspelled", match.span("marker"), marker)

    def _is_meant_as_directive(self, line: re.Match[str]) -> bool:
        has_others = self._top.starts or self._late
        if _MERE_COMMENT.match(line[0]) or (has_others and _is_switched_off(line)):
            return False
        word = line["word"].upper()
        if word == "SBATCH":
            return True
        return _is_near_sbatch(word) and not _OTHER_TOOL.fullmatch(word) and self._is_option(line["flag"])

    def _is_option(self, flag: str) -> bool:
        if flag.startswith("--"):
            return bool(self._table.lookup(flag[2:]))
        return flag[1] in self._table.short


def _is_switched_off(line: re.Match[str]) -> bool:
    """`# SBATCH`, `#xSBATCH`, and `#!SBATCH` in a script whose comments start with `#!`."""
    if line["gap"] or line["word"] in ("xSBATCH", "XSBATCH"):
        return True
    return line["marker"].endswith("#!SBATCH") and "\n#! " in line.string


def _is_near_sbatch(word: str) -> bool:
    """SBATCH with letters swapped, or with one letter wrong, missing or extra."""
    if sorted(word) == sorted("SBATCH"):
        return True
    return not _with_a_letter_dropped(word).isdisjoint(_with_a_letter_dropped("SBATCH"))


def _with_a_letter_dropped(word: str) -> set[str]:
    """The word itself is among them."""
    return {word[:index] + word[index + 1 :] for index in range(len(word) + 1)}
