"""What a piece of work has looked at."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from gpulint.base.tuples import NamedTuple


class Stamp(NamedTuple):
    """Differs whenever a file's content, or a folder's list of names, may have changed."""

    kind: str  # `file`, `folder` or `other`
    size: int
    version: Hashable


class Stamps:
    """The paths that were looked at, each with its stamp, or None if nothing was there.

    Those of a kept value are referred to, never copied: a thousand scripts may rest on one search of their folder.
    """

    def __init__(self) -> None:
        self.own: dict[str, Stamp | None] = {}
        self.of_kept: dict[Stamps, None] = {}  # an ordered set
        self.has_failed = False  # in a way that another try need not repeat

    def absorb(self, other: Stamps) -> None:
        self.own.update(other.own)
        self.of_kept.update(other.of_kept)
        self.has_failed |= other.has_failed

    def items(self) -> Iterator[tuple[str, Stamp | None]]:
        """With those of the kept values, however deep."""
        seen = {self}
        pending = [self]
        for stamps in pending:
            yield from stamps.own.items()
            new = [inner for inner in stamps.of_kept if inner not in seen]
            seen.update(new)
            pending += new
