"""Whether a run of a program gets to a statement. Functions go by their bare names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from gpulint.python.codebase import Codebase
from gpulint.python.modules import Module, Statement
from gpulint.python.reachability import BY_CALLBACK


def reaches(code: Codebase, statement: Statement, worst: int) -> bool:
    """Under conditions no less certain than `worst`. It goes back from callee to caller."""
    ways = [iter([statement])]
    seen = set()
    while ways:
        step = next(ways[-1], None)
        if step is None:
            ways.pop()
            continue
        function, is_inner, _ = step.data["scope"].removesuffix(".__init__").partition(".")
        if step.data["guard"] > worst or (is_inner and worst < BY_CALLBACK) or function in seen:
            continue
        if not function:
            if _runs_top_level(code, step.module):
                return True
            continue
        seen.add(function)
        if function == code.entry:
            return True
        # What is mentioned may be called unseen.
        if worst >= BY_CALLBACK and any(module.mentions(function) for module in _users(code, statement, function)):
            return True
        ways.append(_calls_of(code, _users(code, statement, function), function))
    return False


def _runs_top_level(code: Codebase, module: Module) -> bool:
    """An imported module skips its `__main__` block, which the summary does not set apart."""
    is_run_as_main = module is code.main and code.entry is None
    return is_run_as_main or not module.has_main_block


def _users(code: Codebase, statement: Statement, function: str) -> Iterable[Module]:
    """The modules that may use a function on the way to the statement. None but the main one leads into that."""
    if statement.module is code.main:
        return [code.main]
    return code.modules_where(lambda module: module.may_hold(function))


def _calls_of(code: Codebase, modules: Iterable[Module], function: str) -> Iterator[Statement]:
    """`model.train()` and `numpy.load()` do not call the program's own `train` or `load`."""
    for module in modules:
        for call in module.callers_of(function):
            if "." not in call.name or call.name.startswith(code.own_prefixes(module)):
                yield call
