"""`gpulint check`."""

from __future__ import annotations

import importlib
import sys
from collections import Counter
from typing import TYPE_CHECKING

from gpulint.base.colour import shows_colour
from gpulint.checking.config import Config
from gpulint.checking.many_files import Run
from gpulint.checking.options import Options
from gpulint.checking.progress import Progress
from gpulint.checking.session import Session
from gpulint.cli.arguments import is_run_by_pre_commit
from gpulint.cli.inputs import paths_of
from gpulint.cli.terminal import complain, status_line
from gpulint.data import cache
from gpulint.errors import GpulintError
from gpulint.findings import Report
from gpulint.report import Style, visible
from gpulint.report.summary import counted, summary_lines
from gpulint.workspace.projects import boundary_of, is_inside
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from argparse import Namespace


def check(arguments: Namespace) -> int:
    workspace = Workspace()
    if arguments.write_baseline and _is_not_a_baseline(arguments.write_baseline, workspace):  # `--write-baseline jobs/`
        arguments.paths.insert(0, arguments.write_baseline)
        arguments.write_baseline = ""
    paths = paths_of(arguments, workspace)
    config = _config_of_run(arguments.config, paths[0], workspace)
    options = _options(arguments, config)
    uses_cache = not _is_on("no-cache", arguments, config)
    with cache.switched(uses_cache):
        kind_of_run = _kind_of_run(paths, options, workspace, uses_cache)
        progress = Progress()
        with status_line(progress.describe):
            report = kind_of_run(paths, options, workspace, progress).report()
        for message in (*report.warnings, *report.errors):
            complain(message)
        if arguments.write_baseline is not None:
            return _write_baseline(arguments, config, report, workspace)
        style = Style(
            shows_colour(sys.stdout), _is_on("verbose", arguments, config), (*config.rule_folders, *options.rules)
        )
        if options.diff:
            return _show_diff(report, style)
        name = arguments.format or config.data.get("format", "text")
        sys.stdout.write(importlib.import_module(f"gpulint.report.{name}").render(report, style))
    return report.exit_status


def _kind_of_run(paths: list[str], options: Options, workspace: Workspace, uses_cache: bool) -> type[Run]:
    """A fix changes what the later files rest on. Standard input seldom comes twice, and may hold a plan's secrets."""
    if not uses_cache or options.fixes_in_place or any(map(workspace.has_buffer, paths)):
        return Run
    from gpulint.checking.cached_run import CachedRun

    return CachedRun


def _options(arguments: Namespace, config: Config) -> Options:
    return Options(
        site=arguments.site,
        slurm_version=arguments.slurm_version,
        sbatch_args=arguments.sbatch_args,
        select=_ids(arguments.select),
        ignore=_ids(arguments.ignore),
        rules=tuple(arguments.rules),
        config=arguments.config,
        fail_on=arguments.fail_on,
        no_ignores=arguments.no_ignores,
        baseline=arguments.baseline,
        skips_baseline=arguments.write_baseline is not None,
        fix=_is_on("fix", arguments, config) or arguments.unsafe_fixes,
        unsafe_fixes=_is_on("unsafe-fixes", arguments, config),
        diff=_is_on("diff", arguments, config),
        is_given_any_file=is_run_by_pre_commit(),
    )


def _is_on(switch: str, arguments: Namespace, config: Config) -> bool:
    return bool(getattr(arguments, switch.replace("-", "_")) or config.data.get(switch))


def _config_of_run(named: str | None, first_path: str, workspace: Workspace) -> Config:
    """Keys about the run as a whole come from the first path's config."""
    try:
        return Session(Options(config=named), workspace).config_of(first_path)
    except GpulintError:  # reported with the files that it governs, while the others are still checked
        return Config()


def _ids(values: list[str]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.replace(",", " ").split())


def _show_diff(report: Report, style: Style) -> int:
    diff = "".join(result.diff for result in report.results)
    if sys.stdout.isatty():
        diff = "\n".join(map(visible, diff.split("\n")))
    sys.stdout.flush()
    sys.stdout.buffer.write(diff.encode(errors="surrogateescape"))  # as it is, so that `patch` can apply it
    print(*summary_lines(report, style), sep="\n", file=sys.stderr)
    return report.exit_status or int(bool(diff))


def _is_not_a_baseline(path: str, workspace: Workspace) -> bool:
    if workspace.is_folder(path):
        return True
    if path.endswith(".json") or not workspace.is_file(path):
        return False
    start = workspace.read_start(path, 100)
    return bool(start) and not start.lstrip().startswith(b"{")


def _write_baseline(arguments: Namespace, config: Config, report: Report, workspace: Workspace) -> int:
    from gpulint.checking.baseline import Baseline
    from gpulint.checking.fixes import write_atomically

    path = arguments.write_baseline or arguments.baseline or _unnamed_baseline(config, workspace)
    baseline = Baseline(path, Counter())
    if workspace.is_file(path) and workspace.read_start(path, 1):
        baseline = Baseline.read(path, workspace)
    write_atomically(path, baseline.updated(report))
    message = f"wrote {counted(len(report.findings), 'finding')} to {path}"
    if path != config.baseline:
        message += f"; use it with --baseline {path}, or `baseline: {path}` in .gpulint.yaml"
    print(visible(message))
    return 2 if report.errors else 0


def _unnamed_baseline(config: Config, workspace: Workspace) -> str:
    """A project's config or symlink may not make gpulint write outside the project."""
    from gpulint.checking.baseline import DEFAULT_PATH

    path, project = DEFAULT_PATH, "."
    if config.baseline:
        file = config.file_of("baseline")
        if file.is_personal:
            return config.baseline
        path, project = config.baseline, file.folder or "."
    if not is_inside(path, boundary_of(project, workspace) or project, workspace):
        raise GpulintError(
            f"{path}: this baseline is outside the project; to write it, name it: --write-baseline {path}"
        )
    return path
