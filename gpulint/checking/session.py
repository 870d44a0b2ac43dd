"""What the checks of one run, or of one editor, share. One bad file never stops the rest."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gpulint.checking import discovery
from gpulint.checking.config import Config, Configs
from gpulint.checking.discovery import NO_JOB, Claimed, Skipped, Target
from gpulint.checking.options import Options
from gpulint.checking.privacy import outside_files_unquoted
from gpulint.errors import GpulintError, LimitError
from gpulint.findings import FileResult
from gpulint.text.source import Source
from gpulint.workspace.projects import boundary_of, is_inside
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:  # a file that no front end claims needs neither
    from gpulint.checking.baseline import Baseline
    from gpulint.checking.one_file import Linter

_LINK_TO_OUTSIDE = Skipped("it is a link to a file outside the project")


@contextlib.contextmanager
def errors_named(path: str) -> Iterator[None]:
    """Whatever goes wrong with a file becomes one line that names it."""
    try:
        yield
    except LimitError as error:
        raise GpulintError(f"{path}: not checked: {error}") from None
    except GpulintError:
        raise
    except (RecursionError, MemoryError):
        raise GpulintError(f"{path}: not checked: it is nested too deeply, or too large") from None
    except Exception as error:
        if os.environ.get("GPULINT_TRACEBACK"):
            raise
        raise GpulintError(f"{path}: gpulint failed on this file, which is a bug: {error!r}") from None


class Session:
    """Configs, rules, sites and baselines are loaded when a file needs them, and again when they have changed."""

    def __init__(self, options: Options, workspace: Workspace) -> None:
        self.options = options
        self.workspace = workspace
        self.configs = Configs(options.config, workspace)
        self.has_checked = False

    def config_of(self, path: str) -> Config:
        folder = path if self.workspace.is_folder(path) else os.path.dirname(path)
        return self.configs.of_folder(folder)

    def linter(self, config: Config) -> Linter:
        linter = self.workspace.keep((self, config), lambda: self._linter_or_error(config))
        if isinstance(linter, GpulintError):
            raise GpulintError(str(linter))
        return linter

    @contextlib.contextmanager
    def errors_of(self, path: str) -> Iterator[None]:
        with outside_files_unquoted(path, self.options, self.workspace), errors_named(path):
            yield

    def may_pass_over(self, target: Target) -> bool:
        """Whether it is a file on the disk that needs no word if it holds no job."""
        return not (target.error or self._is_by_hand(target) or self.workspace.has_buffer(target.path))

    def load(self, target: Target) -> Claimed | Skipped:
        if target.error:
            raise GpulintError(target.error)
        if not target.is_named and not self.workspace.is_file(target.path):
            return Skipped("it is not a file")
        if self.config_of(target.path).excludes(target.path):
            return Skipped("the config excludes it")
        loaded = discovery.load(target, self.workspace, by_hand=self._is_by_hand(target))
        if isinstance(loaded, Claimed) and not target.is_named and self._leaves_project(target.path):
            return _LINK_TO_OUTSIDE
        return loaded

    def check(self, path: str) -> FileResult:
        """Check a file as it and everything that it depends on are now."""
        self.workspace.refresh()
        return self.check_target(Target(path, is_named=True))

    def check_target(self, target: Target) -> FileResult:
        try:
            with self.errors_of(target.path):
                return self._check_target(target)
        except GpulintError as error:
            self.workspace.note_failure()
            return FileResult(target.path, errors=(str(error),))

    def _check_target(self, target: Target) -> FileResult:
        loaded = self.load(target)
        if isinstance(loaded, Skipped):
            is_worth_a_word = self._is_by_hand(target) or loaded is _LINK_TO_OUTSIDE
            return FileResult(target.path, skipped=loaded.reason if is_worth_a_word else "")
        is_fixing = self.options.fix or self.options.diff
        result = self._fix(loaded) if is_fixing else self.check_claimed(loaded)
        if self._is_by_hand(target) and not (result.is_checked or result.errors):
            return result._replace(skipped=NO_JOB)
        return result

    def _is_by_hand(self, target: Target) -> bool:
        return target.is_named and not self.options.is_given_any_file

    def _leaves_project(self, path: str) -> bool:
        if not self.workspace.is_link(path):
            return False
        boundary = boundary_of(path, self.workspace)
        return boundary is not None and not is_inside(path, boundary, self.workspace)

    def check_claimed(self, claimed: Claimed) -> FileResult:
        config = self.config_of(claimed.source.path)
        linter = self.linter(config)
        baseline = self._baseline(config)
        result = linter.check(claimed)
        self.has_checked |= result.is_checked
        if baseline:
            result = baseline.hide(result)
        if result.covered:
            result = result._replace(covered=self._needing_no_check(result, linter))
        return result

    def _needing_no_check(self, result: FileResult, linter: Linter) -> frozenset[str]:
        """Of the files that it covers, those in which no fix could be offered."""
        if result.errors or len(result.sites) > 1 or self.options.fix or self.options.diff:
            return frozenset()
        rules = linter.rules_on(None)
        with_fixes = {os.path.abspath(finding.path) for finding in result.findings if rules.may_fix(finding.rule)}
        with_jobs = {definition.path for definition in result.shared}
        if not with_fixes <= with_jobs:  # the fix for a default may lie in any file of rules
            return frozenset()
        return result.covered - with_fixes

    def _fix(self, claimed: Claimed) -> FileResult:
        from gpulint.checking import fixes

        def check(text: Source) -> FileResult:
            return self.check_claimed(claimed._replace(source=text))

        source = claimed.source
        fixed, result = fixes.fix_source(source, check, unsafe=self.options.unsafe_fixes)
        if self.options.diff:
            return check(source)._replace(diff=fixes.diff(source, fixed), fixed=result.fixed)
        if not result.fixed:
            return result
        try:
            fixes.save(source, fixed)
        except GpulintError as error:
            return check(source)._replace(errors=(str(error),))
        self.workspace.refresh()
        return result

    def _linter_or_error(self, config: Config) -> Linter | GpulintError:
        """A failure is kept too, so that broken rules are not read again for every file."""
        from gpulint.checking.one_file import Linter

        try:
            return Linter(self.options, config, self.workspace)
        except GpulintError as error:
            return error

    def _baseline(self, config: Config) -> Baseline | None:
        path = self.options.baseline or config.baseline
        if not path or self.options.skips_baseline:
            return None
        from gpulint.checking.baseline import Baseline

        return self.workspace.keep(("baseline", path), lambda: Baseline.read(path, self.workspace))
