"""Our NamedTuple must behave as that of `typing` does, since mypy is told that they are the same."""

from __future__ import annotations

import pickle
import typing

import pytest

from gpulint.base.tuples import NamedTuple
from gpulint.findings import Doubt


def point_class(base):
    class Point(base):
        x: int
        y: int = 2
        label: str = ""

        @property
        def total(self):
            return self.x + self.y

    return Point


def matched(point_type):
    match point_type(1):
        case point_type(x, y):
            return x, y


USES = {
    "defaults": lambda point: tuple(point(1)),
    "keywords": lambda point: tuple(point(label="a", x=3)),
    "fields": lambda point: (point._fields, point(1).y, point(1).total),
    "replace": lambda point: repr(point(1)._replace(y=5)),
    "make": lambda point: point._make([1, 2, "a"])._asdict(),
    "hash": lambda point: hash(point(1)),
    "match": matched,
}
MISUSES = {
    "missing": lambda point: point(),
    "extra": lambda point: point(1, z=2),
    "replace": lambda point: point(1)._replace(z=2),
    "assign": lambda point: setattr(point(1), "x", 2),
    "new attribute": lambda point: setattr(point(1), "z", 2),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_gives_what_typing_gives(use):
    assert use(point_class(NamedTuple)) == use(point_class(typing.NamedTuple))


@pytest.mark.parametrize("misuse", MISUSES.values(), ids=MISUSES)
@pytest.mark.parametrize("base", [NamedTuple, typing.NamedTuple])
def test_refuses_what_typing_refuses(misuse, base):
    with pytest.raises((TypeError, ValueError, AttributeError)):
        misuse(point_class(base))


def test_passes_between_processes():
    doubt = Doubt("rule", "job.sh", 3, "unknown")
    copy = pickle.loads(pickle.dumps(doubt))
    assert (type(copy), copy) == (Doubt, doubt)
