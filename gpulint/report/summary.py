"""The closing lines of the formats that people read."""

from __future__ import annotations

from collections import Counter

from gpulint.findings import SEVERITIES, Report
from gpulint.report import Style, visible


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith('x') else 's'}"


def summary_lines(report: Report, style: Style) -> list[str]:
    findings, results = report.findings, report.results
    doubts = [doubt for result in results for doubt in result.doubts]
    lines = [f"undecided[{d.rule}]: {d.path}:{d.line}: {d.reason}" for d in doubts] if style.verbose else []
    severities = Counter(finding.severity for finding in findings)
    counts = ", ".join(counted(severities[name], name) for name in SEVERITIES if severities[name])
    headline = f"{counts or 'no findings'} in {counted(report.files, 'file')}{_sites(report)}"
    lines.append(
        headline if report.files or findings else "no files checked" if report.errors else "no job scripts found"
    )
    fixed, hidden = sum(result.fixed for result in results), sum(result.baselined for result in results)
    is_preview = any(result.diff for result in results)
    safety = Counter(finding.fix.is_safe for finding in findings if finding.fix and not is_preview)
    notes = {
        f"{fixed} {'would be ' if is_preview else ''}fixed": fixed,
        f"{safety[True]} fixable with --fix": safety[True],
        f"{safety[False]} fixable with --unsafe-fixes": safety[False],
        f"{hidden} in the baseline": hidden,
        f"{counted(len(doubts), 'check')} undecided": doubts and style.verbose,
    }
    lines += [", ".join(text for text, applies in notes.items() if applies)] if any(notes.values()) else []
    return [visible(line) for line in lines]


def _sites(report: Report) -> str:
    ways: dict[str, str] = {}
    for name, how in (site for result in report.results for site in result.sites):
        ways.setdefault(name, how)
    parts = [f"site: {name}, {how}" for name, how in ways.items() if name]
    if "" in ways:
        scope = "no site" if len(ways) == 1 else "no site for some"
        parts.append(f"{scope}, so only rules that hold on every cluster ran" + ("" if ways[""] else "; see --site"))
    return f" ({'; '.join(parts)})" if parts else ""
