"""Checks a rule's expressions at load and turns them into plain lists, which can be cached and interpreted.

Expressions are a small subset of Python, read by `ast.parse`. Nothing reaches `eval`.
"""

from __future__ import annotations

import ast
import re

from gpulint.base.spelling import did_you_mean
from gpulint.engine import operations
from gpulint.engine.doubtful_names import Doubts
from gpulint.engine.interpreter import Code
from gpulint.engine.operations import Checked, ExpressionError, common_type, item_type
from gpulint.engine.types import BOOL, NOTHING, NUMBER, TEXT, Type, facts_of, type_of
from gpulint.facts.problems import Problem
from gpulint.slurm.options.setting import Setting

Scope = dict[str, Type]

_LONGEST = 2000
_ARITHMETIC: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
}  # fmt: skip
_COMPARISONS: dict[type, str] = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.In: "in", ast.NotIn: "not in", ast.Is: "==", ast.IsNot: "!=",
}  # fmt: skip
_STRING = re.compile(r"""(?s)([rR]?)(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")""")
_FIELD = re.compile(r"""\{\{|\}\}|\{((?:[^{}'"]|'[^']*'|"[^"]*")*)\}|[{}]""")


def check_expression(text: str, scope: Scope, doubts: Doubts | None = None) -> Checked:
    """Raises ExpressionError. What only looks mistaken goes to `doubts`."""
    if len(text) > _LONGEST:
        raise ExpressionError(f"longer than {_LONGEST} characters")
    python = _STRING.sub(_keep_backslashes, text.strip())
    try:
        tree = ast.parse(f"({python}\n)", mode="eval").body
        return _Checker(scope, doubts or Doubts()).check(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", "it is nested too deeply")
        raise ExpressionError(f"not a valid expression: {cause}") from None


def check_template(text: str, scope: Scope, doubts: Doubts | None = None) -> Code:
    """Text with `{expression}` fields. `{{` and `}}` are plain braces."""
    code: Code = ["template"]
    position = 0
    for field in _FIELD.finditer(text):
        written, expression = field[0], field[1]
        if written in ("{", "}"):
            raise ExpressionError(f"a lone {written}; write {written * 2} for a plain one")
        code.append(["constant", text[position : field.start()]])
        if expression is None:
            code.append(["constant", written[0]])
        else:
            code.append(check_expression(expression, scope, doubts).code)
        position = field.end()
    code.append(["constant", text[position:]])
    return code


def _keep_backslashes(string: re.Match[str]) -> str:
    """Most strings are regular expressions, where `\\b` and `\\1` must not turn into control characters."""
    is_raw = bool(string[1])
    if is_raw:
        return string[0]
    return re.sub(r"(?s)\\(.)", _keep_backslash, string[0])


def _keep_backslash(escape: re.Match[str]) -> str:
    if escape[1] in "\\'\"nt":
        return escape[0]
    return "\\" + escape[0]


class _Checker:
    def __init__(self, scope: Scope, doubts: Doubts) -> None:
        self.scope = scope
        self.doubts = doubts

    def check(self, node: ast.expr) -> Checked:
        match node:
            case ast.Constant(value=None):
                return Checked(["constant", None], NOTHING)
            case ast.Constant(value=bool() | int() | float() | str() as value):
                return Checked(["constant", value], type_of(type(value)))
            case ast.Name():
                return self._name(node.id)
            case ast.Attribute():
                return self._fact(node)
            case ast.Subscript():
                return self._item(node)
            case ast.List() | ast.Tuple():
                return self._list(node.elts)
            case ast.IfExp():
                return self._choice(node)
            case ast.GeneratorExp() | ast.ListComp():
                return self._comprehension(node.elt, node.generators)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return self._call(name, self._check_all(node.args))
        return self._operator(node)

    def _operator(self, node: ast.expr) -> Checked:
        match node:
            case ast.BoolOp():
                return self._logic(node)
            case ast.UnaryOp(op=ast.Not()):
                return Checked(["not", self.check(node.operand).code], BOOL)
            case ast.UnaryOp(op=ast.USub()):
                zero = Checked(["constant", 0], NUMBER)
                return operations.arithmetic("-", zero, self.check(node.operand))
            case ast.BinOp() if type(node.op) in _ARITHMETIC:
                return operations.arithmetic(_ARITHMETIC[type(node.op)], self.check(node.left), self.check(node.right))
            case ast.Compare():
                return self._comparisons(node)
        raise ExpressionError(f"`{ast.unparse(node)}` is not part of the rule language")

    def _check_all(self, nodes: list[ast.expr]) -> list[Checked]:
        return [self.check(node) for node in nodes]

    def _name(self, name: str) -> Checked:
        if name not in self.scope:
            raise ExpressionError(f"unknown name `{name}`{did_you_mean(name, [*self.scope, 'True', 'False', 'None'])}")
        return Checked(["name", name], self.scope[name])

    def _fact(self, node: ast.Attribute) -> Checked:
        owner, name = self.check(node.value), node.attr
        facts = {}
        if owner.type.thing:
            facts = facts_of(owner.type.thing)
        if name not in facts:
            raise ExpressionError(f"`{ast.unparse(node.value)}` has no fact `{name}`{did_you_mean(name, facts)}")
        is_problem_kind = owner.type.thing is Problem and name == "kind"
        return Checked(["fact", owner.code, name], facts[name].type, is_problem_kind)

    def _item(self, node: ast.Subscript) -> Checked:
        owner, key = self.check(node.value), self.check(node.slice)
        wanted_key = TEXT if owner.type.is_mapping else NUMBER
        if owner.type.item is None or key.type != wanted_key:
            raise ExpressionError(f"cannot index {owner.type} by {key.type}")
        if _is_options(owner):
            self._doubt_options(key)
        return Checked(["item", owner.code, key.code], owner.type.item)

    def _call(self, name: str, arguments: list[Checked]) -> Checked:
        call = operations.call(name, arguments)
        if name in ("spell", "option_name"):
            self._doubt_options(arguments[1])
        return call

    def _list(self, nodes: list[ast.expr]) -> Checked:
        items = self._check_all(nodes)
        kind = common_type([item.type for item in items])
        return Checked(["list", *(item.code for item in items)], Type("list", kind))

    def _logic(self, node: ast.BoolOp) -> Checked:
        operands = self._check_all(node.values)
        codes = [operand.code for operand in operands]
        if isinstance(node.op, ast.And):
            return Checked(["and", *codes], BOOL)
        kinds = {operand.type for operand in operands} - {NOTHING}
        if len(kinds) == 1:  # `job.qos or 'normal'` is text
            return Checked(["or", *codes], kinds.pop())
        return Checked(["or", *codes], BOOL)

    def _comparisons(self, node: ast.Compare) -> Checked:
        sides = self._check_all([node.left, *node.comparators])
        tests = []
        for number, operator in enumerate(node.ops):
            name = _COMPARISONS[type(operator)]
            left, right = sides[number : number + 2]
            tests.append(operations.comparison(name, left, right))
            self._doubt_compared_names(name, left, right)
        if len(tests) == 1:
            return Checked(tests[0], BOOL)
        return Checked(["and", *tests], BOOL)

    def _choice(self, node: ast.IfExp) -> Checked:
        first, second, test = self._check_all([node.body, node.orelse, node.test])
        return Checked(["if", test.code, first.code, second.code], common_type([first.type, second.type]))

    def _comprehension(self, element: ast.expr, loops: list[ast.comprehension]) -> Checked:
        if not loops:
            item = self.check(element)
            return Checked(["list", item.code], Type("list", item.type))
        loop = loops[0]
        if not isinstance(loop.target, ast.Name):
            raise ExpressionError("a loop takes one plain name")
        items = self.check(loop.iter)
        inner = _Checker({**self.scope, loop.target.id: item_type(items.type)}, self.doubts)
        filters = [inner.check(test).code for test in loop.ifs]
        body = inner._comprehension(element, loops[1:])
        condition = ["and", ["constant", True], *filters]
        return Checked(["each", loop.target.id, items.code, condition, body.code], body.type)

    def _doubt_compared_names(self, operator: str, left: Checked, right: Checked) -> None:
        is_membership = operator in ("in", "not in")
        if is_membership and right.type == TEXT:  # a search for part of a text
            return
        if is_membership and _is_options(right):
            self._doubt_options(left)
        if left.is_problem_kind or right.is_problem_kind:
            for name in _strings_in(left.code) + _strings_in(right.code):
                self.doubts.check_kind(name)

    def _doubt_options(self, names: Checked) -> None:
        for name in _strings_in(names.code):
            self.doubts.check_option(name)


def _is_options(value: Checked) -> bool:
    return value.type == Type("mapping", type_of(Setting))


def _strings_in(code: Code) -> list[str]:
    """A constant string, or those that a list spells out."""
    items = code[1:] if code[0] == "list" else [code]
    return [item[1] for item in items if item[0] == "constant" and isinstance(item[1], str)]
