"""Checks the files and folders of one run."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

from gpulint.checking import discovery
from gpulint.checking.discovery import Target
from gpulint.checking.options import Options
from gpulint.checking.repeats import without_repeats
from gpulint.checking.session import Session
from gpulint.errors import GpulintError
from gpulint.findings import FileResult, Report
from gpulint.workspace.workspace import Workspace

T = TypeVar("T")

_FILES_PER_WORKER = 60  # with fewer, starting a process costs more than it saves
_MOST_WORKERS = 8  # login nodes are shared


class Progress:
    """How far a run has come, for whoever cares to look."""

    def __init__(self) -> None:
        self.done = 0
        self.targets: list[Target] | None = None  # until the folders have been walked

    def describe(self) -> str:
        if self.targets is None:
            return "looking for files"
        if self.done == len(self.targets):
            return "finishing"
        return f"checking {self.done + 1}/{len(self.targets)} {self.targets[self.done].path}"


def run(paths: list[str], options: Options, workspace: Workspace, progress: Progress | None = None) -> Report:
    return Run(paths, options, workspace, progress or Progress()).report()


class Run:
    def __init__(self, paths: list[str], options: Options, workspace: Workspace, progress: Progress) -> None:
        if options.fixes_in_place and any(map(workspace.has_buffer, paths)):
            raise GpulintError("standard input cannot be fixed in place; use --diff, or name a file")
        self.paths = paths
        self.options = options
        self.workspace = workspace
        self.progress = progress
        self.session = Session(options, workspace)
        self.targets = progress.targets = discovery.targets(paths, workspace)

    def report(self) -> Report:
        options = self.options
        if options.site or options.slurm_version or options.select or options.ignore or options.rules:
            self.check_options()
        results = []
        for result in self.results(self.targets):
            results.append(result)
            self.progress.done += 1
        if options.fixes_in_place:
            results = self._after_fixes(results)
        results = without_repeats(results)
        # A baseline must list a fault in both files, since either may be checked alone.
        if any(result.submitted for result in results) and not options.skips_baseline:
            from gpulint.checking.submitted_repeats import without_submitted_repeats

            results = without_submitted_repeats(results)
        return Report(results)

    def check_options(self) -> None:
        """A wrong option is refused even if no file needs it."""
        self.session.linter(self.session.config_of(self.paths[0]))

    def results(self, targets: list[Target]) -> Iterator[FileResult]:
        return self.each(self._check, targets)

    def _check(self, target: Target) -> FileResult:
        if self.session.passes_over(target):
            return FileResult(target.path)
        return self.session.check_target(target)

    def each(self, check: Callable[[Target], T], targets: list[Target]) -> Generator[T, None, None]:
        workers = _worker_count(len(targets))
        for done, target in enumerate(targets, 1):
            yield check(target)
            # Workers start after the first job script, so that they inherit its rules and tables.
            if workers > 1 and self.session.has_checked and done < len(targets):
                from gpulint.checking.workers import check_in_workers

                yield from check_in_workers(check, targets[done:], workers)
                return

    def _after_fixes(self, results: list[FileResult]) -> list[FileResult]:
        """A finding that a workflow has in its profile may be gone now that the profile is fixed."""
        fixed = {os.path.abspath(result.path) for result in results if result.fixed}
        session = Session(self.options._replace(fix=False), self.workspace)
        updated = []
        for result in results:
            elsewhere = {os.path.abspath(finding.path) for finding in result.findings if finding.path != result.path}
            if elsewhere & fixed:
                result = session.check(result.path)._replace(fixed=result.fixed)
            updated.append(result)
        return updated


def _worker_count(files: int) -> int:
    if not hasattr(os, "fork"):
        return 1
    cores = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    return min(cores, files // _FILES_PER_WORKER, _MOST_WORKERS)
