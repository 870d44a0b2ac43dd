"""One line for each finding, as editors and grep expect."""

from __future__ import annotations

from gpulint.findings import Report
from gpulint.report import Style, visible
from gpulint.report.summary import summary_lines
from gpulint.report.text import COLOURS


def render(report: Report, style: Style) -> str:
    lines = [
        f"{visible(finding.path)}:{finding.line}:{finding.column}: "
        f"{style.paint(f'{finding.severity}[{finding.rule}]', COLOURS[finding.severity])}: {visible(finding.message)}"
        for finding in report.findings
    ]
    return "\n".join([*lines, *summary_lines(report, style)]) + "\n"
