"""One case of a rule, ready to run. Each part is compiled when it is first needed."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator
from typing import Any

from gpulint.base.lazy import lazy
from gpulint.base.tuples import NamedTuple
from gpulint.base.values import Unknown
from gpulint.engine.interpreter import Code, Compiled, Scope, compile_code
from gpulint.engine.rule import Data, Rule


class Names(dict[str, Any]):
    """A rule's names. The script is kept under the empty name, and its facts are computed when first asked for."""

    def __missing__(self, name: str) -> Any:
        value = self[name] = getattr(self[""], name)
        return value


class Binding(NamedTuple):
    """One choice of an item for each loop. If a list is unknown, the names from that loop on are missing."""

    scope: Scope
    unknown_list: Unknown | None = None


class Bindings(dict[tuple[str, ...], list[Binding]]):
    """What each nest of loops runs over in one script. Many rules have the same loops, so each is gone through once."""

    def __init__(self, script: object) -> None:
        self[()] = [Binding(Names({"": script}))]

    def __missing__(self, loops: tuple[str, ...]) -> list[Binding]:
        bindings = []
        for outer in self[loops[:-1]]:
            bindings += _within(outer, loops[-1])
        self[loops] = bindings
        return bindings


def _within(outer: Binding, loop: str) -> list[Binding]:
    if outer.unknown_list:
        return [outer]
    name, collection = _compiled_loop(loop)
    items = collection(outer.scope)
    if isinstance(items, Unknown):
        return [Binding(outer.scope, items)]
    return [Binding(Names(outer.scope, **{name: item})) for item in items or ()]


@functools.cache
def _compiled_loop(text: str) -> tuple[str, Compiled]:
    name, code = json.loads(text)
    return name, compile_code(code)


@functools.cache
def _compiled(text: str) -> Compiled:
    return compile_code(json.loads(text))


class Case:
    def __init__(self, rule: Rule, number: int) -> None:
        self.rule = rule
        self.number = number
        loops, self.conditions = rule.outline.cases[number]
        self.loops = tuple(loops)

    @lazy
    def data(self) -> Data:
        data: Data = self.rule.data["cases"][self.number]
        return data

    @property
    def first_name(self) -> str:
        return _compiled_loop(self.loops[0])[0]

    def verdict(self, scope: Scope) -> bool | Unknown:
        """A false condition settles it, even after an unknown one."""
        unknown = None
        for condition in self.conditions:
            value = _compiled(condition)(scope)
            if type(value) is Unknown:
                unknown = unknown or value
            elif not value:
                return False
        return unknown or True

    @lazy
    def message(self) -> Compiled:
        return compile_code(self.data["message"])

    @lazy
    def help(self) -> Compiled:
        return compile_code(self.data["help"])

    @lazy
    def facts_read(self) -> list[tuple[Compiled, str]]:
        """Each fact of its loops' things that decides whether it fires, as its owner and its name."""
        names = {name for name, _ in self.data["for"]}
        facts: dict[str, Code] = {}
        for code in [*self.data["when"], *(code for _, code in self.data["for"])]:
            facts |= {repr(fact): fact for fact in _facts_in(code, names)}
        return [(compile_code(owner), name) for _, owner, name in facts.values()]


def cases_of(rule: Rule) -> list[Case]:
    return [Case(rule, number) for number in range(len(rule.outline.cases))]


def _facts_in(code: Code, names: set[str]) -> Iterator[Code]:
    if code[0] == "fact" and _is_path(code[1], names):
        yield code
    if code[0] == "each":
        names = names - {code[1]}
    for part in code:
        if isinstance(part, list):
            yield from _facts_in(part, names)


def _is_path(code: Code, names: set[str]) -> bool:
    """Such as `job`, `step.job` or `job.options['time']`."""
    if code[0] == "name":
        return code[1] in names
    if code[0] == "fact" or (code[0] == "item" and code[2][0] == "constant"):
        return _is_path(code[1], names)
    return False
