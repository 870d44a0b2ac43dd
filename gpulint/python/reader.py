"""Reduces a Python module to its imports and calls, as JSON data. The only importer of libcst.

A value is None if unknown, or one of ["constant", value], ["name", dotted], ["option", dest, default],
["variable", name], ["call", dotted], ["rank", count], ["text", *parts], ["list", *items].
"""

from __future__ import annotations

import ast
import dataclasses
import functools
import re
import warnings
from typing import Any

import libcst as cst
from libcst.helpers import get_full_name_for_node

from gpulint.python.guards import ALWAYS, SOMETIMES, WITH_GPU

Value = list[Any] | None
_LAYOUT = re.compile(
    r".*(whitespace|lines|line|header|footer|indent).*|[lr](par|bracket|brace)|comma|semicolon|equal|dot|operator"
    r"|attr|keyword"  # names, but not of anything in this module
)
_NOTED = frozenset(
    (cst.Call, cst.Assign, cst.AnnAssign, cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr, cst.AsName, cst.Global)
)
_CONDITIONAL = frozenset((cst.BooleanOperation, cst.Lambda, cst.Match))
_SPAWN = "torch.multiprocessing.spawn"
_RUNNERS = (_SPAWN, "fire.Fire", "typer.run", "absl.app.run")  # each calls the function that it is given
_SETS_OPTIONS_UNSEEN = re.compile(
    r"(?:vars\(\w+\)|__dict__)\.update\(|setattr\((?:arg|opt)|set_defaults\(\*|sys\.argv *\+?= "
    r"|parse_(?:known_)?args\((?!\)|(?:args=)?(?:sys\.argv\[1:\]|argv)\))"
)


def summarise(text: str) -> dict[str, Any] | None:
    """None if the text is not Python that can be read safely."""
    module = _parse(text)
    try:
        return _Reader(module, text).summary() if module else None
    except RecursionError:
        return None


def positions(text: str) -> list[list[int]]:
    """Start line, column, end line and column of each entry that `summarise` numbers. Slow, so asked for apart."""
    from libcst.metadata import MetadataWrapper, PositionProvider

    module = _parse(text)
    assert module is not None
    reader = _Reader(module, text)
    reader.summary()
    ranges = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    return [[(at := ranges[node]).start.line, at.start.column, at.end.line, at.end.column] for node in reader.numbered]


def _parse(text: str) -> cst.Module | None:
    # libcst's native parser overflows its stack on deep nesting, which Python's own reports calmly.
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
        if _depth(tree) > 100:
            return None
    except SyntaxError:  # it may be a newer Python than this one
        if max(map(len, text.splitlines()), default=0) > 1000 or _bracket_depth(text) > 30:
            return None
    except (RecursionError, MemoryError, ValueError):
        return None
    try:
        return cst.parse_module(text)
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError, ValueError):
        return None


def _depth(tree: ast.AST) -> int:
    level, depth = [tree], 0
    while level:
        level, depth = [child for node in level for child in ast.iter_child_nodes(node)], depth + 1
    return depth


def _bracket_depth(text: str) -> int:
    depth = deepest = 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        deepest = max(deepest, depth)
    return deepest


@functools.cache
def _child_fields(kind: type) -> list[str]:
    fields = dataclasses.fields(kind) if issubclass(kind, cst.CSTNode) else ()
    return [field.name for field in fields if not _LAYOUT.fullmatch(field.name)]


def _dotted(node: cst.CSTNode) -> str | None:
    if isinstance(node, cst.Attribute):
        owner = _dotted(node.value)
        return owner and f"{owner}.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else None


