"""Bash's integer arithmetic, over numbers and sums of unknowns."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from functools import partial

from gpulint.base.lazy_regex import regex
from gpulint.base.values import is_digits
from gpulint.shell.syntax.words import check_nesting
from gpulint.text.symbolic import Sum, as_symbol, is_known, show, symbol

_TOKEN = regex(r"[^\s!-\"%-/:-?^|~\[\]]+(?:\[[^\]]*\])?|\*\*|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S")
_PRECEDENCE = {
    "||": 0, "&&": 1, "|": 2, "^": 3, "&": 4, "==": 5, "!=": 5, "<": 6, ">": 6, "<=": 6, ">=": 6,
    "<<": 7, ">>": 7, "+": 8, "-": 8, "*": 9, "/": 9, "%": 9, "**": 10,
}  # fmt: skip
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
}  # fmt: skip
_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<<": lambda left, right: left << (right & 63),
    ">>": lambda left, right: left >> (right & 63),
    "/": lambda left, right: abs(left) // abs(right) * _sign(left) * _sign(right),
    "%": lambda left, right: abs(left) % abs(right) * _sign(left),
    "**": lambda left, right: pow(left, right, 2**64),
}


class _InvalidError(Exception):
    pass


def as_sum(text: str) -> Sum | None:
    """The number that a shell value stands for, if it is a plain decimal or a single unknown."""
    text = text.strip()
    unknown = as_symbol(text)
    if unknown:
        return unknown.total or _unknown(text)
    if re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        return _number(int(text))
    return None


def as_text(total: Sum, label: str = "") -> str:
    if not total.terms:
        return str(int(total.constant))
    if total.constant == 0 and list(total.terms.values()) == [1]:
        return next(iter(total.terms))
    identity = (total.constant, *sorted(total.terms.items()))
    return symbol(label or "$((...))", identity, total=total, sources=tuple(total.terms), is_filled=True)


def add(left: Sum, right: Sum, factor: float = 1) -> Sum:
    terms = dict(left.terms)
    for term, weight in right.terms.items():
        terms[term] = terms.get(term, 0) + weight * factor
    return Sum(left.constant + right.constant * factor, {term: weight for term, weight in terms.items() if weight})


def truth(total: Sum) -> bool | None:
    if total.terms:
        return None
    return total.constant != 0


def combine(name: str, left: Sum, right: Sum) -> Sum:
    """Apply a binary operator. A result that is no sum is a new unknown."""
    if name in ("&&", "||"):
        result = _logical(name, left, right)
    elif name in _COMPARISONS:
        result = _compared(name, left, right)
    elif left.terms or right.terms:
        result = _linear(name, left, right)
    else:
        result = _computed(name, int(left.constant), int(right.constant))
    if result is not None:
        return result
    sources = (as_text(left), as_text(right))
    return _unknown(symbol("$((...))", (name, sources), sources=sources, is_filled=True))


def _logical(name: str, left: Sum, right: Sum) -> Sum | None:
    deciding = name == "||"  # the value of one side that settles the whole
    sides = (truth(left), truth(right))
    if deciding in sides:
        return _number(int(deciding))
    if None in sides:
        return None
    return _number(int(not deciding))


def _compared(name: str, left: Sum, right: Sum) -> Sum | None:
    difference = add(left, right, -1)
    if difference.terms:
        return None
    return _number(int(_COMPARISONS[name](difference.constant, 0)))


def _computed(name: str, left: int, right: int) -> Sum | None:
    if name in ("/", "%") and right == 0:
        return None
    if name == "**" and right < 0:
        return None
    return _wrapped(_ON_INTEGERS[name](left, right))


def _linear(name: str, left: Sum, right: Sum) -> Sum | None:
    if not _is_small(left) or not _is_small(right):
        return None
    if name == "+":
        return add(left, right)
    if name == "-":
        return add(left, right, -1)
    if name == "*" and not right.terms:
        return add(_number(0), left, right.constant)
    if name == "*" and not left.terms:
        return add(_number(0), right, left.constant)
    if name == "/" and not right.terms and right.constant:
        return add(_number(0), left, 1 / right.constant)
    return None


def _number(value: int) -> Sum:
    return Sum(value, {})


def _unknown(character: str) -> Sum:
    return Sum(0, {character: 1})


def _wrapped(value: int) -> Sum:
    """Bash computes with 64 bits."""
    return _number((value + 2**63) % 2**64 - 2**63)


def _sign(value: int) -> int:
    return -1 if value < 0 else 1


def _is_small(total: Sum) -> bool:
    return len(total.terms) < 16 and all(abs(weight) < 2**50 for weight in (total.constant, *total.terms.values()))


def evaluate(text: str, read: Callable[[str], str], write: Callable[[str, str], None]) -> Sum:
    """`read` gives a variable's value and `write` sets one. What bash would refuse is unknown."""
    if is_digits(text) and not text.startswith("0"):  # most subscripts and bounds. A leading 0 makes it octal
        return _number(int(text))
    try:
        return _Calculator(text, read, write, 0).run()
    except _InvalidError:
        return _unknown(symbol(f"$(({show(text[:40])}))", sources=(text,)))


