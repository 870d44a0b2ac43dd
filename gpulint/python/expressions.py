"""What the expressions of one Python module stand for, as JSON data.

A value is None if it is unknown. Otherwise it is a list that starts with its kind:

    ["constant", 8]                     ["name", "torch.bfloat16"]      ["call", "torch.distributed.get_rank"]
    ["option", ["--workers"], default]  ["variable", "LOCAL_RANK"]      ["rank", processes]
    ["text", *parts]                    ["list", *items]
"""

from __future__ import annotations

from typing import Any

import libcst as cst

from gpulint.python.builtin_parser import literal_value
from gpulint.python.names import SPAWN, Names, dotted, method_name
from gpulint.python.reachability import WITH_GPU

Value = list[Any] | None

_DEEPEST = 8
_LONGEST_LIST = 16
_LONGEST_LITERAL = 200
_CONVERSIONS = ("int", "str", "torch.device")  # for our purposes, each gives back what it is given
_CUDA_PREFIX = ["constant", "cuda:"]
_CUDA_TEMPLATE = ["constant", "cuda:{}"]


class Expressions:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._options: dict[str, Value] = {}  # argparse's, by the attribute that holds each

    def declare_option(self, call: cst.Call, scope: str) -> None:
        """Take note of an `add_argument` or a `set_defaults`."""
        method = method_name(call)
        if method == "set_defaults":
            self._options |= dict.fromkeys(self.keywords(call, scope))
        if method != "add_argument":
            return
        flags = [value[1] for value in self.arguments(call, scope) if _is_flag(value) and value]
        if not flags:
            return
        keywords = self.keywords(call, scope)
        attribute = _destination(flags, keywords.get("dest"))
        is_overridden = attribute in self._options or attribute in self._names.assigned_attributes
        if is_overridden or keywords.keys() & {"action", "nargs"}:
            self._options[attribute] = None
        else:
            self._options[attribute] = ["option", flags, _default(keywords, call)]

    def arguments(self, call: cst.Call, scope: str) -> list[Value]:
        return [self.value(item.value, scope) for item in call.args if not item.keyword and not item.star]

    def keywords(self, call: cst.Call, scope: str) -> dict[str, Value]:
        return {item.keyword.value: self.value(item.value, scope) for item in call.args if item.keyword}

    def index(self, node: cst.Subscript, scope: str, depth: int = 0) -> Value:
        """What stands in the brackets."""
        index = node.slice[0].slice
        if isinstance(index, cst.Index):
            return self.value(index.value, scope, depth)
        return None

    def value(self, node: cst.CSTNode, scope: str, depth: int = 0) -> Value:
        if depth > _DEEPEST:
            return None
        depth += 1
        match node:
            case cst.Integer() | cst.SimpleString():
                return _literal(node.value)
            case cst.UnaryOperation(operator=cst.Minus(), expression=cst.Integer() as number):
                return _literal("-" + number.value)
            case cst.Name():
                return self._name(node.value, scope, depth)
            case cst.Attribute():
                return self._attribute(node, scope)
            case cst.FormattedString():
                return ["text", *(self._part_of_text(part, scope, depth) for part in node.parts)]
            case cst.BinaryOperation():
                return self._device_name(node, scope, depth)
            case cst.List() | cst.Tuple():
                return self._list(node, scope, depth)
            case cst.IfExp() if self._names.guard_of(node.test) == WITH_GPU:
                return self.value(node.body, scope, depth)
            case cst.Subscript() if self._names.full_name(node.value) == "os.environ":
                return _variable(self.index(node, scope, depth))
            case cst.Call():
                return self._call(node, scope, depth)
        return None

    def _attribute(self, node: cst.Attribute, scope: str) -> Value:
        if self._names.is_namespace(dotted(node.value), scope):
            return self._options.get(node.attr.value)
        if name := self._names.full_name(node):
            return ["name", name]
        return None

    def _part_of_text(self, part: cst.BaseFormattedStringContent, scope: str, depth: int) -> Value:
        if isinstance(part, cst.FormattedStringExpression):
            return self.value(part.expression, scope, depth)
        return ["constant", getattr(part, "value", "")]

    def _device_name(self, node: cst.BinaryOperation, scope: str, depth: int) -> Value:
        """`"cuda:" + rank` or `"cuda:%d" % rank`."""
        if self.value(node.left, scope, depth) in (_CUDA_PREFIX, ["constant", "cuda:%d"]):
            return ["text", _CUDA_PREFIX, self.value(node.right, scope, depth)]
        return None

    def _list(self, node: cst.List | cst.Tuple, scope: str, depth: int) -> Value:
        if len(node.elements) > _LONGEST_LIST:
            return None
        items: list[Value] = []
        for element in node.elements:
            if isinstance(element, cst.Element):
                items.append(self.value(element.value, scope, depth))
            else:
                items.append(None)
        return ["list", *items]

    def _call(self, node: cst.Call, scope: str, depth: int) -> Value:
        name = self._names.full_name(node.func)
        first = None
        if node.args:
            first = self.value(node.args[0].value, scope, depth)
        if name in ("os.getenv", "os.environ.get"):
            return _variable(first)
        if isinstance(node.func, cst.Attribute) and self.value(node.func.value, scope, depth) == _CUDA_TEMPLATE:
            return ["text", _CUDA_PREFIX, first]
        if name in _CONVERSIONS and len(node.args) == 1:
            return first
        return ["call", name or None]

    def _name(self, name: str, scope: str, depth: int) -> Value:
        if name in ("True", "False", "None"):
            return _literal(name)
        home = self._names.home_of(name, scope)
        values = self._names.bindings.get((home, name), [])
        if not values and name in self._names.aliases:
            return ["name", self._names.aliases[name]]
        if len(values) != 1:
            return None
        if values[0] is not None:
            return self.value(values[0], home, depth)
        if name in self._names.parameters.get(home, ()):
            return self._passed_value(home, name, depth)
        return None

    def _passed_value(self, function: str, parameter: str, depth: int) -> Value:
        """What a function's only caller passes to it."""
        callers = self._names.callers.get(function, [])
        if len(callers) != 1:
            return None
        call, scope, _ = callers[0]
        position = self._names.parameters[function].index(parameter)
        if self._names.full_name(call.func) == SPAWN:
            count = _given(call, "nprocs", 2)
            if count and position == 0:
                return ["rank", self.value(count, scope, depth)]
            return None
        if function in self._names.mentioned or any(item.star for item in call.args):
            return None
        given = _given(call, parameter, position)
        if given is None:
            return None
        return self.value(given, scope, depth)


