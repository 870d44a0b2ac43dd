"""The files under a folder that may be the user's own."""

from __future__ import annotations

import functools
import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from gpulint.base.tuples import NamedTuple
from gpulint.checking import git_files
from gpulint.checking.patterns import Matcher, pattern_matcher
from gpulint.workspace import disk
from gpulint.workspace.projects import ancestors, is_repository_root, repository_root
from gpulint.workspace.workspace import Workspace

_SKIPPED_FOLDERS = frozenset((".git", ".hg", ".svn", "node_modules", "__pycache__", ".tox", ".pixi"))
_MARKS_OF_ENVIRONMENTS = ("pyvenv.cfg", "conda-meta")


class Found(NamedTuple):
    path: str
    error: str = ""  # why this folder could not be listed


class _IgnoreFile(NamedTuple):
    folder: str  # absolute, with a closing slash
    matches: Matcher


def files_under(top: str, workspace: Workspace) -> Iterator[Found]:
    """Each folder's files come before those of the folders in it. Some may be gone, or be links that lead nowhere."""
    root = repository_root(top, workspace)
    if root is None:
        return _walk(top, [], workspace)
    listing = git_files.list_files(top, root)
    if listing:
        return _listed_by_git(top, listing, workspace)
    return _walk(top, _ignore_files_above(top, workspace), workspace)


def _listed_by_git(top: str, listing: git_files.Listing, workspace: Workspace) -> Iterator[Found]:
    prefix = "" if top == "." else os.path.join(top, "")
    is_skipped = functools.cache(lambda folder: _is_skipped_folder(prefix + folder))
    is_in_skipped = functools.cache(lambda folder: any(map(is_skipped, _folders_on_the_way(folder))))
    untracked = [name for name in listing.untracked if not is_in_skipped(name.rpartition("/")[0])]
    for name in _in_walking_order([*listing.tracked, *untracked]):
        path = prefix + name
        if name not in listing.repositories:
            yield Found(path)
        elif name != "." and not os.path.islink(path) and is_repository_root(path, workspace):
            yield from files_under(path, workspace)


def _in_walking_order(paths: list[str]) -> Iterator[str]:
    by_folder = defaultdict(list)
    for path in paths:
        by_folder[path.rpartition("/")[0]].append(path)
    for folder in sorted(by_folder, key=lambda folder: folder.split("/")):
        yield from sorted(by_folder[folder])


def _folders_on_the_way(folder: str) -> Iterator[str]:
    return accumulate(filter(None, folder.split("/")), os.path.join)


def _ignore_files_above(top: str, workspace: Workspace) -> list[_IgnoreFile]:
    """None, if they ignore the folder itself: the user has asked for it all the same."""
    ignores: list[_IgnoreFile] = []
    for folder in reversed(list(ancestors(top, workspace))[1:]):
        ignores = _with_ignore_file(folder, ignores, workspace)
    if _is_ignored(_with_slash(top), ignores):
        return []
    return ignores


def _walk(top: str, ignores: list[_IgnoreFile], workspace: Workspace) -> Iterator[Found]:
    """Without git, the .gitignore files decide."""
    pending = [("" if top == "." else top, ignores)]
    while pending:
        folder, ignores = pending.pop()
        ignores = _with_ignore_file(folder, ignores, workspace)
        try:
            entries = sorted(os.scandir(folder or "."), key=lambda entry: entry.name)
        except OSError as error:
            yield Found(folder, f"{folder}: {error.strerror}")
            continue
        prefix = _with_slash(folder)
        below = []
        for entry in entries:
            path = entry.path if folder else entry.name
            if entry.is_dir(follow_symlinks=False):
                if not _is_skipped_folder(path) and not _is_ignored(f"{prefix}{entry.name}/", ignores):
                    below.append((path, ignores))
            elif not _is_ignored(prefix + entry.name, ignores):
                yield Found(path)
        pending += reversed(below)


def _is_skipped_folder(path: str) -> bool:
    if os.path.basename(path) in _SKIPPED_FOLDERS:
        return True
    return any(disk.has_entry(path, mark) for mark in _MARKS_OF_ENVIRONMENTS)


def _with_slash(folder: str) -> str:
    return os.path.join(os.path.abspath(folder), "")


def _with_ignore_file(folder: str, outer: list[_IgnoreFile], workspace: Workspace) -> list[_IgnoreFile]:
    source = workspace.read(os.path.join(folder, ".gitignore"))
    if source is None:
        return outer
    return [_IgnoreFile(_with_slash(folder), pattern_matcher(source.text.splitlines())), *outer]


def _is_ignored(path: str, ignores: list[_IgnoreFile]) -> bool:
    """The innermost file that has a word on the path decides."""
    for ignore_file in ignores:
        verdict = ignore_file.matches(path.removeprefix(ignore_file.folder))
        if verdict is not None:
            return verdict
    return False
