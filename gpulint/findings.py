"""What a check yields: plain values that can pass between processes."""

from __future__ import annotations

import os.path
from collections.abc import Mapping

from gpulint.base.tuples import NamedTuple
from gpulint.text.source import Place

SEVERITIES = ("error", "warning", "note")
EFFECTS = ("rejected", "broken", "policy", "waste")
_LONGEST_QUOTE = 4000

Identity = tuple[str, str, int, int]


class Location(NamedTuple):
    """Lines and columns count from 1, in characters. The end is the first position after."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str  # of the first line

    @classmethod
    def of(cls, place: Place) -> Location:
        source = place.source
        line, column = source.position(place.start)
        end_line, end_column = source.position(max(place.start, place.end))
        text = "" if source.is_secret else source.line_text(line, _LONGEST_QUOTE)
        return cls(source.path, line, column, end_line, end_column, text)


class Related(NamedTuple):
    location: Location
    label: str


class Edit(NamedTuple):
    location: Location
    text: str


class Fix(NamedTuple):
    is_safe: bool
    edits: tuple[Edit, ...]
    save_as: str = ""


class Finding(NamedTuple):
    rule: str
    severity: str
    effect: str
    message: str
    help: str
    location: Location
    related: tuple[Related, ...] = ()
    fix: Fix | None = None
    url: str = ""  # the site's own page on it

    @property
    def path(self) -> str:
        return self.location.path

    @property
    def line(self) -> int:
        return self.location.line

    @property
    def column(self) -> int:
        return self.location.column

    @property
    def identity(self) -> Identity:
        """The same for one fault, whichever file's check found it."""
        return self.rule, os.path.abspath(self.path), self.line, self.column

    def fails(self, level: str) -> bool:
        return level in SEVERITIES and SEVERITIES.index(self.severity) <= SEVERITIES.index(level)


class Doubt(NamedTuple):
    """A rule that could not be decided."""

    rule: str
    path: str
    line: int
    reason: str


class Definition(NamedTuple):
    """A job or a call, by where it is written."""

    is_job: bool
    path: str
    offset: int
    name: str


class FileResult(NamedTuple):
    path: str
    is_checked: bool = False  # False if the file has nothing to do with Slurm or OCI, or could not be read
    findings: tuple[Finding, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    errors: tuple[str, ...] = ()
    sites: tuple[tuple[str, str], ...] = ()  # each with how it was chosen; the name is empty for jobs with no site
    fail_on: str = "warning"
    fixed: int = 0
    diff: str = ""
    baselined: int = 0
    jobs: int = 0  # that were read
    calls: int = 0  # of OCI
    shared: frozenset[Definition] = frozenset()  # the jobs and calls that another file's check may give too
    submitted: Mapping[int, set[str]] = {}  # by line: the absolute paths of the job scripts that it submits there
    warnings: tuple[str, ...] = ()  # about the rule and site files in use
    skipped: str = ""  # why the file was not checked, where the user would expect it to be
    covered: frozenset[str] = frozenset()  # the absolute paths of files whose jobs are all among these


class Report(NamedTuple):
    results: list[FileResult]

    @property
    def files(self) -> int:
        return sum(result.is_checked for result in self.results)

    @property
    def findings(self) -> list[Finding]:
        return [finding for result in self.results for finding in result.findings]

    @property
    def undecided(self) -> int:
        return sum(len(result.doubts) for result in self.results)

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(error for result in self.results for error in result.errors))

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for result in self.results for warning in result.warnings))

    @property
    def exit_status(self) -> int:
        fails = any(finding.fails(result.fail_on) for result in self.results for finding in result.findings)
        if self.errors:
            return 2
        return int(fails)
