"""Finds, by text alone, the root modules that a folder may belong to, and whether they are worth parsing."""

from __future__ import annotations

import os.path

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.terraform import ENDINGS
from gpulint.workspace.projects import repository_root
from gpulint.workspace.workspace import Workspace

# A memory cluster or fabric, a shape that needs one, or a command of the CLI.
_RELEVANT = regex(r"(?i)gpu[_-]memory|GB[23]00|GPU\.GB|\boci\W+(?:compute|--)")
_LOCAL_SOURCE = regex(r'\bsource\s*=\s*"(\.\.?/[^"\n]*)"')
_MOST_FOLDERS = 5000
_MOST_NAMES = 1000  # in one folder
_NEVER_MODULES = ("node_modules", "site-packages", "__pycache__")


class _Glance(NamedTuple):
    is_relevant: bool
    children: frozenset[str]  # the folders that it may call


class Survey:
    """All paths are absolute."""

    def __init__(self, folder: str, workspace: Workspace) -> None:
        self.workspace = workspace
        top = self._top(folder)
        self._callers = workspace.keep(("terraform callers", top), lambda: self._find_callers(top))

    def possible_callers(self, folder: str) -> list[str]:
        return self._callers.get(folder, [])

    def is_relevant(self, folder: str) -> bool:
        """Whether any module that is applied together with this one may have to do with GPU memory clusters."""
        family = [folder]
        for member in family:
            family += [caller for caller in self.possible_callers(member) if caller not in family]
        for member in family:
            family += [child for child in self._glance(member).children if child not in family]
        return any(self._glance(member).is_relevant for member in family)

    def _top(self, folder: str) -> str:
        """The repository. Without one, the working folder or as far up as there is Terraform."""
        root = repository_root(folder, self.workspace)
        if root:
            return root
        working_folder = os.getcwd()
        if os.path.dirname(working_folder) != working_folder and folder.startswith(working_folder + os.sep):
            folder = working_folder
        while os.path.dirname(folder) != folder:
            parent = os.path.dirname(folder)
            has_terraform = any(name.endswith(".tf") for name in self.workspace.names_in(parent))
            if not has_terraform and "modules" not in (os.path.basename(parent), os.path.basename(folder)):
                break
            folder = parent
        return folder

    def _find_callers(self, top: str) -> dict[str, list[str]]:
        callers: dict[str, list[str]] = {}
        folders = [top]
        for folder in folders:
            for child in self._glance(folder).children:
                callers.setdefault(child, []).append(folder)
            if len(folders) < _MOST_FOLDERS:
                folders += subfolders(folder, self.workspace)
        return callers

    def _glance(self, folder: str) -> _Glance:
        return self.workspace.keep(("terraform glance", folder), lambda: self._take_glance(folder))

    def _take_glance(self, folder: str) -> _Glance:
        is_relevant = False
        children = set()
        for name in self.workspace.names_in(folder):
            source = None
            if name.endswith(ENDINGS):
                source = self.workspace.read(os.path.join(folder, name))
            if source is None:
                continue
            is_relevant = is_relevant or is_relevant_text(source.text)
            for relative in _LOCAL_SOURCE.findall(source.text):
                children.add(os.path.normpath(os.path.join(folder, relative)))
        return _Glance(is_relevant, frozenset(children))


def is_relevant_text(text: str) -> bool:
    return _RELEVANT.search(text) is not None


def subfolders(folder: str, workspace: Workspace) -> list[str]:
    names = workspace.names_in(folder)
    if len(names) > _MOST_NAMES:  # it holds data
        return []
    names = [name for name in names if not name.startswith(".") and name not in _NEVER_MODULES]
    paths = [os.path.join(folder, name) for name in names]
    return [path for path in paths if workspace.is_folder(path) and not os.path.islink(path)]
