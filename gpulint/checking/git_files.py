"""Asks git which files under a folder are the project's."""

from __future__ import annotations

import os
import subprocess

from gpulint.base.tuples import NamedTuple

_LIST = ("ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
_NO_PROGRAMS = ("-c", "core.fsmonitor=false")  # a repository's own config could name one to run
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")  # as in a git hook
_SUBMODULE_MODE = "160000"


class Listing(NamedTuple):
    """Paths from the folder."""

    tracked: list[str]
    untracked: list[str]
    repositories: set[str]  # those of the paths that are submodules or inner repositories


def list_files(folder: str, root: str) -> Listing | None:
    """What git tracks, and what it does not ignore. None if git is missing, will not say, or knows of nothing."""
    listing = Listing([], [], set())
    for entry in _entries(folder, root):
        if entry.startswith("? "):
            path = entry[2:].rstrip("/")
            listing.untracked.append(path)
            is_repository = entry.endswith("/")
        else:  # `H MODE HASH STAGE<tab>PATH`
            path = entry.partition("\t")[2].rstrip("/")
            listing.tracked.append(path)
            is_repository = entry.startswith(_SUBMODULE_MODE, 2)
        if is_repository:
            listing.repositories.add(path)
    if not listing.tracked and not listing.untracked:
        return None
    return listing


def _entries(folder: str, root: str) -> list[str]:
    environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    environment["GIT_CEILING_DIRECTORIES"] = os.path.dirname(os.path.abspath(root))
    try:
        command = ["git", *_NO_PROGRAMS, *_LIST]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return []
    return os.fsdecode(done.stdout).split("\0")[:-1]
