"""Checks the files and folders of one run."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import TypeVar

from gpulint.checking import discovery
from gpulint.checking.covering import Covered
from gpulint.checking.discovery import Target
from gpulint.checking.options import Options
from gpulint.checking.progress import Progress
from gpulint.checking.repeats import without_repeats
from gpulint.checking.session import Session
from gpulint.errors import GpulintError
from gpulint.findings import FileResult, Report
from gpulint.workspace.workspace import Workspace

T = TypeVar("T")
Results = dict[Target, FileResult]

# With fewer than these, starting a process costs more than it saves.
_CHECKS_PER_WORKER = 60
_SIFTINGS_PER_WORKER = 4000
_MOST_WORKERS = 8  # login nodes are shared


class Run:
    def __init__(
        self, paths: list[str], options: Options, workspace: Workspace, progress: Progress | None = None
    ) -> None:
        if options.fixes_in_place and any(map(workspace.has_buffer, paths)):
            raise GpulintError("standard input cannot be fixed in place; use --diff, or name a file")
        self.paths = paths
        self.options = options
        self.workspace = workspace
        self.progress = progress or Progress()
        self.session = Session(options, workspace)
        self.covered = Covered(self.session)
        self.targets = discovery.targets(paths, workspace)

    def report(self) -> Report:
        options = self.options
        if options.site or options.slurm_version or options.select or options.ignore or options.rules:
            self.check_options()
        results = self._in_order(self.results(self.targets))
        self.progress.begin("finishing")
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

    def results(self, targets: list[Target]) -> Results:
        """A file that another's check has covered is left out."""
        results = {target: FileResult(target.path) for target in self._passed_over(targets)}
        return results | self.check_all([target for target in targets if target not in results])

    def check_all(self, targets: list[Target]) -> Results:
        return {target: result for target, result in self.each(self.check, targets) if result}

    def check(self, target: Target) -> FileResult | None:
        """None if the file is covered."""
        if self.covered.holds(target):
            return None
        result = self.session.check_target(target)
        self.covered.add(target, result)
        return result

    def each(self, check: Callable[[Target], T], targets: list[Target]) -> Iterator[tuple[Target, T]]:
        self.progress.begin("checking", targets)
        for done, target in enumerate(targets):
            # Workers start after the first job script, so that they inherit its modules, rules and tables.
            if self.session.has_checked:
                yield from self._shared_out(check, targets[done:], _CHECKS_PER_WORKER)
                return
            yield target, check(target)
            self.progress.done += 1

    def _passed_over(self, targets: list[Target]) -> list[Target]:
        unasked = [target for target in targets if self.session.may_pass_over(target)]
        if not unasked:
            return []
        from gpulint.checking.sifting import Sieve

        self.progress.begin("reading", unasked)
        verdicts = self._shared_out(Sieve(self.session).passes_over, unasked, _SIFTINGS_PER_WORKER)
        return [target for target, is_passed_over in verdicts if is_passed_over]

    def _shared_out(
        self, work: Callable[[Target], T], targets: list[Target], per_worker: int
    ) -> Iterator[tuple[Target, T]]:
        workers = min(_cores(), len(targets) // per_worker, _MOST_WORKERS)
        answers: Iterator[T] = map(work, targets)
        if workers > 1:
            from gpulint.checking.workers import map_in_workers

            answers = map_in_workers(work, targets, workers, batch=per_worker // 8)
        for pair in zip(targets, answers, strict=True):
            yield pair
            self.progress.done += 1

    def _in_order(self, known: Results) -> list[FileResult]:
        """The files that count as covered are those of a plain run, whatever a worker or the cache happened to know."""
        self.covered = Covered(self.session)
        results = []
        for target in self.targets:
            if self.covered.holds(target):
                results.append(FileResult(target.path, is_checked=True))
                continue
            result = known.get(target) or self.check_all([target])[target]
            self.covered.add(target, result)
            results.append(result)
        return results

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


def _cores() -> int:
    if not hasattr(os, "fork"):
        return 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
