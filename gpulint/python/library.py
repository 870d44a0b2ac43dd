"""Python modules on disk, read once for all the scripts of a run."""

from __future__ import annotations

import os.path
from collections.abc import Callable
from typing import TYPE_CHECKING

from gpulint.base import limits
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gpulint.python.modules import Module
    from gpulint.python.skimming import Import


class Library:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def load(self, path: str) -> Module | None:
        path = os.path.normpath(path)
        return self.workspace.keep(("module", path), lambda: self._load(path))

    def find(self, folder: str, imported: Import, may_read: Callable[[str], bool]) -> list[Module]:
        """The files in a folder that an import runs: the packages on the way, the module, and submodules named."""
        parts = [part for part in imported.module.split(".") if part]
        if parts and not self._holds(folder, parts[0]):
            return []
        stems = [parts[: length + 1] for length in range(len(parts))]
        stems += [[*parts, name] for name in imported.names]
        found = []
        for stem in stems:
            found += self._modules_at("/".join([folder, *stem]), may_read)
        return found

    def _holds(self, folder: str, name: str) -> bool:
        return self.workspace.exists(f"{folder}/{name}") or self.workspace.exists(f"{folder}/{name}.py")

    def _modules_at(self, stem: str, may_read: Callable[[str], bool]) -> list[Module]:
        paths = filter(self.workspace.is_file, (f"{stem}.py", f"{stem}/__init__.py"))
        return list(filter(None, map(self.load, filter(may_read, paths))))

    def _load(self, path: str) -> Module | None:
        source = self.workspace.read(path, limits.PYTHON_BYTES)
        if source is None:
            return None
        from gpulint.python.modules import Module

        return Module(origin=source, folder=os.path.dirname(path) or ".")
