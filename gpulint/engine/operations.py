"""Which types each operator and function takes, and which it gives."""

from __future__ import annotations

import re

from gpulint.base.spelling import did_you_mean
from gpulint.base.tuples import NamedTuple
from gpulint.engine.functions import FUNCTIONS, PATTERN_FUNCTIONS, Function
from gpulint.engine.interpreter import Code
from gpulint.engine.types import DURATION, MEMORY, NOTHING, NUMBER, TEXT, VERSION, Type

_AMOUNTS = (NUMBER, DURATION, MEMORY)
_UNIT_HINTS = {DURATION: "minutes(60) or hours(1)", MEMORY: "mb(512) or gb(64)", VERSION: "version('8.0')"}


class ExpressionError(Exception):
    pass


class Checked(NamedTuple):
    """An expression as the interpreter takes it."""

    code: Code
    type: Type
    is_problem_kind: bool = False


def item_type(collection: Type) -> Type:
    """What a loop over it gives."""
    if collection.item is None:
        raise ExpressionError(f"cannot loop over {collection}")
    if collection.is_mapping:
        return TEXT
    return collection.item


def common_type(kinds: list[Type]) -> Type:
    """`None` and `[]` go with any other."""
    distinct = {kind for kind in kinds if NOTHING not in (kind, kind.item)}
    if len(distinct) > 1:
        raise ExpressionError(f"cannot mix {' and '.join(sorted(map(str, distinct)))}")
    if distinct:
        return distinct.pop()
    if kinds:
        return kinds[0]
    return NOTHING


def arithmetic(operator: str, left: Checked, right: Checked) -> Checked:
    result = _arithmetic_result(operator, left.type, right.type)
    if result is None:
        raise _mismatch(f"apply {operator} to", left.type, right.type)
    return Checked(["arithmetic", operator, result.name, left.code, right.code], result)


def _arithmetic_result(operator: str, first: Type, second: Type) -> Type | None:
    can_be_joined = first == TEXT or first.name == "list"
    if operator == "+" and first == second and can_be_joined:
        return first
    if first not in _AMOUNTS or second not in _AMOUNTS:
        return None
    if operator in ("+", "-", "%"):
        return first if first == second else None
    if second == NUMBER:
        return first
    if operator == "*":
        return second if first == NUMBER else None
    if first == second:  # a ratio has no unit
        return NUMBER
    return None


def comparison(operator: str, left: Checked, right: Checked) -> Code:
    first, second = left.type, right.type
    if operator in ("in", "not in") and second != TEXT:
        second = item_type(second)
    if first != second and NOTHING not in (first, second):
        raise _mismatch("compare", first, second)
    if operator in ("<", "<=", ">", ">=") and first not in (*_AMOUNTS, TEXT, VERSION):
        raise _mismatch("compare", first, second)
    return ["compare", operator, left.code, right.code]


def _mismatch(verb: str, left: Type, right: Type) -> ExpressionError:
    message = f"cannot {verb} {left} and {right}"
    hint = _UNIT_HINTS.get(left) or _UNIT_HINTS.get(right)
    if hint:
        message += f"; give a unit, as in {hint}"
    return ExpressionError(message)


def call(name: str, arguments: list[Checked]) -> Checked:
    if name not in FUNCTIONS:
        raise ExpressionError(f"unknown function `{name}`{did_you_mean(name, FUNCTIONS)}")
    function = FUNCTIONS[name]
    kinds = [argument.type for argument in arguments]
    if not _fits_parameters(function, kinds) or not _fits_items(name, kinds):
        raise ExpressionError(f"{name}() takes ({', '.join(function.parameters)}), not ({', '.join(map(str, kinds))})")
    if name in PATTERN_FUNCTIONS:
        _check_pattern(arguments[1].code)
    return Checked(["call", name, *(argument.code for argument in arguments)], _result_type(function, kinds[0]))


def _fits_parameters(function: Function, kinds: list[Type]) -> bool:
    if len(kinds) != len(function.parameters):
        return False
    return all(map(_fits_parameter, function.parameters, kinds))


def _fits_parameter(wanted: str, kind: Type) -> bool:
    if wanted == "list":
        return kind.item is not None
    return wanted in ("any", kind.name)


def _fits_items(name: str, kinds: list[Type]) -> bool:
    """What a few functions ask beyond their parameters' names."""
    if name == "like":
        patterns = kinds[1]
        return TEXT in (patterns, patterns.item)
    if name == "values":
        return kinds[0].is_mapping
    if name in ("sum", "min", "max"):
        return item_type(kinds[0]) in (*_AMOUNTS, VERSION)
    return True


def _result_type(function: Function, first_argument: Type) -> Type:
    match function.result:
        case "item":
            return item_type(first_argument)
        case "same":
            return first_argument
        case "texts":
            return Type("list", TEXT)
        case "values":
            return Type("list", first_argument.item)
    return Type(function.result)


def _check_pattern(code: Code) -> None:
    if code[0] != "constant":
        return
    try:
        re.compile(code[1])
    except (re.error, OverflowError) as error:
        raise ExpressionError(f"not a valid regular expression: {error}") from None
