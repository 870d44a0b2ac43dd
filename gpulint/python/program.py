"""A Python program as one command runs it: its code, its arguments and its environment."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import Any

from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Unknown
from gpulint.python.codebase import Codebase
from gpulint.python.inputs import Inputs
from gpulint.python.modules import Module, Statement
from gpulint.python.reachability import WITH_GPU

_ENVIRONMENT = "environ|getenv|putenv|unsetenv"
_ACTIONS = {
    "os.environ.__getitem__": "require",
    "os.environ.get": "get",
    "os.getenv": "get",
    "os.environ.__setitem__": "set",
    "os.putenv": "set",
    "os.environ.setdefault": "default",
    "os.environ.__delitem__": "remove",
    "os.environ.pop": "remove",
    "os.unsetenv": "remove",
}


class VariableUse(NamedTuple):
    """Something that the program does with an environment variable."""

    statement: Statement
    action: str  # require, get, set, default or remove
    name: str


class Program(Record):
    code: Codebase
    inputs: Inputs

    @property
    def main(self) -> Module:
        return self.code.main

    @property
    def arguments(self) -> list[str]:
        return self.inputs.arguments

    @property
    def is_readable(self) -> bool:
        return self.main.is_readable

    def imports(self) -> Iterator[Statement]:
        """Imports of what is not read as part of the program. `?` stands for a module that cannot be read."""
        return self.code.outside_imports()

    def main_imports(self, packages: list[str]) -> list[Statement]:
        """The main module's imports of these packages."""
        if not packages or not self.main.may_hold(_any_of(packages)):
            return []
        return [item for item in self.code.outside_imports_of(self.main) if item.package in packages]

    def may_name(self, word: str) -> bool:
        """False only if none of its code has this text. Nothing is parsed."""
        return any(word in module.text for module in self.code.likely_modules)

    def may_call(self, names: Iterable[str]) -> bool:
        """False only if `calls` finds none of these. Nothing is parsed."""
        return any(self.may_name(name.rpartition(".")[2].rpartition("*")[2]) for name in names)

    def says(self, pattern: str) -> bool:
        """Whether the pattern is found in a name or a one-word string of its code. It must have no anchors."""
        return any(module.says(pattern) for module in self.code.modules_holding(pattern))

    def computes(self, pattern: str, word: str) -> bool:
        """Whether one of its operations is like the pattern, which has this word in it."""
        return any(module.computes(pattern) for module in self.code.modules_holding(word))

    def calls(self, names: Iterable[str], giving: str = "") -> list[Statement]:
        """Its calls of these functions; `*` is a wildcard. Ask whether the program `reaches` one.

        `giving` is a pattern for a value that the caller looks for, and only spares the parsing of modules.
        """
        names = tuple(names)
        found = []
        for module in self._modules_that_may_give(giving, *_patterns_of_calls(names)):
            found += module.calls_of(names)
        return found

    def calls_passing(self, keywords: Iterable[str], giving: str = "") -> list[Statement]:
        """Its calls that have one of these keyword arguments."""
        keywords = tuple(keywords)
        found = []
        for module in self._modules_that_may_give(giving, _any_of(keywords) + r"[\s\\]*="):
            found += module.calls_passing(keywords)
        return found

    def in_order(self, statements: Iterable[Statement]) -> list[Statement]:
        """Each once."""
        return sorted(set(statements), key=self.code.position_of)

    def variable_uses(self, pattern: str) -> list[VariableUse]:
        """What it does with the environment variables whose whole name fits the pattern."""
        uses = []
        for module in self.code.modules_holding(_ENVIRONMENT, pattern):
            for call in module.calls_of(tuple(_ACTIONS)):
                name = self.argument(call, 0)
                if isinstance(name, str) and re.fullmatch(pattern, name):
                    uses.append(VariableUse(call, _ACTIONS[call.name], name))
        return uses

    def assignments(self, pattern: str) -> list[VariableUse]:
        """Where it sets those variables."""
        return [use for use in self.variable_uses(pattern) if use.action == "set"]

    def reaches(self, statement: Statement, worst: int = WITH_GPU) -> bool:
        """Whether a run of the program gets to a statement, under conditions no less certain than `worst`."""
        return statement.is_unconditional and self.code.guard_of(statement) <= worst

    def argument(self, call: Statement, key: str | int) -> Any:
        """A keyword or positional argument: its value, a Variable, Unknown, or None if it is not passed."""
        given = call.given(key)
        if given:
            return self.inputs.resolve(given[0])
        if call.data["is_open"]:
            return Unknown("the call's arguments come from a mapping")
        return None

    def defaults_behind(self, call: Statement, key: str | int) -> list[str]:
        """The argparse defaults that an argument's value rests on, each as a phrase."""
        return self.inputs.defaults_in(call.given(key))

    def _modules_that_may_give(self, value: str, *patterns: str) -> Iterator[Module]:
        """A value is written in the module, or comes from the command line or the environment."""
        sources = [value, _ENVIRONMENT]
        if re.search(value, " ".join(self.arguments)):
            sources.append("add_argument")
        return self.code.modules_holding(*patterns, "|".join(sources))


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, words)) + ")"


@functools.cache
def _patterns_of_calls(names: tuple[str, ...]) -> list[str]:
    """What a module's text must hold to make one of these calls: the function's own name, and its package's."""
    functions = [re.split(r"[.*]", name)[-1] for name in names]
    if not all(functions):
        return []
    patterns = [_any_of(functions) + r"[\s\\)]*(?:\(|as\b)"]  # it is called, or imported under another name
    packages = [name.partition(".")[0] for name in names]
    if not any("*" in package for package in packages):
        patterns.append(_any_of(packages))
    return patterns