def _given(call: cst.Call, keyword: str, position: int) -> cst.BaseExpression | None:
    for item in call.args:
        if item.keyword and item.keyword.value == keyword:
            return item.value
    if position < len(call.args) and not call.args[position].keyword:
        return call.args[position].value
    return None


def _is_flag(value: Value) -> bool:
    return value is not None and value[0] == "constant" and str(value[1]).startswith("-")


def _destination(flags: list[str], dest: Value) -> str:
    """The attribute under which argparse keeps an option."""
    if dest and len(dest) > 1:
        return str(dest[1])
    long_flags = [flag for flag in flags if flag.startswith("--")]
    return (long_flags or flags)[0].lstrip("-").replace("-", "_")


def _default(keywords: dict[str, Value], call: cst.Call) -> Value:
    """argparse passes a default that is text through the option's `type`."""
    default = keywords.get("default")
    converter = _given(call, "type", len(call.args))
    if converter is None or dotted(converter) == "str":
        return default
    match default:
        case ["constant", str(text)] if dotted(converter) == "int":
            return _literal(text)
        case ["constant", str()] if dotted(converter) != "torch.device":
            return None
    return default


def _literal(code: str) -> Value:
    if len(code) >= _LONGEST_LITERAL:
        return None
    value = literal_value(code)
    if code == "None" or isinstance(value, str) or (isinstance(value, int) and abs(value) < 2**63):
        return ["constant", value]
    return None


def _variable(name: Value) -> Value:
    if name and name[0] == "constant":
        return ["variable", name[1]]
    return None
