"""A linter and policy checker for GPU job scripts."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike, fspath
from typing import TYPE_CHECKING

from gpulint.errors import GpulintError
from gpulint.version import __version__

if TYPE_CHECKING:
    from gpulint.findings import Report

__all__ = ["GpulintError", "__version__", "check"]


def check(
    *paths: str | PathLike[str],
    text: str | None = None,
    path: str | PathLike[str] | None = None,
    site: str | PathLike[str] | None = None,
    slurm_version: str | None = None,
    sbatch_args: str | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    rules: Iterable[str | PathLike[str]] = (),
    config: str | PathLike[str] | None = None,
) -> Report:
    """Check files and folders, or a script given as `text`. The options are those of `gpulint check`.

    `path` is the file that the text stands for, which need not exist: it decides the kind of file, the config and
    where the files that it names are sought.

    Raises GpulintError if an option is wrong. A file that cannot be checked is in the report's `errors`.
    """
    from gpulint.checking.many_files import Run
    from gpulint.checking.options import Options
    from gpulint.text.source import STDIN
    from gpulint.workspace.workspace import Workspace

    options = Options(
        site=_named(site),
        slurm_version=slurm_version,
        sbatch_args=sbatch_args,
        select=tuple(select),
        ignore=tuple(ignore),
        rules=tuple(fspath(folder) for folder in rules),
        config=_named(config),
    )
    workspace = Workspace()
    names = [fspath(name) for name in paths]
    if text is not None:
        names.append(_named(path) or STDIN)
        workspace.set_buffer(names[-1], text.encode(errors="surrogateescape"))
    elif path is not None:
        raise GpulintError("`path` names the file that `text` stands for, so it needs `text`")
    return Run(names or ["."], options, workspace).report()


def _named(path: str | PathLike[str] | None) -> str | None:
    return None if path is None else fspath(path)
