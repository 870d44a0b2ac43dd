"""Reads the directives of one job."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.base.lazy_regex import regex
from gpulint.facts.problems import Problem
from gpulint.slurm.header import causes, templates, word_splitting
from gpulint.slurm.header.word_splitting import Directive
from gpulint.slurm.options import blanks
from gpulint.slurm.options.arguments import Arguments
from gpulint.slurm.options.getopt import read_arguments
from gpulint.slurm.options.table import OptionTable
from gpulint.text import placeholders
from gpulint.text.source import Origin, Span, line_end
from gpulint.text.symbolic import Text

_PERSONAL_OPTIONS = ("account", "partition", "qos", "reservation", "mail-user")
_SEPARATOR = regex(r"[ \t]*(?:hetjob|packjob)(?=\s|$)", re.IGNORECASE)


def separator_at(text: str, start: int) -> re.Match[str] | None:
    """The word with which the directive at `start` opens another component."""
    begin = word_splitting.body_start(text, start)
    if text.startswith(" -", begin):
        return None
    return _SEPARATOR.match(text, begin)


class Component:
    """The directives at `starts`: a whole header, or one component of a heterogeneous job."""

    def __init__(self, origin: Origin, starts: list[int], table: OptionTable, *, is_template: bool) -> None:
        self._origin = origin
        self._table = table
        self._is_template = is_template
        self.problems: list[Problem] = []  # the deeper faults
        directives = self._directives = {start: self._split(start) for start in starts}
        self.arguments = self._read_options(directives)
        for directive in directives.values():
            if _may_have_deeper_fault(directive):
                causes.Causes(table, self.arguments, self.problems).find(directive)
        self.arguments.problems = [found for found in self.arguments.problems if not directives[found.line].is_spoilt]
        self._take_empty_names_for_blanks()
        if is_template or self._has_placeholder():
            self._take_words_for_blanks()

    def set_aside(self, is_conditional: Callable[[int], bool]) -> None:
        """A template may leave some directives out. Their own faults stand, but their options are unknown."""
        names: set[str] = set()
        for start in filter(is_conditional, self._directives):
            names.update(setting.name for setting in self._directives[start].settings)
        for setting in self.arguments.settings:
            if setting.name in names and setting.problem:
                self.problems.append(setting.problem)
        self.arguments.forget(names)

    def _has_placeholder(self) -> bool:
        problems = [*self.problems, *(setting.problem for setting in self.arguments.settings)]
        return any(problem and problem.kind == "placeholder" for problem in problems)

    def _take_empty_names_for_blanks(self) -> None:
        """One `--account=` may be a slip. With a remark or another blank, it is a form for each user to fill in."""
        empty = [setting for setting in self.arguments.settings if setting.text and not setting.written]
        empty = [setting for setting in empty if setting.name in _PERSONAL_OPTIONS]
        for setting in empty:
            if len(empty) > 1 or setting.remark or self._is_template or self._has_placeholder():
                setting.set_unknown(f"--{setting.name} is left to be filled in")
                setting.problem = Problem(kind="placeholder", span=setting.word.place, value=setting.word.text)

    def _take_words_for_blanks(self) -> None:
        for setting in self.arguments.settings:
            if setting.problem and setting.problem.kind == "invalid-value":
                blank = blanks.blank_in(setting.option, setting.written, self._table.releases, is_template=True)
                if blank:
                    setting.set_placeholder(blank)

    def _split(self, start: int) -> Directive:
        text = self._origin.text
        begin = word_splitting.body_start(text, start)
        end = line_end(text, start)
        if separator := separator_at(text, start):
            begin = separator.end()
        body = Text(text[begin:end], Span(self._origin, begin, end))
        if self._is_template or _may_have_blanks(body.text):
            body, problems = templates.blank_placeholders(body, is_template=self._is_template)
            self.problems += problems
        words, problem = word_splitting.split(body, self._table.releases)
        if problem:
            self.problems.append(problem)
        span = Span(self._origin, start, end)
        return Directive(span=span, words=words, settings=[], faults=[], is_spoilt=problem is not None)

    def _read_options(self, directives: dict[int, Directive]) -> Arguments:
        """sbatch reads the words of all the lines as one list. Each line then gets what came of its own."""
        line_of: dict[Text, int] = {}
        for start, directive in directives.items():
            line_of.update(dict.fromkeys(directive.words, start))
        arguments = read_arguments(list(line_of), self._table, "header", list(line_of.values()))
        for setting in arguments.settings:
            directives[line_of[setting.word]].settings.append(setting)
        for start, problem in arguments.problems:
            directives[start].faults.append(problem)
        return arguments


def _may_have_blanks(line: str) -> bool:
    return not line.lstrip().startswith("-") or placeholders.may_hold(line)


def _may_have_deeper_fault(directive: Directive) -> bool:
    text = directive.text
    return directive.is_spoilt or not text.isascii() or "$" in text or "~" in text or "`" in text
