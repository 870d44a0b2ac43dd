"""`ifeq`, `ifdef` and the rest: whether the lines at one point of a Makefile count."""

from __future__ import annotations

import re

from gpulint.base.lazy import Record
from gpulint.frontends.make.variables import Scope, split_arguments
from gpulint.frontends.texts import stripped
from gpulint.text.assumptions import assumptions_of
from gpulint.text.symbolic import Text, is_known

_OPENERS = ("ifeq", "ifneq", "ifdef", "ifndef")


class _Open(Record):
    """Each is None where that depends on what the user gives."""

    is_taken: bool | None
    earlier_was_taken: bool | None = False


class Conditionals:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._open: list[_Open] = []

    @property
    def holds(self) -> bool | None:
        states = [conditional.is_taken for conditional in self._open]
        if False in states:
            return False
        return None if None in states else True

    def take(self, line: Text) -> bool:
        """Whether the line was one of a conditional's own."""
        word, rest = _first_word(line)
        if word in _OPENERS:
            self._open.append(_Open(is_taken=self._test(word, rest)))
        elif word == "else" and self._open:
            self._next_arm(self._open[-1], rest)
        elif word == "endif" and self._open:
            self._open.pop()
        else:
            return False
        return True

    def _next_arm(self, conditional: _Open, rest: Text) -> None:
        if conditional.earlier_was_taken is not True and conditional.is_taken is not False:
            conditional.earlier_was_taken = conditional.is_taken
        word, test = _first_word(rest)
        own = self._test(word, test) if word in _OPENERS else True
        if conditional.earlier_was_taken or own is False:
            conditional.is_taken = False
        elif conditional.earlier_was_taken is None:
            conditional.is_taken = None
        else:
            conditional.is_taken = own

    def _test(self, word: str, test: Text) -> bool | None:
        if word.endswith("def"):
            outcome = self._is_defined(self._scope.expand(test))
        else:
            outcome = self._are_equal(test)
        if outcome is None:
            return None
        return outcome != word.startswith("ifn")

    def _is_defined(self, name: Text) -> bool | None:
        variable = self._scope.variables.get(name.text)
        if variable and variable.value.text.strip() and is_known(variable.value.text):
            return True
        return None  # the user may give it

    def _are_equal(self, test: Text) -> bool | None:
        """A default is there to be changed, so it rules out neither arm."""
        if not (test.text.startswith("(") and test.text.endswith(")")):
            return None
        sides = [stripped(self._scope.expand(side)) for side in split_arguments(test.slice(1, -1))]
        if len(sides) != 2 or any(not is_known(side.text) or assumptions_of(side.place) for side in sides):
            return None
        return sides[0].text == sides[1].text


def _first_word(line: Text) -> tuple[str, Text]:
    word = re.match(r"\s*([a-z]+)(?=[\s(]|$)", line.text)
    if word is None:
        return "", line
    return word[1], stripped(line.slice(word.end()))