class _Reader:
    def __init__(self, module: cst.Module, text: str) -> None:
        self.module = module
        self.has_plain_options = not _SETS_OPTIONS_UNSEEN.search(text)
        self.parameters: dict[str, list[str]] = {}
        self.callers: dict[str, list[tuple[cst.Call, str]]] = {}
        self.numbered: list[cst.CSTNode] = []
        self.aliases: dict[str, str] = {}
        self.imports: list[dict[str, Any]] = []
        self.calls: list[tuple[cst.Call, str, int]] = []
        self.exports: list[tuple[cst.Assign, cst.Subscript, str, int]] = []
        self.bindings: dict[tuple[str, str], list[cst.BaseExpression | None]] = {}
        self.options: dict[str, list[Any] | None] = {}
        self.namespaces: set[str] = set()
        self.mentioned: set[str] = set()

    def summary(self) -> dict[str, Any]:
        self._walk(self.module, "", ALWAYS)
        for call, scope, _ in self.calls:
            self.callers.setdefault(self._function_run_by(call) or self._name(call.func) or "", []).append(
                (call, scope)
            )
        for call, scope, _ in self.calls if self.has_plain_options else ():
            self._declare_option(call, scope)
        calls = [self._call(*entry) for entry in self.calls]
        for call, scope, guard in self.calls:
            if name := self._function_run_by(call):
                calls.append(self._entry(call, scope, guard, name=name, arguments=[], keywords={}, is_open=True))
        for statement, target, scope, guard in self.exports:
            arguments = [self._subscript(target, scope), self._value(statement.value, scope)]
            calls.append(
                self._entry(statement, scope, guard, name="os.putenv", arguments=arguments, keywords={}, is_open=False)
            )
        return {"imports": self.imports, "calls": calls, "mentioned": sorted(self.mentioned)}

    def _entry(self, node: cst.CSTNode, scope: str, guard: int, **details: Any) -> dict[str, Any]:
        self.numbered.append(node)
        return {"number": len(self.numbered) - 1, "scope": scope, "guard": guard, **details}

    def _walk(self, node: Any, scope: str, guard: int) -> None:
        kind = type(node)  # libcst's classes are slow to test with isinstance
        if kind is list or kind is tuple:
            for child in node:
                self._walk(child, scope, guard)
                if type(child) is cst.If and _leaves(child):
                    guard = SOMETIMES
        elif kind is cst.Name:
            self.mentioned.add(node.value)
        elif kind is cst.If or kind is cst.IfExp:
            self._walk(node.test, scope, guard)
            if not (_dotted(node.test) or "").endswith("TYPE_CHECKING"):
                self._walk(node.body, scope, max(guard, self._guard_of(node.test)))
            self._walk(node.orelse, scope, SOMETIMES)
        elif kind is cst.FunctionDef or kind is cst.ClassDef:
            name = f"{scope}.{node.name.value}".lstrip(".")
            parameters = getattr(node, "params", None) or cst.Parameters()
            listed = (*parameters.posonly_params, *parameters.params, *parameters.kwonly_params)
            for parameter in listed:
                self._bind(parameter.name, None, name)
            if not node.decorators and name not in self.parameters:
                self.parameters[name] = [parameter.name.value for parameter in listed]
            self._walk(node.body, name, ALWAYS)
        elif kind is cst.Import or kind is cst.ImportFrom:
            self._import(node, scope, guard)
        elif fields := _child_fields(node.__class__):
            if kind in _NOTED:
                self._note(node, scope, guard)
            if kind in _CONDITIONAL or (kind is cst.Try and node.handlers):
                guard = SOMETIMES
            for field in ("args",) if kind is cst.Call and type(node.func) is cst.Name else fields:
                if (child := getattr(node, field)) is not None:
                    self._walk(child, scope, guard)

    def _guard_of(self, test: cst.BaseExpression) -> int:
        if isinstance(test, cst.Comparison) and _dotted(test.left) == "__name__":
            return ALWAYS
        is_gpu_test = isinstance(test, cst.Call) and (self._name(test.func) or "").endswith("cuda.is_available")
        return WITH_GPU if is_gpu_test else SOMETIMES

    def _note(self, node: cst.CSTNode, scope: str, guard: int) -> None:
        if isinstance(node, cst.Call):
            self.calls.append((node, scope, guard))
        elif isinstance(node, cst.Assign):
            for target in (target.target for target in node.targets):
                self._bind(target, node.value, scope)
                if isinstance(target, cst.Subscript) and self._name(target.value) == "os.environ":
                    self.exports.append((node, target, scope, guard))
        elif isinstance(node, cst.AnnAssign) and node.value:
            self._bind(node.target, node.value, scope)
        elif isinstance(node, (cst.AugAssign, cst.For, cst.CompFor, cst.NamedExpr)):
            self._bind(node.target, None, scope)
        elif isinstance(node, cst.AsName):
            self._bind(node.name, None, scope)
        elif isinstance(node, cst.Global):
            for item in node.names:
                self._bind(item.name, None, "")

    def _bind(self, target: cst.BaseExpression, value: cst.BaseExpression | None, scope: str) -> None:
        if isinstance(target, (cst.Tuple, cst.List)):
            is_parsed = isinstance(value, cst.Call) and (_dotted(value.func) or "").endswith("parse_known_args")
            for number, element in enumerate(target.elements):
                self._bind(element.value, value if is_parsed and number == 0 else None, scope)
        elif isinstance(target, cst.Attribute):
            self.options[target.attr.value] = None  # `args.workers = ...` overrides the command line
        elif isinstance(target, cst.Name):
            self.bindings.setdefault((scope, target.value), []).append(value)
            called = get_full_name_for_node(value.func) or "" if isinstance(value, cst.Call) else ""
            if called.endswith(("parse_args", "parse_known_args", "get_args")):
                self.namespaces.add(target.value)

    def _import(self, node: cst.Import | cst.ImportFrom, scope: str, guard: int) -> None:
        aliases = [] if isinstance(node.names, cst.ImportStar) else node.names
        base = (
            "." * len(node.relative) + (_dotted(node.module) or "" if node.module else "")
            if isinstance(node, cst.ImportFrom)
            else None
        )
        for alias in aliases:
            name = alias.evaluated_name
            if base is not None or alias.evaluated_alias:
                self.aliases[alias.evaluated_alias or name] = name if base is None else f"{base}.{name}"
            if base is None:
                self.imports.append(self._entry(node, scope, guard, module=name, names=[]))
        if base is not None:
            self.imports.append(
                self._entry(node, scope, guard, module=base, names=[alias.evaluated_name for alias in aliases])
            )

    def _name(self, node: cst.CSTNode) -> str | None:
        """The dotted name, with import aliases undone."""
        head, dot, rest = (_dotted(node) or "").partition(".")
        return self.aliases.get(head, head) + dot + rest or None

    def _function_run_by(self, call: cst.Call) -> str | None:
        return self._name(call.args[0].value) if call.args and self._name(call.func) in _RUNNERS else None

    def _call(self, call: cst.Call, scope: str, guard: int) -> dict[str, Any]:
        name = self._name(call.func) or (f"?.{call.func.attr.value}" if isinstance(call.func, cst.Attribute) else "?")
        return self._entry(
            call,
            scope,
            guard,
            name=name,
            arguments=[self._value(item.value, scope) for item in call.args if not item.keyword and not item.star],
            keywords={item.keyword.value: self._value(item.value, scope) for item in call.args if item.keyword},
            is_open=any(item.star for item in call.args),
        )

    def _declare_option(self, call: cst.Call, scope: str) -> None:
        method = call.func.attr.value if isinstance(call.func, cst.Attribute) else ""
        keywords = {item.keyword.value: self._value(item.value, scope) for item in call.args if item.keyword}
        if method == "set_defaults":
            self.options |= dict.fromkeys(keywords)
        values = (
            [self._value(item.value, scope) for item in call.args if not item.keyword]
            if method == "add_argument"
            else []
        )
        flags = [value[1] for value in values if value and value[0] == "constant" and str(value[1]).startswith("-")]
        if flags:
            named = keywords.get("dest")
            longest = next((flag for flag in flags if flag.startswith("--")), flags[0])
            name = str(named[1]) if named else longest.lstrip("-").replace("-", "_")
            is_plain = name not in self.options and not keywords.keys() & {"action", "nargs"}
            self.options[name] = ["option", flags, keywords.get("default")] if is_plain else None

    def _subscript(self, node: cst.Subscript, scope: str) -> Value:
        index = node.slice[0].slice
        return self._value(index.value, scope) if isinstance(index, cst.Index) else None

    def _value(self, node: cst.CSTNode, scope: str, depth: int = 0) -> Value:
        def inner(child: cst.CSTNode) -> Value:
            return self._value(child, scope, depth + 1)

        if depth > 8:
            return None
        if isinstance(node, (cst.Integer, cst.SimpleString)):
            return _literal(node.value)
        if (
            isinstance(node, cst.UnaryOperation)
            and isinstance(node.operator, cst.Minus)
            and isinstance(node.expression, cst.Integer)
        ):
            return _literal("-" + node.expression.value)
        if isinstance(node, cst.Name):
            return self._bound_value(node.value, scope, depth)
        if isinstance(node, cst.Attribute):
            return (
                self.options.get(node.attr.value)
                if self._is_namespace(_dotted(node.value) or "", scope)
                else ["name", self._name(node)]
            )
        if isinstance(node, cst.FormattedString):
            return [
                "text",
                *(
                    inner(part.expression)
                    if isinstance(part, cst.FormattedStringExpression)
                    else ["constant", getattr(part, "value", "")]
                    for part in node.parts
                ),
            ]
        if isinstance(node, cst.BinaryOperation) and inner(node.left) in (
            ["constant", "cuda:"],
            ["constant", "cuda:%d"],
        ):
            return ["text", ["constant", "cuda:"], inner(node.right)]
        if isinstance(node, (cst.List, cst.Tuple)) and len(node.elements) <= 16:
            return [
                "list",
                *(inner(element.value) if isinstance(element, cst.Element) else None for element in node.elements),
            ]
        if isinstance(node, cst.IfExp) and self._guard_of(node.test) == WITH_GPU:
            return inner(node.body)
        if isinstance(node, cst.Subscript) and self._name(node.value) == "os.environ":
            return _variable(self._subscript(node, scope))
        if not isinstance(node, cst.Call):
            return None
        name, first = self._name(node.func), inner(node.args[0].value) if node.args else None
        if name in ("os.getenv", "os.environ.get"):
            return _variable(first)
        if isinstance(node.func, cst.Attribute) and inner(node.func.value) == ["constant", "cuda:{}"]:
            return ["text", ["constant", "cuda:"], first]
        return first if name in ("int", "str", "torch.device") and len(node.args) == 1 else ["call", name]

    def _bound_value(self, name: str, scope: str, depth: int) -> Value:
        if name in ("True", "False", "None"):
            return _literal(name)
        home = (
            scope
            if (scope, name) in self.bindings or ("." in scope and (scope.rpartition(".")[0], name) in self.bindings)
            else ""
        )
        values = self.bindings.get((home, name), [])
        if not values and name in self.aliases:
            return ["name", self.aliases[name]]
        if values == [None] and name in self.parameters.get(home, ()):
            return self._passed_value(home, name, depth)
        return self._value(values[0], home, depth + 1) if len(values) == 1 and values[0] else None

    def _passed_value(self, function: str, parameter: str, depth: int) -> Value:
        """What a function's only caller passes to it."""
        if len(self.callers.get(function, ())) != 1:
            return None
        ((call, scope),), position = self.callers[function], self.parameters[function].index(parameter)
        given = {item.keyword.value if item.keyword else number: item.value for number, item in enumerate(call.args)}
        if self._name(call.func) == _SPAWN:
            count = given.get("nprocs") or given.get(2)
            return ["rank", self._value(count, scope, depth + 1)] if count and position == 0 else None
        if function in self.mentioned or any(item.star for item in call.args):
            return None
        value = given.get(parameter) or given.get(position)
        return self._value(value, scope, depth + 1) if value else None

    def _is_namespace(self, name: str, scope: str) -> bool:
        """It holds the parsed command line. By custom `args` does, when this module's own functions hand it on."""
        values = self.bindings.get((scope, name)) or self.bindings.get(("", name), [])
        return name in self.namespaces or (
            name == "args"
            and len(values) == 1
            and (
                values[0] is None
                or (isinstance(values[0], cst.Call) and (_dotted(values[0].func) or "") in self.parameters)
            )
        )


def _literal(code: str) -> Value:
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(code) if len(code) < 200 else b""
    except (SyntaxError, ValueError):
        return None
    return None if isinstance(value, bytes) else ["constant", value]


def _variable(name: Value) -> Value:
    return ["variable", name[1]] if name and name[0] == "constant" else None


def _leaves(node: cst.If) -> bool:
    """Its body ends the function or the program, and not as a failure."""
    for statement in node.body.body:
        for part in statement.body if isinstance(statement, cst.SimpleStatementLine) else [statement]:
            call = part.value if isinstance(part, cst.Expr) else None
            if isinstance(call, cst.Call) and _dotted(call.func) in ("sys.exit", "exit", "quit"):
                return not call.args or getattr(call.args[0].value, "value", None) == "0"
            if isinstance(part, (cst.Return, cst.Continue)):
                return True
    return False
