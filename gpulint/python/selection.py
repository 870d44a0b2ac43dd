"""Picks the statements of a module that the answer to one question can depend on. It may only err towards more.

It follows what expressions.py follows: imports, assignments, parameters and argparse's options.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable

from gpulint.base.lazy import lazy
from gpulint.python.outline import DEFINITIONS, Outline, Piece

IMPORTS = (ast.Import, ast.ImportFrom)

# Each may read the command line, or change what an option holds.
_ON_ALL_OPTIONS = (
    "*parse_args",
    "*parse_known_args",
    "*get_args",
    "set_defaults",
    "argv",
    "setattr",
    "vars",
    "__dict__",
)

Scope = tuple[str, ...]


class Selection:
    def __init__(self, outline: Outline) -> None:
        self.kept: set[Piece] = set()
        self._outline = outline
        self._pending: list[tuple[ast.AST, Scope]] = []  # expressions whose values are needed
        self._done: set[object] = set()
        self._binders: dict[str, dict[Scope, list[Piece]]] = {}  # by name, and by the scope that they bind it in

    def keep(self, pieces: Iterable[Piece]) -> None:
        """With the heads above them, and the imports that give their names a meaning."""
        pending = list(pieces)
        while pending:
            piece = pending.pop()
            if piece in self.kept or piece.parent is None:
                continue
            self.kept.add(piece)
            pending.append(piece.parent)
            if not isinstance(piece.node, IMPORTS):
                for name in piece.names:
                    pending += self._imports.get(name, ())

    def keep_with_values(self, pieces: Iterable[Piece]) -> None:
        """And with all that the arguments of their calls may get their values from."""
        self._want_arguments(pieces)
        while self._pending:
            self._follow(*self._pending.pop())

    def uses_of(self, pattern: str) -> list[Piece]:
        """The pieces with an identifier like this, or with a name under which one is imported."""
        names = self._outline.words_like(pattern)
        found = []
        for name in names:  # it grows on the way
            found += self._outline.naming(name)
            names += [alias for alias in self._aliases_of(name) if alias not in names]
        return found

    @lazy
    def _imports(self) -> dict[str, list[Piece]]:
        """By each name that they bind."""
        imports = defaultdict(list)
        for piece in self._outline.pieces:
            if isinstance(piece.node, IMPORTS):
                for alias in piece.node.names:
                    imports[alias.asname or alias.name].append(piece)
        return imports

    def _aliases_of(self, name: str) -> list[str]:
        aliases = []
        for piece in self._outline.naming(name):
            if isinstance(piece.node, IMPORTS):
                aliases += [alias.asname for alias in piece.node.names if alias.asname and name in alias.name]
        return aliases

    def _is_new(self, *task: object) -> bool:
        is_new = task not in self._done
        self._done.add(task)
        return is_new

    def _want_arguments(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            if not self._is_new("arguments", piece):
                continue
            self.keep([piece])
            self._want_assigned_value(piece)  # of `os.environ[name] = value`
            for part in piece.parts:
                if isinstance(part, ast.Call):
                    self._pending += [(argument, piece.scope) for argument in (*part.args, *part.keywords)]
                elif isinstance(part, ast.Subscript):
                    self._pending.append((part.slice, piece.scope))

    def _want_assigned_value(self, piece: Piece) -> None:
        if isinstance(piece.node, (ast.Assign, ast.AnnAssign)) and piece.node.value:
            self._pending.append((piece.node.value, piece.scope))

    def _follow(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.Name(id=name):
                self._follow_name(name, scope)
            case ast.Attribute(value=ast.Name(id=owner), attr=attribute):
                self._follow_option(owner, attribute, scope)
            case ast.Call(func=callee, args=arguments, keywords=keywords):
                # Of any call, only the first argument and the object that it is a method of may give the value.
                self._pending += [(first, scope) for first in (*arguments[:1], *keywords[:1])]
                if isinstance(callee, ast.Attribute):
                    self._pending.append((callee.value, scope))
            case _:
                self._pending += [(child, scope) for child in ast.iter_child_nodes(node)]

    def _follow_name(self, name: str, scope: Scope) -> None:
        for piece in self._bindings(name, scope, purpose="value"):
            self.keep([piece])
            self._want_assigned_value(piece)
            if isinstance(piece.node, DEFINITIONS):
                self._follow_parameter((*piece.scope, piece.node.name))

    def _bindings(self, name: str, scope: Scope, purpose: str) -> list[Piece]:
        """Those that this scope can see, and that have not been asked for with this purpose."""
        if name not in self._binders:
            self._binders[name] = defaultdict(list)
            for piece in self._outline.naming(name):
                if _binds(piece, name):
                    self._binders[name][_home_of(piece)].append(piece)
        found = []
        for depth in range(len(scope) + 1):
            if self._is_new(purpose, name, scope[:depth]):
                found += self._binders[name][scope[:depth]]
        return found

    def _follow_parameter(self, function: Scope) -> None:
        """It has the value that the function's only caller gives it, unless the function is handed on."""
        if not self._is_new("callers", function):
            return
        uses = self._outline.naming(function[-1])
        self.keep(piece for piece in uses if isinstance(piece.node, DEFINITIONS) and piece.scope == function[:-1])
        self._want_arguments(piece for piece in uses if piece.names.issuperset(function))

    def _follow_option(self, owner: str, attribute: str, scope: Scope) -> None:
        for piece in self._bindings(owner, scope, purpose="namespace"):
            self.keep([piece, *self._definitions_named_in(piece)])
        if self._is_new("options"):
            for pattern in _ON_ALL_OPTIONS:
                self.keep(self.uses_of(pattern))
            self._want_arguments(self._declarations.get(None, ()))
        if self._is_new("option", attribute):
            self.keep(piece for piece in self._outline.naming(attribute) if _assigns_attribute(piece, attribute))
            self._want_arguments(self._declarations.get(attribute, ()))

    def _definitions_named_in(self, piece: Piece) -> list[Piece]:
        """`args = read_options()` holds the options if that function is the module's own."""
        if not isinstance(piece.node, (ast.Assign, ast.AnnAssign)) or not isinstance(piece.node.value, ast.Call):
            return []
        callee = piece.node.value.func
        name = getattr(callee, "id", None) or getattr(callee, "attr", "")
        return [use for use in self._outline.naming(name) if isinstance(use.node, DEFINITIONS)]

    @lazy
    def _declarations(self) -> dict[str | None, list[Piece]]:
        """The `add_argument` calls, by each attribute that they may declare. None is for any."""
        declarations = defaultdict(list)
        for piece in self._outline.naming("add_argument"):
            for attribute in _declared_by(piece):
                declarations[attribute].append(piece)
        return declarations


