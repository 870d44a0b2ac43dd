"""Counts the work that was given up for lack of time. What follows from it depends on the clock, so is not cached."""

_count = 0


def note() -> None:
    global _count
    _count += 1


def count() -> int:
    return _count
