"""Asks git which files under a folder are the project's."""

from __future__ import annotations

import os
import subprocess

from gpulint.base.tuples import NamedTuple

_LIST = ("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
_NO_PROGRAMS = ("-c", "core.fsmonitor=false")  # a repository's own config could name one to run
_OF_ANOTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")  # as in a git hook


class Listed(NamedTuple):
    path: str  # from the folder; a submodule or an inner repository is one entry
    is_tracked: bool


def list_files(folder: str, root: str) -> list[Listed]:
    """What git tracks, and what it does not ignore. Empty if git is missing or will not say."""
    environment = {name: value for name, value in os.environ.items() if name not in _OF_ANOTHER_REPOSITORY}
    environment["GIT_CEILING_DIRECTORIES"] = os.path.dirname(os.path.abspath(root))
    try:
        command = ["git", *_NO_PROGRAMS, *_LIST]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return []
    entries = os.fsdecode(done.stdout).split("\0")[:-1]
    return [Listed(entry[2:].rstrip("/"), is_tracked=entry[0] != "?") for entry in entries]
