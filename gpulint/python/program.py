"""A Python program as one command runs it: its code, its arguments and its environment."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from gpulint.base.lazy import Record
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Unknown
from gpulint.python.codebase import Codebase
from gpulint.python.inputs import Inputs
from gpulint.python.modules import Module, Statement
from gpulint.python.reachability import WITH_GPU

ValueTest = Callable[[str], bool]  # False if this text cannot spell the value that is sought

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
        if not any(map(self.main.may_hold, packages)):
            return []
        return [item for item in self.code.outside_imports_of(self.main) if item.package in packages]

    def may_name(self, word: str) -> bool:
        """False only if none of its code has this text. Nothing is parsed."""
        return any(module.may_hold(word) for module in self.code.likely_modules)

    def may_call(self, names: Iterable[str]) -> bool:
        """False only if `calls` finds none of these. Nothing is parsed."""
        return any(_may_call(module, names) for module in self.code.likely_modules)

    def says(self, pattern: str) -> bool:
        """Whether the pattern is found in a name or a one-word string of its code. It must have no anchors."""
        return any(module.says(pattern) for module in self.code.modules_where(lambda module: module.may_hold(pattern)))

    def computes(self, pattern: str, word: str) -> bool:
        """Whether one of its operations is like the pattern, which has this word in it."""
        modules = self.code.modules_where(lambda module: module.may_hold(word))
        return any(module.computes(pattern, word) for module in modules)

    def calls(self, names: Iterable[str], giving: ValueTest | None = None) -> list[Statement]:
        """Its calls of these functions; `*` is a wildcard. Ask whether the program `reaches` one.

        `giving` is for the first two arguments, and only spares the parsing of modules.
        """
        names = tuple(names)
        functions = tuple(dict.fromkeys(map(_function_in, names)))

        def may_matter(module: Module) -> bool:
            return _may_call(module, names) and self._may_give(module, giving, functions=functions)

        found = []
        for module in self.code.modules_where(may_matter):
            found += module.calls_of(names)
        return found

    def calls_passing(self, keywords: Iterable[str], giving: ValueTest | None = None) -> list[Statement]:
        """Its calls that have one of these keyword arguments."""
        keywords = tuple(keywords)

        def may_matter(module: Module) -> bool:
            return any(map(module.may_pass, keywords)) and self._may_give(module, giving, keywords=keywords)

        found = []
        for module in self.code.modules_where(may_matter):
            found += module.calls_passing(keywords)
        return found

    def in_order(self, statements: Iterable[Statement]) -> list[Statement]:
        """Each once."""
        return sorted(set(statements), key=self.code.position_of)

    def variable_uses(self, pattern: str) -> list[VariableUse]:
        """What it does with the environment variables whose whole name fits the pattern."""

        def may_matter(module: Module) -> bool:
            return module.may_hold(pattern) and module.may_hold(_ENVIRONMENT)

        uses = []
        for module in self.code.modules_where(may_matter):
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
        from gpulint.python import call_graph

        return statement.is_unconditional and call_graph.reaches(self.code, statement, worst)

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

    def _may_give(
        self, module: Module, test: ValueTest | None, functions: tuple[str, ...] = (), keywords: tuple[str, ...] = ()
    ) -> bool:
        """A value is written in the module, or comes from the command line or the environment."""
        if test is None:
            return True
        behind = module.text_behind(functions, keywords)
        if behind is None:
            return True
        return bool(behind) and test("\n".join([behind, *self.inputs.named_in(behind)]))


def _function_in(name: str) -> str:
    """The text that a call of this name ends in."""
    return name.rpartition(".")[2].rpartition("*")[2]


def _may_call(module: Module, names: Iterable[str]) -> bool:
    """A call has the function's own name, and its package's."""
    for name in names:
        package = name.partition(".")[0]
        if module.may_call(_function_in(name)) and ("*" in package or module.may_hold(package)):
            return True
    return False
