"""Finds the files that a script names, without knowing the folder that it will be run from."""

from __future__ import annotations

import os.path

from gpulint.base import limits
from gpulint.base.lazy import lazy
from gpulint.base.lazy_regex import regex
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Symbol, Text, as_symbol, is_known, symbol
from gpulint.workspace.cluster_paths import file_behind
from gpulint.workspace.projects import boundary_of, is_inside, repository_root
from gpulint.workspace.workspace import Workspace

_SETUP_FILE = regex(r"activate[^/]*$|(^|/)\.?(bashrc|profile|bash_profile)$|conda\.sh$|/(profile\.d|init)/")


def is_setup_file(path: str) -> bool:
    """A file that sets up software is not worth reading, and leaves a script's own variables alone."""
    return _SETUP_FILE.search(path) is not None


def start_folder() -> str:
    """Where the script is started: tried as its own folder, then as the repository's root."""
    return symbol("$PWD", "start", role="start", is_filled=True)


def real_folder(path: str) -> str:
    """A folder on this machine, as a value that a script can compute with."""
    return symbol(path or ".", ("folder", path), role="folder", is_filled=True)


def script_path(source: Source, span: Span) -> Text:
    """The value of `$0` or `BASH_SOURCE` for a file."""
    folder, name = "", "script"
    if source.is_file:
        folder, name = os.path.split(source.path)
    return Text(f"{real_folder(folder)}/{name}", span)


def resolve(folder: str, path: str) -> str:
    """The path as seen from a working folder. A path that starts with an unknown is taken to be absolute."""
    if is_known(path[:1]) and not path.startswith("/"):
        path = f"{folder}/{path}"
    if path[1:2] != "/" or ".." in path:
        return path
    return path[0] + os.path.normpath(path[1:]).rstrip("/")


class Files:
    """The files that one checked file may name. None of them lies outside its project's boundary."""

    def __init__(self, script: Source, workspace: Workspace) -> None:
        self.workspace = workspace
        self.script = script
        self.home = ""
        if script.is_file:
            self.home = os.path.dirname(script.path)
        self._sources: dict[str, Source | None] = {}
        self._candidates: dict[str, list[str]] = {}

    @lazy
    def root(self) -> str:
        return repository_root(self.home or ".", self.workspace) or self.home

    @lazy
    def folders(self) -> list[str]:
        """The script's folder, and each above it that is still the project's."""
        top = os.path.abspath(self._boundary or self.workspace.start_folder or ".")
        folders = [os.path.normpath(self.home)]
        while _lies_below(folders[-1], top):
            folders.append(os.path.normpath(os.path.join(folders[-1], "..")))
        return folders

    @lazy
    def _boundary(self) -> str | None:
        if not self.script.is_file:
            return boundary_of(".", self.workspace)
        return boundary_of(self.script.path, self.workspace)

    def may_read(self, path: str) -> bool:
        return self._boundary is None or is_inside(path, self._boundary, self.workspace)

    def candidates(self, path: str) -> list[str]:
        """The paths on this machine that a resolved path may mean."""
        if "\0" in path:
            return []
        if path not in self._candidates:
            found = list(filter(self.may_read, self._as_written(path)))
            if not any(map(self.workspace.exists, found)):
                found = self._on_cluster(path) or found
            self._candidates[path] = found
        return self._candidates[path]

    def _as_written(self, path: str) -> list[str]:
        if not is_known(path[1:]):
            return []
        base = as_symbol(path[:1])
        if base is None:
            return [path]
        if path[1:2] not in ("", "/"):
            return []
        return [os.path.normpath(folder + path[1:]) for folder in self._meanings(base)]

    def _meanings(self, folder: Symbol) -> list[str]:
        if folder.role == "folder":
            return [folder.label]
        if folder.role != "start":
            return []
        if self.workspace.start_folder is not None:
            return [self.workspace.start_folder]
        return list(dict.fromkeys((self.home or ".", self.root or ".")))

    def _on_cluster(self, path: str) -> list[str]:
        if self.workspace.start_folder is not None:  # this is the cluster
            return []
        found = file_behind(path, self.folders, self.workspace)
        if found is None or not self.may_read(found):
            return []
        return [found]

    def find(self, path: str) -> str | None:
        return next(filter(self.workspace.is_file, self.candidates(path)), None)

    def read(self, path: str, limit: int = limits.FILE_BYTES) -> Source | None:
        found = self.find(path)
        if found is None:
            return None
        return self.read_real(found, limit)

    def read_own(self, path: str, limit: int = limits.FILE_BYTES) -> Source | None:
        """The same, but not a file of this machine's that only shares its absolute path with the cluster's."""
        if self.workspace.start_folder is None and self.find(path) == path and not self.is_in_project(path):
            return None
        return self.read(path, limit)

    def read_real(self, path: str, limit: int = limits.FILE_BYTES) -> Source | None:
        """The same Source each time, and for the checked file the text that is being checked."""
        self.workspace.stamp(path)  # whatever is being kept depends on it, even if it was read before
        if self.is_script(path):
            return self.script
        if not self.may_read(path):
            return None
        if path not in self._sources:
            self._sources[path] = self.workspace.read(path, limit)
        return self._sources[path]

    def is_script(self, path: str) -> bool:
        return self.script.is_file and os.path.abspath(path) == os.path.abspath(self.script.path)

    def is_in_project(self, path: str) -> bool:
        return is_inside(path, self.root, self.workspace)


def _lies_below(folder: str, top: str) -> bool:
    absolute = os.path.abspath(folder)
    return absolute != top and os.path.commonpath([absolute, top]) == top
