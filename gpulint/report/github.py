"""GitHub Actions workflow commands, which show as annotations."""

from __future__ import annotations

from gpulint.findings import Finding, Report
from gpulint.report import Style, visible

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def render(report: Report, style: Style) -> str:
    return "".join(map(_annotation, report.findings))


def _annotation(finding: Finding) -> str:
    at = finding.location
    columns = {"col": at.column, "endColumn": at.end_column} if at.line == at.end_line else {}
    properties = {
        "file": at.path,
        "line": at.line,
        "endLine": at.end_line,
        **columns,
        "title": f"gpulint ({finding.rule})",
    }
    listed = ",".join(
        f"{key}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    message = finding.message + (f"\nhelp: {finding.help}" if finding.help else "")
    return f"::{_LEVELS[finding.severity]} {listed}::{_escape(message)}\n"


def _escape(text: str) -> str:
    return visible(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
