"""A value of another language, with the place where it is written and the defaults that it rests on."""

from __future__ import annotations

from typing import Any

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.errors import LimitError
from gpulint.text.assumptions import assumed
from gpulint.text.source import Span
from gpulint.text.symbolic import Symbol, Text, as_symbol

_LONGEST_LABEL = 60


class Value(NamedTuple):
    data: Any  # each language says what this may be
    span: Span
    defaults: tuple[str, ...] = ()  # as phrases: `the default hosts = 4`

    @property
    def unknown(self) -> Symbol | None:
        """The symbol, if the data is a string that holds one and nothing more."""
        if isinstance(self.data, str):
            return as_symbol(self.data)
        return None

    def resting_on(self, *others: Value) -> Value:
        defaults = [*self.defaults]
        for other in others:
            defaults += other.defaults
        return self._replace(defaults=tuple(dict.fromkeys(defaults)))

    def as_default(self, name: str) -> Value:
        """Marked, so that a finding which rests on it says so."""
        if isinstance(self.data, (str, int, float)):
            return self._replace(defaults=(f"the default {name} = {label_of(self.span)}",))
        return self._replace(defaults=(f"the default of {name}",))

    def used_at(self, use: Span) -> Value:
        """The same value, with one more step in the chain from where it is written to where it is used."""
        carried = Text(self.span.text, self.span)
        return self._replace(span=carried.place._replace(via=use))

    def placed(self, text: str) -> Text:
        """Its text as the rest of gpulint has it."""
        return Text(text, assumed(self.span, *self.defaults))


def label_of(span: Span) -> str:
    """An expression, short enough to stand for its unknown value in a message."""
    label = " ".join(span.text[: 4 * _LONGEST_LABEL].split())
    if len(label) > _LONGEST_LABEL:
        return "..." + label[-_LONGEST_LABEL:]
    return label


def concatenated(strings: list[Value], span: Span) -> Value:
    """One string, in which every part keeps its own place."""
    if sum(len(string.data) for string in strings) > limits.VALUE_LENGTH:
        raise LimitError(f"a string is longer than the limit of {limits.VALUE_LENGTH} characters")
    text = Text.of([(string.data, string.span) for string in strings if string.data], span)
    return Value(text.text, text.place).resting_on(*strings)
