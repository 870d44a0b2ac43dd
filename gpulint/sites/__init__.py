"""Clusters: their files, their model, and how to learn one from Slurm."""

import os
from collections.abc import Iterable

from gpulint.base.lazy import load_on_use
from gpulint.data.tables import RULES_FOLDER

load_on_use(__name__, "gpus", "loading", "node_lists", "typos")

BUILT_IN_FOLDER = os.path.join(RULES_FOLDER, "sites")


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Whether a name fits one of these shell patterns."""
    return any(_fits(name, pattern) for pattern in patterns)


def literal_parts(pattern: str) -> list[str]:
    """Texts that every name that fits the pattern holds."""
    return pattern.partition("[")[0].replace("?", "*").split("*")


def _fits(name: str, pattern: str) -> bool:
    """fnmatch compiles each pattern, which is slow, so it gets only those that plain searches cannot settle."""
    if name == pattern:
        return True
    parts = literal_parts(pattern)
    if parts == [pattern] or not name.startswith(parts[0]) or not all(part in name for part in parts):
        return False
    if len(parts) == 2 and "*".join(parts) == pattern:
        return name.removeprefix(parts[0]).endswith(parts[1])
    from fnmatch import fnmatchcase

    return fnmatchcase(name, pattern)
