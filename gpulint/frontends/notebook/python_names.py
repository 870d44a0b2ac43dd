"""The Python variables that IPython fills into a `!` line."""

from __future__ import annotations

import ast
import re

from gpulint.base.lazy_regex import regex
from gpulint.frontends.texts import decoded_at, substituted, used_at
from gpulint.python.builtin_parser import syntax_tree
from gpulint.text.source import Source
from gpulint.text.symbolic import Text, unknown_at

# A `$name` between single quotes is left to the shell.
_FIELD = regex(r"\{\{|\}\}|\{(?P<expression>[^{}]*)\}|\$\$(?=[\w.])|\$(?P<name>[\w.]+)(?=(?:[^']*+'[^']*+')*+[^']*+$)")
_FIRST_NAME = regex(r"\s*(?P<name>[A-Za-z_]\w*)\s*(?P<call>\()?")
_BINDERS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class PythonNames:
    """A name maps to its value as text, or to None if that is not a constant."""

    def __init__(self) -> None:
        self.values: dict[str, Text | None] = {}
        self.has_unseen = False  # some code may have set names that are not listed

    def run(self, code: Text) -> None:
        tree = syntax_tree(code.text)
        if tree is None:
            self.values = dict.fromkeys([*self.values, *re.findall(r"\w+", code.text)])
            return
        for statement in tree.body:
            self._forget_names_in(statement)
            self._take_constant(statement, code)

    def _forget_names_in(self, statement: ast.AST) -> None:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                self.values[node.id] = None
            elif isinstance(node, ast.arg):
                self.values[node.arg] = None
            elif isinstance(node, _BINDERS):
                self.values[node.name] = None
            elif isinstance(node, ast.alias):
                self.values[node.asname or node.name.partition(".")[0]] = None
                self.has_unseen = self.has_unseen or node.name == "*"

    def filled_in(self, line: Text) -> Text:
        """If any one field names no Python variable, IPython hands the whole line to the shell as it is."""
        if any(self._is_undefined(field["name"] or field["expression"] or "") for field in _FIELD.finditer(line.text)):
            return line
        return substituted(line, _FIELD, self._value_of)

    def _is_undefined(self, expression: str) -> bool:
        start = _FIRST_NAME.match(expression)
        if start is None or start["call"] or self.has_unseen:
            return False
        return start["name"] not in self.values

    def _value_of(self, field: re.Match[str], written: Text) -> Text:
        expression = field["name"] or field["expression"]
        if expression is None:  # a doubled brace or dollar
            return Text(written.text[0], written.place)
        value = self.values.get(expression.strip())
        if value is None:
            return unknown_at(written.place)
        return used_at(value, written.place)

    def _take_constant(self, statement: ast.stmt, code: Text) -> None:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=str() | int() | float()) as constant):
                self.values[name] = _placed(constant, code)


def _placed(constant: ast.Constant, code: Text) -> Text:
    lines = Source("", code.text)
    start = _offset(lines, constant.lineno, constant.col_offset)
    end = _offset(lines, constant.end_lineno or constant.lineno, constant.end_col_offset or 0)
    return decoded_at(str(constant.value), code.slice(start, end).place)


def _offset(lines: Source, line: int, byte_column: int) -> int:
    before = lines.line_text(line).encode()[:byte_column].decode()
    return lines.line_starts[line - 1] + len(before)
