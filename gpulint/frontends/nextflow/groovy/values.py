"""The values of Groovy expressions, each with the place where it was written."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from gpulint.base.tuples import NamedTuple
from gpulint.frontends.nextflow.groovy.amounts import Amount
from gpulint.frontends.nextflow.groovy.nodes import Block, Node
from gpulint.text.assumptions import assumed
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, is_known, symbol

_LONGEST_LABEL = 60
_NUMBER = re.compile(r"([0-9]{1,18}(?:\.[0-9]{1,18})?)([lLiIgG]|[fFdD])?")


@dataclass(frozen=True, slots=True)
class Unsettled:
    """A value that the files do not settle."""

    choices: tuple[str, ...] = ()  # strings that it is on one branch or another
    is_unset: bool = False  # a parameter with no default, which the command line may give
    is_malformed: bool = False  # such as 4GB, which Groovy cannot compile


@dataclass(frozen=True, slots=True)
class Closure:
    block: Block
    scope: Scope


@dataclass(frozen=True, slots=True)
class Lookup:
    """An object whose properties are worked out when they are read, such as `task`."""

    get: Callable[[str], Data]


Data: TypeAlias = (
    "bool | int | float | Text | Amount | list[Value] | dict[str, Value] | Closure | Lookup | Unsettled | None"
)
UNSETTLED = Unsettled()
UNSET = Unsettled(is_unset=True)


class Value(NamedTuple):
    data: Data
    span: Span

    def used_at(self, use: Span) -> Value:
        """The same value, brought to another place by its name."""
        if isinstance(self.data, Unsettled):
            return Value(self.data, use)
        data = self.data
        if isinstance(data, Text):
            data = Text(data.text, Span(data, 0, len(data.text), use))
        return Value(data, self.span._replace(via=use))

    def or_else(self, *others: Data) -> Value:
        """This value or one of the others, by a condition that is not known."""
        return Value(either(self.data, *others), self.span)

    def assuming(self, *phrases: str) -> Value:
        """The same value, marked as resting on a default."""
        data = self.data
        if isinstance(data, Text) and phrases:
            data = Text(data.text, assumed(data.place, *phrases))
        return Value(data, assumed(self.span, *phrases))


class Scope:
    """The variables of a file, a closure or a function."""

    def __init__(self, source: Source, parent: Scope | None = None) -> None:
        self.source = source
        self.parent = parent
        self.variables: dict[str, Value] = {}

    def span(self, node: Node) -> Span:
        return Span(self.source, node.start, node.end)

    def owner(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.variables:
            scope = scope.parent
        return scope

    def assign(self, name: str, value: Value) -> None:
        (self.owner(name) or self).variables[name] = value


def number_from(digits: str) -> Data:
    match = _NUMBER.fullmatch(digits.replace("_", ""))
    if not match:
        return Unsettled(is_malformed=bool(re.fullmatch(r"[0-9.]+[A-Za-z]+", digits)))
    if "." in match[1] or (match[2] or "").lower() in ("f", "d"):
        return float(match[1])
    return int(match[1])


def known_string(data: Data) -> str | None:
    if isinstance(data, Text) and is_known(data.text):
        return data.text
    return None


def or_unsettled(data: Data) -> Data:
    """For a result in which None means that it cannot be told, rather than Groovy's null."""
    if data is None:
        return UNSETTLED
    return data


def items_of(value: Value) -> list[Value]:
    """Where a list is expected, one item may stand alone."""
    if isinstance(value.data, list):
        return value.data
    return [value]


def is_settled(data: Data) -> bool:
    if isinstance(data, Text):
        return is_known(data.text)
    return not isinstance(data, Unsettled | Closure | Lookup)


def truth(data: Data) -> bool | None:
    """Groovy's truth, or None if it cannot be told."""
    if isinstance(data, Unsettled):
        return None
    if isinstance(data, Text):
        if any(is_known(character) for character in data.text):
            return True
        if data.text:
            return None
        return False
    if isinstance(data, Amount):
        return data.count != 0
    return bool(data)


def as_text(value: Value) -> Text:
    """The value as Groovy puts it into a string."""
    data = value.data
    if isinstance(data, Text):
        return data
    if data is None:
        return Text("null", value.span)
    if data is False:  # older pipelines write `params.account = false` for what the command line must give
        return unknown_text(value.span)
    if isinstance(data, int):
        return Text(str(data).lower(), value.span)
    if isinstance(data, Amount):
        return Text(str(data), value.span)
    return unknown_text(value.span)


def unknown_text(span: Span) -> Text:
    written = " ".join(span.origin.text[span.start : min(span.end, span.start + 4 * _LONGEST_LABEL)].split())
    if len(written) > _LONGEST_LABEL:
        written = written[:_LONGEST_LABEL] + "..."
    return Text(symbol(written, span=span), span)


def either(*alternatives: Data) -> Unsettled:
    """One of these, by a condition that is not known."""
    choices: dict[str, None] = {}
    for alternative in alternatives:
        if isinstance(alternative, Unsettled):
            choices.update(dict.fromkeys(alternative.choices))
        elif text := known_string(alternative):
            choices[text] = None
    return Unsettled(choices=tuple(choices))
