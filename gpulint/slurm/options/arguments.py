"""What a list of arguments holds, and a cursor that fills it in while the list is read."""

from __future__ import annotations

from typing import Any

from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.options.table import OptionTable
from gpulint.text.source import Span
from gpulint.text.stray_bytes import stray
from gpulint.text.symbolic import Text

# What word processors put in place of an option's dash. The bytes are those of a file that Windows saved.
LOOKALIKE_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212" + stray(b"\x96\x97")


class LineProblem(NamedTuple):
    line: int  # tells the lines of a header apart
    problem: Problem


class Arguments(Record):
    settings: list[Setting]
    problems: list[LineProblem]
    rest: list[Text]  # the script or command, and its own arguments
    meant: set[str]  # options that were written in a form that Slurm does not read
    is_open: bool = False  # an unknown word may hold more options

    def forget(self, names: set[str]) -> None:
        """Make these options unknown."""
        self.settings = [setting for setting in self.settings if setting.name not in names]
        self.meant |= names


def no_arguments() -> Arguments:
    return Arguments(settings=[], problems=[], rest=[], meant=set())


class Cursor:
    """A position among the words, and what has been read up to it."""

    def __init__(self, words: list[Text], table: OptionTable, lines: list[int] | None) -> None:
        self.words = words
        self.table = table
        self.in_header = lines is not None
        self.lines = lines or [0] * len(words)
        self.position = 0
        self.line = 0  # of the option being read
        self.result = no_arguments()

    @property
    def is_at_end(self) -> bool:
        return self.position == len(self.words)

    @property
    def last_setting(self) -> Setting | None:
        if not self.result.settings:
            return None
        return self.result.settings[-1]

    def take(self) -> Text:
        self.position += 1
        return self.words[self.position - 1]

    def put_back(self) -> None:
        self.position -= 1

    def next_on_line(self) -> Text | None:
        if self.is_at_end or self.lines[self.position] != self.lines[self.position - 1]:
            return None
        return self.words[self.position]

    def next_value(self) -> Text | None:
        """The next word on the line, unless it is an option."""
        word = self.next_on_line()
        if word is None or word.text.startswith("-"):
            return None
        return word

    def skip_values(self) -> None:
        while self.next_value():
            self.position += 1

    def give_up(self) -> None:
        """Nothing tells where the options end any more."""
        self.result.is_open = True
        self.position = len(self.words)

    def pass_unknown_option(self) -> None:
        """In a header the next option is easy to find. On a command line, a value looks like the command."""
        if self.in_header:
            self.skip_values()
        else:
            self.give_up()

    def note(self, kind: str, span: Span, **details: Any) -> None:
        self.result.problems.append(LineProblem(self.line, Problem(kind=kind, span=span, **details)))

    def mean(self, text: str) -> None:
        """Record that the author wanted the option in `text`, so that it does not also count as missing."""
        name = text.lstrip("-").partition("=")[0]
        if len(name) > 1:
            self.result.meant.update(option.name for option in self.table.lookup(name))
        elif name in self.table.short:
            self.result.meant.add(self.table.short[name].name)
