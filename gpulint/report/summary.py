"""The closing lines of the formats that people read."""

from __future__ import annotations

from collections import Counter

from gpulint.base.spelling import listed, plural
from gpulint.findings import SEVERITIES, Report
from gpulint.report import Style, visible


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {plural(noun)}"


def summary_lines(report: Report, style: Style) -> list[str]:
    lines = []
    if style.verbose:
        for result in report.results:
            lines += [f"undecided[{doubt.rule}]: {doubt.path}:{doubt.line}: {doubt.reason}" for doubt in result.doubts]
    lines += _skipped_lines(report, style)
    lines.append(_headline(report))
    notes = _reading_notes(report, style) + _fix_notes(report)
    hidden = sum(result.baselined for result in report.results)
    if hidden:
        notes.append(f"{hidden} in the baseline")
    if notes:
        lines.append(", ".join(notes))
    return [visible(line) for line in lines]


def _skipped_lines(report: Report, style: Style) -> list[str]:
    paths_by_reason: dict[str, list[str]] = {}
    for result in report.results:
        if result.skipped:
            paths_by_reason.setdefault(result.skipped, []).append(result.path)
    return [f"not checked: {_paths(paths, style)} ({reason})" for reason, paths in paths_by_reason.items()]


def _paths(paths: list[str], style: Style) -> str:
    if style.verbose:
        return ", ".join(paths)
    return listed(paths)  # at most three


def _reading_notes(report: Report, style: Style) -> list[str]:
    """So that "no findings" is never taken for more than it is."""
    if not report.files:
        return []
    jobs = sum(result.jobs for result in report.results)
    calls = sum(result.calls for result in report.results)
    read = []
    if jobs or not calls:
        read.append(counted(jobs, "job"))
    if calls:
        read.append(counted(calls, "OCI call"))
    notes = [f"{listed(read)} read"]
    if report.undecided and style.verbose:
        notes.append(f"{counted(report.undecided, 'check')} undecided")
    elif report.undecided:
        notes.append(f"{counted(report.undecided, 'check')} undecided (--verbose says why)")
    return notes


def _headline(report: Report) -> str:
    if report.files or report.findings:
        return f"{_finding_counts(report)} in {counted(report.files, 'file')}{_sites(report)}"
    if report.errors:
        return "no files checked"
    return "no job scripts found"


def _finding_counts(report: Report) -> str:
    severities = Counter(finding.severity for finding in report.findings)
    counts = [counted(severities[name], name) for name in SEVERITIES if severities[name]]
    return ", ".join(counts) or "no findings"


def _fix_notes(report: Report) -> list[str]:
    fixed = sum(result.fixed for result in report.results)
    if any(result.diff for result in report.results):
        return [f"{fixed} would be fixed"]
    fixes = [finding.fix for finding in report.findings if finding.fix]
    safe = sum(fix.is_safe for fix in fixes)
    counts = {"fixed": fixed, "fixable with --fix": safe, "fixable with --unsafe-fixes": len(fixes) - safe}
    return [f"{number} {words}" for words, number in counts.items() if number]


def _sites(report: Report) -> str:
    how_chosen: dict[str, str] = {}
    for result in report.results:
        for name, how in result.sites:
            how_chosen.setdefault(name, how)
    parts = [f"site: {name}, {how}" for name, how in how_chosen.items() if name]
    if "" in how_chosen:
        parts.append(_without_site(is_all=not parts, is_chosen=bool(how_chosen[""])))
    if not parts:
        return ""
    return f" ({'; '.join(parts)})"


def _without_site(*, is_all: bool, is_chosen: bool) -> str:
    words = "no site"
    if not is_all:
        words += " for some"
    words += ", so only rules that hold on every cluster ran"
    if not is_chosen:
        words += "; see --site"
    return words
