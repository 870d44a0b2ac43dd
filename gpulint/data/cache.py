"""Results that are slow to compute, kept as JSON under a hash of their inputs and of gpulint's own code.

An entry is written under a unique name and renamed into place, which is atomic on NFS too, and it carries a
checksum. Whatever goes wrong, the value is computed again. A wheel brings the entries for its parser, rules, sites
and tables, made when it was built, so that a first run is quick too.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
from _blake2 import blake2b  # hashlib's own, without the start-up cost of OpenSSL
from collections.abc import Callable, Iterable, Iterator
from typing import Any

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_PREBUILT = os.path.join(PACKAGE_FOLDER, "_prebuilt")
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


def remembered(kind: str, content: bytes, compute: Callable[[], Any]) -> Any:
    """What `compute` returns, which must be JSON data that depends on `content` alone."""
    prebuilt = os.path.join(_building or _PREBUILT, f"{kind}-{_digest(content)}.json")
    if _building:
        return _recalled(prebuilt, compute, may_store=True)
    if os.path.exists(prebuilt):
        return _recalled(prebuilt, compute, may_store=False)
    if not _enabled:
        return compute()
    path = os.path.join(folder(), f"{kind}-{_digest(_code_signature() + content)}.json")
    return _recalled(path, compute, may_store=True)


def shipped(name: str, paths: Callable[[], Iterable[str]], compute: Callable[[], Any]) -> Any:
    """The same for what depends on gpulint's own files alone. An installed gpulint need not even read those."""
    prebuilt = os.path.join(_building or _PREBUILT, f"{name}.json")
    if _building:
        _store(prebuilt, _encoded(compute()))
    with contextlib.suppress(OSError, ValueError), open(prebuilt, "rb") as file:
        return json.loads(file.read())
    return remembered(name, joined(map(_name_and_content, paths())), compute)


def _name_and_content(path: str) -> bytes:
    with open(path, "rb") as file:
        return os.fsencode(os.path.basename(path)) + file.read()


def _encoded(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def joined(contents: Iterable[bytes]) -> bytes:
    """The content of an entry that depends on several files."""
    return b"".join(b"%d:%b" % (len(content), content) for content in contents)


def _recalled(path: str, compute: Callable[[], Any], *, may_store: bool) -> Any:
    name = os.path.basename(path).encode()
    with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
        checksum, _, payload = file.read().partition(b"\n")
        if checksum.decode() == _digest(name + payload):
            return json.loads(payload)
    value = compute()
    if may_store:
        payload = _encoded(value)
        _store(path, _digest(name + payload).encode() + b"\n" + payload)
    return value


def build_into(target: str) -> None:
    """From now on, entries go to a folder that is to ship in the wheel."""
    global _building
    _building = target


def folder() -> str:
    chosen = os.environ.get("GPULINT_CACHE_DIR")
    if chosen:
        return chosen
    import platformdirs  # slow to import, and a run that needs only what the wheel brings never gets here

    return platformdirs.user_cache_dir("gpulint")


def _store(path: str, data: bytes) -> None:
    temporary = f"{path}.{os.urandom(8).hex()}.tmp"
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(data)
        os.replace(temporary, path)
    except OSError:
        with contextlib.suppress(OSError):
            os.unlink(temporary)


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


@functools.cache
def _code_signature() -> bytes:
    """Tells installations apart: two git revisions can share a version number."""
    stamps = []
    for directory, folders, files in os.walk(PACKAGE_FOLDER):
        folders[:] = sorted(name for name in folders if not name.startswith("_"))
        for name in sorted(files):
            status = os.stat(os.path.join(directory, name))
            stamps.append((name, status.st_size, status.st_mtime_ns))
    return repr(stamps).encode()
