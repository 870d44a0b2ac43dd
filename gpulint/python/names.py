"""The names of one Python module: what is imported, assigned and passed under each."""

from __future__ import annotations

import libcst as cst
from libcst.helpers import get_full_name_for_node

from gpulint.base.tuples import NamedTuple
from gpulint.python.reachability import ALWAYS, SOMETIMES, WITH_GPU

SPAWN = "torch.multiprocessing.spawn"
TOP_LEVEL = ""  # the scope of a module's own statements
_RUNNERS = (SPAWN, "fire.Fire", "typer.run", "absl.app.run")  # each calls the function that it is given


class Located(NamedTuple):
    """A call, the function or class that it is in, and how certain it is to run once that is entered."""

    call: cst.Call
    scope: str
    guard: int


def dotted(node: cst.CSTNode) -> str:
    """`a.b.c` as text. Empty for any other expression."""
    if isinstance(node, cst.Name):
        return node.value
    if not isinstance(node, cst.Attribute):
        return ""
    owner = dotted(node.value)
    if not owner:
        return ""
    return f"{owner}.{node.attr.value}"


def imported_module(node: cst.ImportFrom) -> str:
    """A relative one starts with its dots."""
    dots = "." * len(node.relative)
    if node.module is None:
        return dots
    return dots + dotted(node.module)


def method_name(call: cst.Call) -> str:
    if isinstance(call.func, cst.Attribute):
        return call.func.attr.value
    return ""


class Names:
    """Filled in as the module is walked, and asked afterwards."""

    def __init__(self) -> None:
        self.aliases: dict[str, str] = {}
        self.parameters: dict[str, list[str]] = {}  # by function
        self.callers: dict[str, list[Located]] = {}  # by function
        self.bindings: dict[tuple[str, str], list[cst.BaseExpression | None]] = {}  # by scope and name
        self.assigned_attributes: set[str] = set()
        self.mentioned: set[str] = set()  # used other than by being called
        self._namespaces: set[str] = set()

    def full_name(self, node: cst.CSTNode) -> str:
        """The dotted name, with import aliases undone."""
        head, dot, rest = dotted(node).partition(".")
        return self.aliases.get(head, head) + dot + rest

    def guard_of(self, test: cst.BaseExpression) -> int:
        """How certain the body of an `if` with this test is to run."""
        if isinstance(test, cst.Comparison) and dotted(test.left) == "__name__":
            return ALWAYS
        if isinstance(test, cst.Call) and self.full_name(test.func).endswith("cuda.is_available"):
            return WITH_GPU
        return SOMETIMES

    def function_run_by(self, call: cst.Call) -> str:
        """The `main` of `typer.run(main)` and the like."""
        if call.args and self.full_name(call.func) in _RUNNERS:
            return self.full_name(call.args[0].value)
        return ""

    def bind(self, target: cst.BaseExpression, value: cst.BaseExpression | None, scope: str) -> None:
        """Note an assignment. The value is None if it cannot be told."""
        if isinstance(target, (cst.Tuple, cst.List)):
            self._bind_each(target, value, scope)
        elif isinstance(target, cst.Attribute):
            self.assigned_attributes.add(target.attr.value)
        elif isinstance(target, cst.Name):
            self.bindings.setdefault((scope, target.value), []).append(value)
            if _parses_command_line(value):
                self._namespaces.add(target.value)

    def _bind_each(self, target: cst.Tuple | cst.List, value: cst.BaseExpression | None, scope: str) -> None:
        if not (isinstance(value, cst.Call) and dotted(value.func).endswith("parse_known_args")):
            value = None
        for element in target.elements:
            self.bind(element.value, value, scope)
            value = None  # only the first of `args, rest = parser.parse_known_args()` is known

    def home_of(self, name: str, scope: str) -> str:
        """The scope whose assignments give a name its value here."""
        if (scope, name) in self.bindings:
            return scope
        outer, is_nested, _ = scope.rpartition(".")
        if is_nested and (outer, name) in self.bindings:
            return scope  # which has no value for it: an enclosing function's variable is not followed
        return TOP_LEVEL

    def is_namespace(self, name: str, scope: str) -> bool:
        """It holds the parsed command line. By custom `args` does, when this module's own functions hand it on."""
        if name in self._namespaces:
            return True
        values = self.bindings.get((scope, name)) or self.bindings.get((TOP_LEVEL, name), [])
        if name != "args" or len(values) != 1:
            return False
        value = values[0]
        if value is None:
            return True
        return isinstance(value, cst.Call) and dotted(value.func) in self.parameters


def _parses_command_line(value: cst.BaseExpression | None) -> bool:
    if not isinstance(value, cst.Call):
        return False
    called = get_full_name_for_node(value.func) or ""
    return called.endswith(("parse_args", "parse_known_args", "get_args"))
