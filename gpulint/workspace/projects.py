"""Where a project begins and ends."""

from __future__ import annotations

import os.path
from collections.abc import Iterator

from gpulint.workspace.workspace import Workspace


def ancestors(folder: str, workspace: Workspace) -> Iterator[str]:
    """The folder and those above it, up to the repository's root, as absolute paths."""
    current = os.path.abspath(folder)
    while True:
        yield current
        if is_repository_root(current, workspace) or current == os.path.dirname(current):
            return
        current = os.path.dirname(current)


def is_repository_root(folder: str, workspace: Workspace) -> bool:
    return workspace.exists(os.path.join(folder, ".git"))


def repository_root(folder: str, workspace: Workspace) -> str | None:
    """The nearest folder at or above this one that holds `.git`. It is relative if the folder is."""
    *_, top = ancestors(folder, workspace)
    if not is_repository_root(top, workspace):
        return None
    if os.path.isabs(folder):
        return top
    return os.path.relpath(top)


def boundary_of(path: str, workspace: Workspace) -> str | None:
    """The folder outside which nothing is quoted or written for a file's sake. None if there is no such limit.

    A report may be published, and a project may come from a stranger. But whoever submits a job, or names a file
    that is in no repository, is looking at their own files.
    """
    if workspace.start_folder is not None:
        return None
    folder = path if workspace.is_folder(path) else os.path.dirname(path)
    root = repository_root(folder or ".", workspace)
    if root is not None:
        return root
    walked = [top for top in workspace.walked_folders if _lies_under(path, top)]
    if not walked:
        return None
    if _lies_under(path, "."):
        return "."
    return walked[0]


def _lies_under(path: str, folder: str) -> bool:
    return f"{os.path.abspath(path)}/".startswith(os.path.join(os.path.abspath(folder), ""))


def is_inside(path: str, folder: str, workspace: Workspace) -> bool:
    """Whether the path still leads into the folder once every symlink is followed."""
    return _lies_under(workspace.real_path(path), workspace.real_path(folder or "."))
