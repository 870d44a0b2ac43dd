"""The files beside and above a job script that are worth evaluating to learn how it is submitted."""

from __future__ import annotations

import os.path
import re
from functools import lru_cache, partial

from gpulint.base import limits
from gpulint.base.lazy_regex import regex
from gpulint.frontends import registry
from gpulint.text.source import Source
from gpulint.workspace.named_files import Files
from gpulint.workspace.workspace import Workspace

_LONGEST_SUBMITTER = 2**18
_RUNS_SBATCH = regex(r"(?m)^(?![ \t]*#).*(?<![.\w])sbatch\b")
_TAKES_ARGUMENTS = regex(r"\$|\{\{")


def naming(files: Files) -> list[Source]:
    """Those that mention the script's name, or a pattern that may fit it."""
    name = os.path.basename(files.script.path)
    stem, extension = os.path.splitext(name)
    return [source for source in _nearby(files) if stem in source.text or _has_pattern(source.text, extension or name)]


@lru_cache(maxsize=1024)
def _has_pattern(text: str, ending: str) -> bool:
    return ending in text and re.search(rf"[$*%}}][^\s/]{{0,80}}{re.escape(ending)}\b", text) is not None


def taking_arguments(files: Files) -> list[Source]:
    """The nearest of those that may be told which script to submit."""
    return [source for source in _nearby(files) if _TAKES_ARGUMENTS.search(source.text)][: limits.WRAPPERS]


def _nearby(files: Files) -> list[Source]:
    if not files.script.is_file:
        return []
    found = []
    for folder in files.folders:
        found += files.workspace.keep(("submitters", folder), partial(_sbatch_users, folder, files.workspace))
    return [source for source in found if not files.is_script(source.path) and files.may_read(source.path)]


def _sbatch_users(folder: str, workspace: Workspace) -> list[Source]:
    found = []
    for name in workspace.names_in(folder):
        path = os.path.normpath(os.path.join(folder, name))
        if not registry.candidates(path, "", is_named=False) or not workspace.is_file(path):
            continue
        source = workspace.read(path, _LONGEST_SUBMITTER)
        if source and "sbatch" in source.text and _RUNS_SBATCH.search(source.text):
            found.append(source)
    return found
