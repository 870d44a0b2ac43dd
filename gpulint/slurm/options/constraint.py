"""The expressions of --constraint and --prefer."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.base.tuples import NamedTuple

_NAME = r"[^&|,*()\[\]\s!]++"
_GROUP = rf"(?:{_NAME}|\({_NAME}(?:[&|]{_NAME})*+\))"
_COUNTED = rf"{_GROUP}(?:\*0*[1-9][0-9]*+)?"
_BRACKETS = rf"\[(?:{_COUNTED}|{_GROUP}(?:\|{_GROUP})++|{_GROUP}\*[0-9]++(?:&{_GROUP}\*[0-9]++)++)\]"
_EXPRESSION = rf"(?:(?:{_COUNTED}|{_BRACKETS})(?:[&|]|$))*+"


class FeatureCount(NamedTuple):
    feature: str
    nodes: int


class _Group:
    """The whole expression or a bracket in it, as far as it has been read. None is a truth that is not known."""

    def __init__(self) -> None:
        self.truth: bool | None = True
        self.operator = "&"

    def combine(self, truth: bool | None) -> None:
        deciding = self.operator == "|"  # one true side decides an "or", and one false side an "and"
        sides = (self.truth, truth)
        if deciding in sides:
            self.truth = deciding
        elif None in sides:
            self.truth = None
        else:
            self.truth = not deciding


class Constraint(NamedTuple):
    text: str

    @property
    def features(self) -> list[str]:
        without_counts = re.sub(r"\*[0-9]+", "", self.text)
        return list(dict.fromkeys(re.findall(_NAME, without_counts)))

    @property
    def counts(self) -> list[FeatureCount]:
        """The features that a number of the job's nodes must have."""
        if "|" in self.text:
            return []
        found = re.findall(rf"({_NAME})\*([0-9]{{1,9}})", self.text)
        return [FeatureCount(feature, int(count)) for feature, count in found]

    def holds(self, has_feature: Callable[[str], bool | None]) -> bool | None:
        """Whether a node can be one of the job's. `&` and `|` go from left to right."""
        if "*" in self.text:  # a counted feature binds only some of the nodes
            return all(map(has_feature, self.features)) or None
        groups = [_Group()]
        for token in re.findall(rf"{_NAME}|.", self.text):
            if token in ("(", "["):
                groups.append(_Group())
            elif token in (")", "]"):
                closed = groups.pop()
                groups[-1].combine(closed.truth)
            elif token in ("&", "|"):
                groups[-1].operator = token
            else:
                groups[-1].combine(has_feature(token))
        return groups[0].truth


def parse(text: str) -> Constraint | None:
    text = text.replace(",", "&")
    if text.count("[") > 1 or not re.fullmatch(_EXPRESSION, text):
        return None
    return Constraint(text)