def _binds(piece: Piece, name: str) -> bool:
    if isinstance(piece.node, ast.Global):
        return True
    for part in piece.parts:
        match part:
            case ast.Name(id=bound, ctx=ast.Store()) | ast.arg(arg=bound) | ast.ExceptHandler(name=bound):
                if bound == name:
                    return True
    return False


def _home_of(binding: Piece) -> Scope:
    if isinstance(binding.node, ast.Global):
        return ()
    if isinstance(binding.node, DEFINITIONS):  # it binds its parameters
        return (*binding.scope, binding.node.name)
    return binding.scope


def _assigns_attribute(piece: Piece, name: str) -> bool:
    attributes = [part for part in piece.parts if isinstance(part, ast.Attribute) and part.attr == name]
    return any(isinstance(attribute.ctx, ast.Store) for attribute in attributes)


def _declared_by(piece: Piece) -> set[str | None]:
    match piece.node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(), "add_argument"), flags, keywords)):
            names = [*flags, *(keyword.value for keyword in keywords if keyword.arg == "dest")]
            return set(map(_attribute_for, names))
    return {None}


def _attribute_for(flag: ast.expr) -> str | None:
    if isinstance(flag, ast.Constant):
        return str(flag.value).lstrip("-").replace("-", "_")
    return None
