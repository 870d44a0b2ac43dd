"""The files of the cache. Whatever goes wrong with one, it counts as missing.

A file is written under a unique name and renamed into place, which is atomic on NFS too, and it carries a checksum.
The folder is bounded in files as well as in bytes, since a home folder on a cluster has a quota for both.
"""

from __future__ import annotations

import contextlib
import functools
import os
import stat
import sys
from _blake2 import blake2b  # hashlib's own, without the start-up cost of OpenSSL
from collections.abc import Iterator

from gpulint.base.lazy_regex import regex

MOST_FILES = 2000
MOST_BYTES = 128 * 2**20
_WRITES_BETWEEN_PRUNINGS = 100
# GPULINT_CACHE_DIR may name a folder that holds other things too.
_OWN_NAME = regex(r"[a-z][a-z0-9_-]*-[0-9a-f]{32}\.json(\.[0-9a-f]{16}\.tmp)?")
PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

_writes = 0


def folder() -> str:
    chosen = os.environ.get("GPULINT_CACHE_DIR")
    if chosen:
        return chosen
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "gpulint")


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def name_for(kind: str, key: bytes) -> str:
    """Users who share a folder each have files of their own."""
    return f"{kind}-{digest(b'%d:%b' % (os.geteuid(), key))}.json"


def load(name: str) -> bytes | None:
    """A file that another user could have written is not believed."""
    try:
        with open(os.path.join(folder(), name), "rb", opener=_open_without_waiting) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o022:
                return None
            checksum, _, payload = file.read(min(status.st_size, MOST_BYTES)).partition(b"\n")
            with contextlib.suppress(OSError):
                os.utime(file.fileno())  # the files that were used longest ago are the first to go
    except OSError:
        return None
    if checksum != _checksum(name, payload):
        return None
    return payload


def save(name: str, payload: bytes) -> None:
    global _writes
    path = os.path.join(folder(), name)
    temporary = f"{path}.{os.urandom(8).hex()}.tmp"
    try:
        os.makedirs(folder(), mode=0o700, exist_ok=True)
        with open(temporary, "xb", opener=_open_privately) as file:
            file.write(_checksum(name, payload) + b"\n" + payload)
        os.replace(temporary, path)
    except OSError:
        pass
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
    if _writes % _WRITES_BETWEEN_PRUNINGS == 0:
        prune()
    _writes += 1


def prune() -> None:
    """Deletes the files that were used longest ago, until the rest are within the bounds."""
    total = 0
    for number, (_, size, path) in enumerate(sorted(_own_files(), reverse=True), 1):
        total += size
        if number > MOST_FILES or total > MOST_BYTES:
            with contextlib.suppress(OSError):
                os.unlink(path)


def _own_files() -> Iterator[tuple[int, int, str]]:
    """Each as its time of last use, its size and its path."""
    try:
        entries = [entry for entry in os.scandir(folder()) if _OWN_NAME.fullmatch(entry.name)]
    except OSError:
        return
    for entry in entries:
        with contextlib.suppress(OSError):  # another run may be pruning too
            status = entry.stat(follow_symlinks=False)
            if status.st_uid == os.geteuid():
                yield status.st_mtime_ns, status.st_size, entry.path


def _open_without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK)


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _checksum(name: str, payload: bytes) -> bytes:
    return digest(name.encode() + payload).encode()


@functools.cache
def code_signature() -> str:
    """Changes with gpulint's code, its libraries and Python. Two git revisions can share a version number."""
    parts: list[object] = [sys.version, sys.getfilesystemencoding(), *_stamps_under(PACKAGE_FOLDER)]
    for place in sys.path:
        with contextlib.suppress(OSError):
            parts += sorted(name for name in os.listdir(place) if name.endswith((".dist-info", ".egg-info")))
    return digest(ascii(parts).encode())


def installation_signature() -> str:
    """Changes with the built-in rules too. A wheel's come and go with its code, but a checkout's can be edited."""
    if os.path.isdir(os.path.join(PACKAGE_FOLDER, "_rules")):
        return code_signature()
    rules = _stamps_under(os.path.join(os.path.dirname(PACKAGE_FOLDER), "rules"))
    return digest(ascii([code_signature(), *rules]).encode())


def _stamps_under(top: str) -> Iterator[tuple[str, int, int, int]]:
    for entry in sorted(os.scandir(top), key=lambda entry: entry.name):
        if entry.is_file():
            status = entry.stat()
            yield entry.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        elif entry.is_dir() and not entry.name.startswith("_"):
            yield from _stamps_under(entry.path)
