"""What the user asked of a run, apart from its config files."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.findings import SEVERITIES

FORMATS = ("text", "concise", "json", "github", "gitlab", "sarif", "junit")
FAIL_LEVELS = (*SEVERITIES, "never")


class Options(NamedTuple):
    site: str | None = None
    slurm_version: str | None = None
    sbatch_args: str | None = None
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    config: str | None = None
    fail_on: str | None = None
    no_ignores: bool = False
    baseline: str | None = None
    skips_baseline: bool = False
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False
    is_given_any_file: bool = False  # as a hook or an editor is: a file that is no job script needs no word

    @property
    def fixes_in_place(self) -> bool:
        return self.fix and not self.diff
