"""Which front ends a file belongs to.

Each package in frontends/ is one. Its `__init__` holds a `FRONT_END` and imports nothing costly; its `reader` module
has `read(source, context) -> Reading`, and is imported only once a file is claimed.
"""

from __future__ import annotations

from collections.abc import Callable

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple


class FrontEnd(NamedTuple):
    """Both tests take a path and text. They may be wrongly true, but never wrongly false."""

    may_claim: Callable[[str, str], bool]  # given the file's first 4 KB: is the rest worth reading?
    claims: Callable[[str, str], bool]  # given all of it: is it worth parsing?
    only_when_named: bool = False  # not while walking a folder
    is_exclusive: bool = False  # what it claims is no other front end's
    size_limit: int = limits.FILE_BYTES