class _Calculator:
    def __init__(self, text: str, read: Callable[[str], str], write: Callable[[str, str], None], depth: int) -> None:
        self.tokens: list[str] = ["", "", *reversed(_TOKEN.findall(text))]  # the next one is last
        self.read = read
        self.write = write
        self.depth = depth
        self.is_live = True  # False on the side of `?:`, `&&` or `||` that is not taken

    def run(self) -> Sum:
        if not self.tokens[-1]:
            return _number(0)
        result = self._sequence()
        if self.tokens[-1]:
            raise _InvalidError
        return result

    def _accept(self, *names: str) -> str | None:
        if self.tokens[-1] in names:
            return self.tokens.pop()
        return None

    def _expect(self, name: str) -> None:
        if not self._accept(name):
            raise _InvalidError

    def _sequence(self) -> Sum:
        result = self._assignment()
        while self._accept(","):
            result = self._assignment()
        return result

    def _assignment(self) -> Sum:
        name, sign = self.tokens[-1], self.tokens[-2]
        if not sign.endswith("=") or sign in _COMPARISONS or not _is_name(name):
            return self._conditional()
        del self.tokens[-2:]
        value = self._nested(self._assignment)
        if sign != "=":
            value = combine(sign[:-1], self._operand(name), value)
        return self._store(name, value)

    def _conditional(self) -> Sum:
        condition = self._binary(0)
        if not self._accept("?"):
            return condition
        holds = truth(condition)
        first = self._nested(self._sequence, is_live=holds is not False)
        self._expect(":")
        second = self._nested(self._assignment, is_live=holds is not True)
        if holds is None:
            return _unknown(symbol("$((...))", is_filled=True))
        return first if holds else second

    def _binary(self, lowest: int) -> Sum:
        result = self._unary()
        while _PRECEDENCE.get(self.tokens[-1], -1) >= lowest:
            name = self.tokens.pop()
            level = _PRECEDENCE[name]
            if name != "**":  # the only one that groups to the right
                level += 1
            is_short_circuited = name in ("&&", "||") and truth(result) == (name == "||")
            right = self._nested(partial(self._binary, level), is_live=not is_short_circuited)
            result = combine(name, result, right)
        return result

    def _unary(self) -> Sum:
        sign = self._accept("-", "+", "!", "~")
        if sign is None:
            return self._primary()
        value = self._nested(self._unary)
        if sign == "~":
            return combine("-", _number(-1), value)
        if sign == "!":
            return combine("==", _number(0), value)
        return combine(sign, _number(0), value)

    def _primary(self) -> Sum:
        if self._accept("("):
            value = self._nested(self._sequence)
            self._expect(")")
            return value
        prefix = self._accept("++", "--")
        if not self.tokens[-1]:
            raise _InvalidError
        token = self.tokens.pop()
        value = self._operand(token)
        if not _is_name(token):
            return value
        if prefix:
            return self._store(token, combine(prefix[0], value, _number(1)))
        suffix = self._accept("++", "--")
        if suffix:
            self._store(token, combine(suffix[0], value, _number(1)))
        return value

    def _nested(self, compute: Callable[[], Sum], *, is_live: bool = True) -> Sum:
        self.depth += 1
        check_nesting(self.depth)
        was_live = self.is_live
        self.is_live = was_live and is_live
        result = compute()
        self.depth -= 1
        self.is_live = was_live
        return result

    def _store(self, name: str, value: Sum) -> Sum:
        if self.is_live:
            self.write(name, as_text(value, f"${name}"))
        return value

    def _operand(self, token: str) -> Sum:
        if _is_name(token):
            return self._variable(token)
        if is_known(token):
            return _constant(token)
        return as_sum(token.removeprefix("10#")) or _unknown(symbol(show(token), token, sources=(token,)))

    def _variable(self, name: str) -> Sum:
        value = self.read(name).strip()
        if value.isdigit() or as_symbol(value):
            return self._operand(value)
        if self.depth > 3 or len(value) > 200:  # `x=x` never ends
            raise _InvalidError
        return _Calculator(value, self.read, self.write, self.depth + 1).run()


def _constant(token: str) -> Sum:
    stated_base, _, digits = token.rpartition("#")
    try:
        return _wrapped(int(digits, int(stated_base or _implied_base(digits))))
    except ValueError:
        raise _InvalidError from None


def _implied_base(digits: str) -> int:
    if digits.startswith(("0x", "0X")):
        return 16
    if digits.startswith("0"):
        return 8
    return 10


def _is_name(token: str) -> bool:
    name = token.partition("[")[0]
    return name.isascii() and name.isidentifier()
