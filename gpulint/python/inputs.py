"""Gives the values in a program's summary their meaning, from its command line and its environment."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Unknown, first_unknown
from gpulint.text.symbolic import is_known

ANY_WORDS = "\0"  # an argument that may turn out to be any number of options
COMPUTED = Unknown("the Python computes the value as it runs")


class Variable(NamedTuple):
    """A value read from the environment, or returned by a call, whose name may tell what it is."""

    name: str
    processes: int | None = None  # for the rank that `spawn` passes: how many there are


class Inputs(NamedTuple):
    arguments: list[str]
    variable: Callable[[str], str | None]

    def resolve(self, value: list[Any] | None) -> Any:
        """A constant, a dotted name, a list of those, a Variable or Unknown. See expressions.py for what comes in."""
        match value:
            case ["constant" | "name", constant]:
                return constant
            case ["option", flags, default]:
                return self._option(flags, default)
            case ["variable", name]:
                return self._variable(name)
            case ["call", name]:
                return Variable(str(name))
            case ["rank", count]:
                return self._rank(count)
            case ["text", *parts]:
                return self._text(parts)
            case ["list", *items]:
                return self._list(items)
        return COMPUTED

    def defaults_in(self, values: list[Any]) -> list[str]:
        """`the default --workers 8`, for each option in these values that the command line leaves alone."""
        phrases = []
        for value in values:
            match value:
                case ["option", flags, default] if not self._is_given(flags):
                    phrases.append(f"the default {max(flags, key=len)} {self.resolve(default)}")
                case ["text" | "list" | "rank", *parts]:
                    phrases += self.defaults_in(parts)
        return phrases

    def named_in(self, code: str) -> list[str]:
        """The values of the options and variables that some code may name. There may be too many."""
        values = []
        for word in set(re.findall(r"[\w-]+", code)):
            if not word.startswith("-"):
                values.append(self.variable(word) or "")
                continue
            for argument, following in pairwise([*self.arguments, ""]):
                if argument.startswith(word):
                    values.append(argument.removeprefix(word) or following)
        return values

    def _is_given(self, flags: list[str]) -> bool:
        return any(_option_and_value(word, "", flags)[0] in flags for word in self.arguments)

    def _variable(self, name: str) -> Any:
        text = self.variable(name)
        if text is not None and is_known(text):
            return _typed(text)
        return Variable(str(name))

    def _rank(self, count: list[Any] | None) -> Variable | Unknown:
        processes = self.resolve(count)
        if isinstance(processes, int):
            return Variable("the rank from spawn", processes)
        return COMPUTED

    def _list(self, values: list[Any]) -> list[Any] | Unknown:
        items = [self.resolve(value) for value in values]
        if any(isinstance(item, Variable) for item in items):
            return COMPUTED
        return first_unknown(*items) or items

    def _text(self, parts: list[Any]) -> Any:
        if len(parts) == 2 and self.resolve(parts[0]) == "cuda:":
            index = self.resolve(parts[1])
            if isinstance(index, Variable):
                return index
        items = self._list(parts)
        if isinstance(items, Unknown):
            return items
        return "".join(map(str, items))

    def _option(self, flags: list[str], default: list[Any] | None) -> Any:
        """As in argparse, the last use of an option wins."""
        value = self.resolve(default)
        for word, following in pairwise([*self.arguments, ""]):
            name, text = _option_and_value(word, following, flags)
            if name in flags and is_known(text):
                value = _typed(text)
            elif name in flags:
                value = Unknown(f"{name} is not known until the script runs")
            elif word == ANY_WORDS or _abbreviates(name, flags):
                value = Unknown("the program's arguments are not all known")
        return value


def _option_and_value(word: str, following: str, flags: list[str]) -> tuple[str, str]:
    if word[:2] in flags and word[2:].isdigit():  # -j4
        return word[:2], word[2:]
    name, equals, text = word.partition("=")
    if equals:
        return name, text
    return name, following


def _abbreviates(name: str, flags: list[str]) -> bool:
    return len(name) > 2 and name.startswith("--") and any(flag.startswith(name) for flag in flags)


def _typed(text: str) -> int | str:
    if re.fullmatch("-?[0-9]{1,9}", text):
        return int(text)
    return text
