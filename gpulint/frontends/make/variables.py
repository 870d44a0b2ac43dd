"""Make's variables, and the expansion of text that uses them."""

from __future__ import annotations

import re
from collections import ChainMap

from gpulint.base.tuples import NamedTuple
from gpulint.errors import LimitError
from gpulint.frontends.texts import as_default, joined, stripped, used_at, within_limit
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, is_known, label, symbol, unknown_at

EXPANDED = "expanded"  # in place of an operator: `:=` with a value that is already expanded
_CLOSERS = {"(": ")", "{": "}"}
_SILENT_FUNCTIONS = ("info", "warning", "error")
_MOST_EXPANSIONS = 200_000
_MOST_NESTED_EXPANSIONS = 10_000  # for one use of a variable


class Variable(NamedTuple):
    value: Text
    is_expanded: bool  # as by `:=`. Otherwise it is expanded each time that it is used
    is_default: bool = False  # set by `?=`


class Scope:
    """The variables at one point of a Makefile, or of one target."""

    def __init__(self, outer: Scope | None = None) -> None:
        self.variables: ChainMap[str, Variable] = outer.variables.new_child() if outer else ChainMap()
        self.exported: set[str] = set(outer.exported) if outer else set()
        self.overridden: set[str] = set()  # a target's own values beat these, so it starts with none
        self.work: _Work = outer.work if outer else _Work()

    def assign(self, name: str, operator: str, value: Text) -> None:
        old = self.variables.get(name)
        if operator == "?=":
            self.variables.setdefault(name, Variable(value, is_expanded=False, is_default=True))
        elif operator == "!=":
            self.work.shell_commands.append(self.expand(value))
            self.forget(name, value.place)
        elif operator == "+=" and old:
            added = self.expand(value) if old.is_expanded else value
            self.variables[name] = old._replace(value=Text.join(" ", [old.value, added], value.place))
        elif operator == EXPANDED:
            self.variables[name] = Variable(value, is_expanded=True)
        elif operator in ("=", "+="):
            self.variables[name] = Variable(value, is_expanded=False)
        else:
            self.variables[name] = Variable(self.expand(value), is_expanded=True)

    def forget(self, name: str, place: Span) -> None:
        self.variables[name] = Variable(Text(symbol(f"$({name})"), place), is_expanded=True)

    def expand(self, text: Text) -> Text:
        parts = []
        position = 0
        while (dollar := text.text.find("$", position)) >= 0:
            end = _reference_end(text.text, dollar)
            parts += [text.slice(position, dollar), self._reference(text.slice(dollar, end))]
            position = end
        if not parts:
            return text
        return within_limit(joined([*parts, text.slice(position)], text.place))

    def value_of(self, name: str, use: Span) -> Text:
        """What is not set, or is left empty, is for the user to give on make's command line."""
        variable = self.variables.get(name)
        if variable is None or not variable.value.text.strip() or name in self.work.open_names:
            return Text(symbol(label(use), ("make", name)), use)
        self.work.used_names.add(name)
        value = variable.value
        if not variable.is_expanded:
            self.work.open_names.append(name)
            value = self.expand(value)
            self.work.open_names.pop()
        if variable.is_default:
            value = as_default(value, name)
        return used_at(value, use)

    def _reference(self, reference: Text) -> Text:
        self.work.count_expansion()
        if reference.text in ("$", "$$"):
            return Text("$", reference.place)
        if reference.text[1] not in _CLOSERS:
            return self.value_of(reference.text[1], reference.place)
        inside = reference.slice(2, -1)
        call = re.match(r"([a-z-]+)[ \t]+", inside.text)
        if call:
            return self._function(call[1], inside.slice(call.end()), reference.place)
        name = self.expand(inside).text
        if ":" in name or not is_known(name):  # a substitution, or a computed name
            return unknown_at(reference.place)
        return self.value_of(name, reference.place)

    def _function(self, name: str, arguments: Text, use: Span) -> Text:
        if name in _SILENT_FUNCTIONS:
            return Text("", use)
        if name == "strip":
            return Text.join(" ", self.expand(arguments).words(), use)
        if name == "call":
            return self._call([self.expand(argument) for argument in split_arguments(arguments)], use)
        if name == "shell":
            self.work.shell_commands.append(self.expand(arguments))
        else:
            self.work.unfollowed.append(arguments)
        return unknown_at(use)

    def _call(self, arguments: list[Text], use: Span) -> Text:
        inner = Scope(self)
        for number, argument in enumerate(arguments):
            inner.variables[str(number)] = Variable(argument, is_expanded=True)
        return inner.value_of(stripped(arguments[0]).text, use)


class _Work:
    """What all the scopes of one Makefile share."""

    def __init__(self) -> None:
        self.open_names: list[str] = []  # the variables that are being expanded
        self.used_names: set[str] = set()
        self.shell_commands: list[Text] = []  # that make runs while it expands
        self.unfollowed: list[Text] = []  # the arguments of functions whose result is unknown
        self._expansions = 0
        self._nested_expansions = 0

    def count_expansion(self) -> None:
        self._expansions += 1
        self._nested_expansions += 1
        if not self.open_names:
            self._nested_expansions = 0
        if self._nested_expansions > _MOST_NESTED_EXPANSIONS:
            raise LimitError(f"a variable needs more than the limit of {_MOST_NESTED_EXPANSIONS} expansions")
        if self._expansions > _MOST_EXPANSIONS:
            raise LimitError(f"its variables need more than the limit of {_MOST_EXPANSIONS} expansions")


def _reference_end(text: str, dollar: int) -> int:
    """Where the reference that starts at this `$` ends. One that is never closed runs to the end."""
    opener = text[dollar + 1 : dollar + 2]
    if opener not in _CLOSERS:
        return min(dollar + 2, len(text))
    depth = 0
    for bracket in re.compile(f"[{opener}{_CLOSERS[opener]}]").finditer(text, dollar):
        depth += 1 if bracket[0] == opener else -1
        if depth == 0:
            return bracket.end()
    return len(text)


def find_outside_references(text: str, letters: str, start: int = 0) -> int | None:
    pattern = re.compile(f"[${letters}]")
    while found := pattern.search(text, start):
        if found[0] != "$":
            return found.start()
        start = _reference_end(text, found.start())
    return None


def split_arguments(arguments: Text) -> list[Text]:
    parts = []
    start = 0
    while (comma := find_outside_references(arguments.text, ",", start)) is not None:
        parts.append(arguments.slice(start, comma))
        start = comma + 1
    return [*parts, arguments.slice(start)]
