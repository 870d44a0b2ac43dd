"""GitLab's Code Quality report."""

from __future__ import annotations

from collections import Counter
from hashlib import sha256

from gpulint.findings import Report
from gpulint.report import Style
from gpulint.report.json import dump

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(report: Report, style: Style) -> str:
    seen: Counter[tuple[str, str, str]] = Counter()
    entries = []
    for finding in report.findings:
        # The line's text rather than its number, so that GitLab knows a finding again after edits above it.
        key = finding.path, finding.rule, finding.location.text.strip()
        seen[key] += 1
        entries.append(
            {
                "description": finding.message + (f" (help: {finding.help})" if finding.help else ""),
                "check_name": finding.rule,
                "fingerprint": sha256(ascii((key, seen[key])).encode()).hexdigest(),
                "severity": _SEVERITIES[finding.severity],
                "location": {
                    "path": finding.path.removeprefix("./"),
                    "lines": {"begin": finding.line, "end": finding.location.end_line},
                },
            }
        )
    return dump(entries)
