"""A user's files and variables: the disk, with any unsaved text laid over it.

Every look at a path is noted with the path's stamp, whether a file was there or not. What is computed from those
looks can therefore be kept between checks, and is computed again once one of the stamps has changed.
"""

from __future__ import annotations

import contextlib
import os
import stat
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, TypeVar

from gpulint.base import limits
from gpulint.base.lazy import Record
from gpulint.errors import GpulintError
from gpulint.text.source import Source, read_bytes, too_large
from gpulint.workspace.stamps import Stamp, Stamps

T = TypeVar("T")

_MOST_KEPT = 4096
# A check sees no other variable unless it is of a submission, so these are all that a cached result can depend on.
_VARIABLES = ("SBATCH_", "SALLOC_", "GPULINT_SITE", "XDG_CONFIG_", "HOME")


class _Kept(Record):
    value: Any
    stamps: Stamps
    checked_in_round: int


class Workspace:
    """`start_folder` is where the job is submitted from, which is known only at submission."""

    def __init__(self, environment: Mapping[str, str] | None = None, start_folder: str | None = None) -> None:
        if environment is None:
            environment = _variables_of_checks() if start_folder is None else os.environ
        self.environment = environment
        self.start_folder = start_folder
        self.walked_folders: list[str] = []  # those that the run was asked to go through
        self._buffers: dict[str, bytes] = {}
        self._stamps: dict[str, Stamp | None] = {}
        self._links: set[str] = set()  # among the paths that have a stamp
        self._real_paths: dict[str, str] = {}
        self._round = 0
        self._open_notes: list[Stamps] = []
        self._kept: OrderedDict[Hashable, _Kept] = OrderedDict()

    def set_buffer(self, path: str, data: bytes) -> None:
        """From now on the file has this content, whatever is on the disk."""
        self._buffers[os.path.abspath(path)] = data
        self.refresh()

    def drop_buffer(self, path: str) -> None:
        self._buffers.pop(os.path.abspath(path), None)
        self.refresh()

    def has_buffer(self, path: str) -> bool:
        return self._buffer(path) is not None

    def refresh(self) -> None:
        """Look at the disk anew. Between two calls, each path's stamp is taken once."""
        self._stamps = {}
        self._links = set()
        self._real_paths = {}
        self._round += 1

    def stamp(self, path: str) -> Stamp | None:
        """None if nothing is there."""
        if path not in self._stamps:
            self._stamps[path] = self._take_stamp(path)
        stamp = self._stamps[path]
        if self._open_notes:
            self._open_notes[-1].own[path] = stamp
        return stamp

    def exists(self, path: str) -> bool:
        return self.stamp(path) is not None

    def is_file(self, path: str) -> bool:
        stamp = self.stamp(path)
        return stamp is not None and stamp.kind == "file"

    def is_folder(self, path: str) -> bool:
        stamp = self.stamp(path or ".")
        return stamp is not None and stamp.kind == "folder"

    def is_link(self, path: str) -> bool:
        self.stamp(path)
        return path in self._links

    def real_path(self, path: str) -> str:
        """The absolute path, with every symlink followed."""
        folder, name = os.path.split(path)
        if self.is_link(path) or name in ("", ".", ".."):
            return self._resolve(path)
        self.stamp(folder or ".")
        return os.path.join(self._resolve(folder or "."), name)

    def names_in(self, folder: str) -> list[str]:
        """The names in a folder, sorted. Empty if it cannot be listed."""
        if not self.is_folder(folder):
            return []
        # Under a spelling of its own, so that whoever asks only whether the folder is there does not rest on its names.
        inside = os.path.join(folder or ".", "")
        self.stamp(inside)
        return self._list(inside)

    def read_bytes(self, path: str, limit: int = limits.FILE_BYTES) -> bytes:
        """Raises GpulintError, which names the file and the cause."""
        data = self.read_start(path, limit + 1)
        if len(data) > limit:
            raise too_large(path, limit)
        return data

    def read_start(self, path: str, length: int) -> bytes:
        self.stamp(path)
        return self._read(path, length)

    def require(self, path: str, limit: int = limits.FILE_BYTES) -> Source:
        """Raises GpulintError, which names the file and the cause."""
        return Source.decode(path, self.read_bytes(path, limit))

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> Source | None:
        """None if the file is missing, unreadable, binary or over the limit."""
        try:
            return self.require(path, limit)
        except GpulintError:
            return None

    @contextlib.contextmanager
    def noting(self) -> Iterator[Stamps]:
        """Collects the paths that are looked at meanwhile."""
        stamps = Stamps()
        self._open_notes.append(stamps)
        try:
            yield stamps
        finally:
            self._open_notes.pop()
            if self._open_notes:
                self._open_notes[-1].absorb(stamps)

    def note_failure(self) -> None:
        """The work in hand has failed, perhaps for want of time or memory."""
        if self._open_notes:
            self._open_notes[-1].has_failed = True

    def has_changed(self, stamps: Stamps) -> bool:
        return any(self.stamp(path) != stamp for path, stamp in stamps.items())

    def keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gives, computed again only if a path that it looked at has changed.

        The value must hold no unknown shell value, since those last for one file's check only.
        """
        kept = self._kept.get(key)
        if kept is None or self._is_stale(kept):
            kept = self._kept[key] = self._computed(compute)
        kept.checked_in_round = self._round
        self._note_kept(kept.stamps)
        self._kept.move_to_end(key)
        if len(self._kept) > _MOST_KEPT:
            self._kept.popitem(last=False)
        value: T = kept.value
        return value

    def _is_stale(self, kept: _Kept) -> bool:
        return kept.checked_in_round != self._round and self.has_changed(kept.stamps)

    def _computed(self, compute: Callable[[], Any]) -> _Kept:
        stamps = Stamps()
        self._note_kept(stamps)  # now, since what `compute` raises rests on them too
        self._open_notes.append(stamps)
        try:
            return _Kept(value=compute(), stamps=stamps, checked_in_round=self._round)
        finally:
            self._open_notes.pop()

    def _note_kept(self, stamps: Stamps) -> None:
        if self._open_notes:
            self._open_notes[-1].of_kept[stamps] = None

    def _buffer(self, path: str) -> bytes | None:
        if not self._buffers:
            return None
        return self._buffers.get(os.path.abspath(path))

    # Only these four touch the disk. recording.py rests on that.

    def _take_stamp(self, path: str) -> Stamp | None:
        buffer = self._buffer(path)
        if buffer is not None:
            return Stamp("file", len(buffer), buffer)
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode):
                self._links.add(path)
                status = os.stat(path)
        except (OSError, ValueError):
            return None
        return Stamp(_kind_of(status.st_mode), status.st_size, (status.st_ino, status.st_mtime_ns, status.st_ctime_ns))

    def _list(self, folder: str) -> list[str]:
        try:
            names = set(os.listdir(folder))
        except OSError:
            return []
        absolute = os.path.abspath(folder)
        names.update(os.path.basename(path) for path in self._buffers if os.path.dirname(path) == absolute)
        return sorted(names)

    def _read(self, path: str, length: int) -> bytes:
        buffer = self._buffer(path)
        if buffer is not None:
            return buffer[:length]
        return read_bytes(path, length, head=True)[:length]

    def _resolve(self, path: str) -> str:
        return _real_path(path, self._real_paths)


def _real_path(path: str, known: dict[str, str]) -> str:
    """os.path.realpath, which would look at every folder on the way again for each path."""
    if path not in known:
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or path.count("/") > limits.NESTING or os.path.islink(path):
            known[path] = os.path.realpath(path)
        else:
            known[path] = os.path.join(_real_path(folder, known), name)
    return known[path]


def _variables_of_checks() -> dict[str, str]:
    return {name: os.environ[name] for name in os.environ if name.startswith(_VARIABLES)}


def _kind_of(mode: int) -> str:
    if stat.S_ISREG(mode):
        return "file"
    if stat.S_ISDIR(mode):
        return "folder"
    return "other"
