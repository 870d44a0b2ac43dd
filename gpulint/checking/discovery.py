"""Which files to check, and which front ends read each."""

from __future__ import annotations

import os.path
from typing import TYPE_CHECKING

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.frontends import registry
from gpulint.frontends.claims import FrontEnd
from gpulint.text.source import STDIN, BinaryFileError, Source, too_large
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:  # a file that is skipped should not pay for these
    from gpulint.frontends.interface import Submission
    from gpulint.text.symbolic import Text

NO_JOB = "no job or OCI call was found in it"
HEAD_BYTES = 4096
_BYTES_OF_HUGE_FILE = 2**20


class Target(NamedTuple):
    path: str
    is_named: bool
    error: str = ""


class CommandLine(NamedTuple):
    """Of `gpulint sbatch`."""

    source: Source
    options: list[Text]
    submission: Submission


class Claimed(NamedTuple):
    source: Source
    front_ends: tuple[str, ...]
    command_line: CommandLine | None = None


class Skipped(NamedTuple):
    reason: str


def targets(paths: list[str], workspace: Workspace) -> list[Target]:
    found: dict[str, Target] = {}
    for path in paths:
        for target in _targets_at(path, workspace):
            key = os.path.normpath(target.path)
            if key not in found or (target.is_named and not found[key].is_named):
                found[key] = target
    return list(found.values())


def _targets_at(path: str, workspace: Workspace) -> list[Target]:
    if not path or not workspace.is_folder(path):
        return [Target(path, is_named=True)]
    from gpulint.checking.walking import files_under

    workspace.walked_folders.append(path)
    return [Target(found.path, False, found.error) for found in files_under(path, workspace)]


def load(target: Target, workspace: Workspace, *, by_hand: bool) -> Claimed | Skipped:
    """The file's text with the front ends that claim it. One that is named by hand gets the benefit of the doubt."""
    try:
        return _load(target, workspace, by_hand)
    except BinaryFileError:
        if by_hand:
            raise
        return Skipped("it is not text")


def _load(target: Target, workspace: Workspace, by_hand: bool) -> Claimed | Skipped:
    path = target.path
    start = workspace.read_start(path, HEAD_BYTES + 1)
    head = Source.decode(path, start[:HEAD_BYTES], is_whole=len(start) <= HEAD_BYTES)
    candidates = registry.candidates(path, head.text, is_named=target.is_named)
    if not candidates and not by_hand:
        return Skipped(NO_JOB)
    stamp = workspace.stamp(path)
    size = stamp.size if stamp else 0
    limit = max((front_end.size_limit for front_end in candidates.values()), default=limits.FILE_BYTES)
    if size > limit:
        return _refuse_if_ours(path, candidates, limit, workspace)
    source = head if len(start) <= HEAD_BYTES else workspace.require(path, limit)
    source.is_file = path != STDIN
    names = registry.claimants(source, candidates)
    for name in names:
        if size > candidates[name].size_limit:
            raise too_large(path, candidates[name].size_limit)
    if not names and by_hand and not candidates and _is_unmarked_script(source):
        names = ("shell",)
    if not names:
        return Skipped(NO_JOB)
    return Claimed(source, names)


def _is_unmarked_script(source: Source) -> bool:
    from gpulint.frontends import shell  # a run that only recalls results loads no front end

    return shell.is_unmarked_script(source)


def _refuse_if_ours(path: str, candidates: dict[str, FrontEnd], limit: int, workspace: Workspace) -> Skipped:
    """Data and installers may be huge too, and are none of gpulint's business."""
    start = Source.decode(path, workspace.read_start(path, _BYTES_OF_HUGE_FILE), is_whole=False)
    if path == STDIN or registry.claimants(start, candidates):
        raise too_large(path, limit)
    return Skipped(f"it is larger than the limit of {limit // 2**20} MB")


def claim(source: Source) -> Claimed:
    """For text that is known to be worth checking. What no front end claims is read as shell."""
    candidates = registry.candidates(source.path, source.text[:HEAD_BYTES], is_named=True)
    return Claimed(source, registry.claimants(source, candidates) or ("shell",))
