"""The default format, in the manner of rustc: the source line, an underline and help."""

from __future__ import annotations

from unicodedata import combining, east_asian_width

from gpulint.findings import Finding, Location, Report
from gpulint.report import Style, visible
from gpulint.report.summary import summary_lines

COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36"}
_FRAME = "1;34"
_WIDEST = 140


def render(report: Report, style: Style) -> str:
    blocks = [_block(finding, style) for finding in report.findings]
    return "\n\n".join([*blocks, "\n".join(summary_lines(report, style))]) + "\n"


def _block(finding: Finding, style: Style) -> str:
    colour = COLOURS[finding.severity]
    width = max(
        len(str(place.line)) for place in (finding.location, *(related.location for related in finding.related))
    )
    lines = [
        style.paint(f"{finding.severity}[{finding.rule}]", colour) + style.paint(f": {visible(finding.message)}", "1")
    ]
    lines += _excerpt(finding.location, "-->", "^", "", colour, width, style)
    for location, label in finding.related:
        lines += _excerpt(location, ":::", "-", label, _FRAME, width, style)
    if finding.help:
        lines.append(f"{' ' * width} {style.paint('=', _FRAME)} {style.paint('help', '1')}: {visible(finding.help)}")
    return "\n".join(lines)


def _excerpt(place: Location, arrow: str, mark: str, label: str, colour: str, width: int, style: Style) -> list[str]:
    start = min(place.column - 1, len(place.text))
    end = place.end_column - 1 if place.end_line == place.line else len(place.text)
    first = 0 if end <= _WIDEST else max(start - 40, 0)
    before, marked, after = (
        visible(text).replace("\t", "    ")
        for text in (
            place.text[first:start],
            place.text[start : min(end, first + _WIDEST)],
            place.text[end : first + _WIDEST],
        )
    )
    before, after = "..." * (first > 0) + before, after + "..." * (len(place.text) > first + _WIDEST)
    gutter = style.paint(" " * width + " |", _FRAME)
    underline = style.paint(f"{mark * max(_columns(marked), 1)} {visible(label)}".rstrip(), colour)
    return [
        f"{' ' * width}{style.paint(arrow, _FRAME)} {visible(place.path)}:{place.line}:{place.column}",
        gutter,
        f"{style.paint(f'{place.line:>{width}} |', _FRAME)} {before}{marked}{after}".rstrip(),
        f"{gutter} {' ' * _columns(before)}{underline}",
    ]


def _columns(text: str) -> int:
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)
