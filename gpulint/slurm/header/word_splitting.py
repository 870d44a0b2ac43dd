"""sbatch's own word splitting, which it applies to `#SBATCH`, `#PBS` and `#BSUB` lines."""

from __future__ import annotations

import re

from gpulint.base.lazy import Record
from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.slurm.options.arguments import Arguments, LineProblem
from gpulint.slurm.options.getopt import read_arguments
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.options.table import OptionTable, Releases
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, show

_SPACE = " \t\r\f\v"
_WORD = regex(f"[^{_SPACE}]+")
_CODE = regex(r"""(?:[^#"'\\]++|\\.?|"(?:[^"\\]++|\\.?)*+"?|'(?:[^'\\]++|\\.?)*+'?)*+""")


class Directive(Record):
    span: Span  # the whole line
    words: list[Text]
    settings: list[Setting]
    faults: list[Problem]  # what getopt makes of it
    is_spoilt: bool  # it has a deeper fault

    @property
    def text(self) -> str:
        return "".join([word.text for word in self.words])


class SplitLine(NamedTuple):
    words: list[Text]
    problem: Problem | None = None


def body_start(text: str, start: int) -> int:
    """Where the words of the directive at `start` begin."""
    if text.startswith("#SBATCH", start):
        return start + len("#SBATCH")
    return start + len("#SLURM")


def comment_start(line: str) -> int:
    """An unquoted # cuts the line, even in the middle of a word."""
    before = line.partition("#")[0]
    if not _has_quoting(before):
        return len(before)
    code = _CODE.match(line)
    assert code is not None  # the pattern matches empty text too
    return code.end()


def _has_quoting(code: str) -> bool:
    return '"' in code or "'" in code or "\\" in code


def split(line: Text, releases: Releases) -> SplitLine:
    code = line.text[: comment_start(line.text)]
    if not _has_quoting(code):
        return _cut_at_separator([line.slice(*match.span()) for match in _WORD.finditer(code)], code)
    splitter = _Splitter(line, keeps_escaped_spaces=not releases.all_until("23.11"))
    splitter.read(code)
    if splitter.quote_start is None:
        return _cut_at_separator(splitter.words, code)
    quote = line.slice(splitter.quote_start, splitter.quote_start + 1)
    return SplitLine(splitter.words, Problem(kind="unmatched-quote", span=quote.place, value=quote.text))


def read_directive_lines(lines: list[Text], table: OptionTable) -> Arguments:
    """The options of lines that another tool writes into a header, each after `#SBATCH`."""
    words = []
    line_numbers = []
    problems = []
    for number, line in enumerate(lines):
        own_words, problem = split(line, table.releases)
        words += own_words
        line_numbers += [number] * len(own_words)
        if problem:
            problems.append(LineProblem(number, problem))
    arguments = read_arguments(words, table, "header", line_numbers)
    arguments.problems += problems
    return arguments


def _cut_at_separator(words: list[Text], code: str) -> SplitLine:
    """The words before one that would start another component of a heterogeneous job."""
    for number, word in enumerate(words):
        if word.text.startswith(":") and re.search(rf"(^|\s){re.escape(word.text)}", code):
            return SplitLine(words[:number], Problem(kind="stray-argument", span=word.place, value=show(word.text)))
        if word.text.lower() in ("hetjob", "packjob") and re.search(rf"(^|\s){word.text}(\s|$)", code):
            return SplitLine(words[:number])  # sbatch blanks the word, and that ends the line
    return SplitLine(words)


class _Splitter:
    """Splits a line with quotes or backslashes. Backslashes vanish even between single quotes."""

    def __init__(self, line: Text, *, keeps_escaped_spaces: bool) -> None:
        self.line = line
        self.keeps_escaped_spaces = keeps_escaped_spaces
        self.words: list[Text] = []
        self.quote_start: int | None = None
        self._runs: list[range] = []  # the stretches of the line that make up the word being read
        self._is_in_word = False
        self._is_escaped = False

    def read(self, code: str) -> None:
        for index, character in enumerate(code):
            if not self._ends_word(character):
                self._read_character(index, character)
            elif self._is_in_word and not self._runs:  # an empty word drops the rest of the line
                return
            else:
                self._end_word(index)
        self._end_word(len(code))

    def _ends_word(self, character: str) -> bool:
        if character not in _SPACE or self.quote_start is not None:
            return False
        return not (self._is_escaped and self.keeps_escaped_spaces and character == " ")

    def _read_character(self, index: int, character: str) -> None:
        self._is_in_word = True
        if self._is_escaped:
            self._is_escaped = False
            self._keep(index)
        elif character == "\\":
            self._is_escaped = True
        elif self.quote_start is None and character in "\"'":
            self.quote_start = index
        elif self.quote_start is not None and character == self.line.text[self.quote_start]:
            self.quote_start = None
        else:
            self._keep(index)

    def _keep(self, index: int) -> None:
        start = index
        if self._runs and self._runs[-1].stop == index:
            start = self._runs.pop().start
        self._runs.append(range(start, index + 1))

    def _end_word(self, end: int) -> None:
        line = self.line
        if self._runs:
            pieces = [(line.text[run.start : run.stop], line.locate(run.start, run.stop)) for run in self._runs]
            self.words.append(Text.of(pieces, line.locate(self._runs[0].start, end)))
        self._runs = []
        self._is_in_word = False
        self._is_escaped = False
