"""Results that are slow to compute, kept as JSON under a hash of their inputs and of gpulint's own code.

A wheel brings the entries for its parser, rules, sites and tables, made when it was built, so that a first run is quick
too.
"""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, cast

from gpulint.data import cache_folder

Data = TypeVar("Data")

_PREBUILT = os.path.join(cache_folder.PACKAGE_FOLDER, "_prebuilt")
_enabled = True
_building: str | None = None


@contextlib.contextmanager
def switched(on: bool) -> Iterator[None]:
    global _enabled
    before = _enabled
    _enabled = before and on
    try:
        yield
    finally:
        _enabled = before


def remembered(kind: str, content: bytes, compute: Callable[[], Data]) -> Data:
    """What `compute` returns, which must be JSON data that depends on `content` alone."""
    if not _enabled or _building:
        return compute()
    name = cache_folder.name_for(kind, cache_folder.code_signature().encode() + content)
    payload = cache_folder.load(name)
    if payload is not None:
        return cast("Data", json.loads(payload))
    value = compute()
    cache_folder.save(name, _encoded(value))
    return value


def shipped(name: str, paths: Callable[[], Iterable[str]], compute: Callable[[], Data]) -> Data:
    """The same for what depends on gpulint's own files alone. An installed gpulint need not even read those."""
    prebuilt = os.path.join(_building or _PREBUILT, f"{name}.json")
    if _building:
        payload = _encoded(compute())
        with open(prebuilt, "wb") as target:
            target.write(payload)
    with contextlib.suppress(OSError, ValueError), open(prebuilt, "rb") as file:
        return cast("Data", json.loads(file.read()))
    return remembered(name, joined(map(_name_and_content, paths())), compute)


def joined(contents: Iterable[bytes]) -> bytes:
    """The content of an entry that depends on several files."""
    return b"".join(b"%d:%b" % (len(content), content) for content in contents)


def build_into(target: str) -> None:
    """From now on, entries go to a folder that is to ship in the wheel."""
    global _building
    _building = target


def _name_and_content(path: str) -> bytes:
    with open(path, "rb") as file:
        return os.fsencode(os.path.basename(path)) + file.read()


def _encoded(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
