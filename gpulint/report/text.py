"""The default format, in the manner of rustc: the source line, an underline and help."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.findings import Finding, Location, Report
from gpulint.report import BOLD, Style, visible
from gpulint.report.summary import summary_lines

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36"}
_FRAME = "1;34"
_WIDEST = 140
_LEAD = 40  # characters before the underline, of a line that is cut at its start


class _Marking(NamedTuple):
    arrow: str
    mark: str
    colour: str
    label: str = ""


class _Quote(NamedTuple):
    """A line as it is shown."""

    before: str
    marked: str
    after: str


def render(report: Report, style: Style) -> str:
    blocks = [_block(finding, style) for finding in report.findings]
    return "\n\n".join([*blocks, "\n".join(summary_lines(report, style))]) + "\n"


def tag(finding: Finding, style: Style) -> str:
    return style.paint(f"{finding.severity}[{finding.rule}]", _COLOURS[finding.severity])


def _block(finding: Finding, style: Style) -> str:
    last_line = max([finding.line, *(related.location.line for related in finding.related)])
    margin = " " * len(str(last_line))
    lines = [tag(finding, style) + style.paint(f": {visible(finding.message)}", BOLD)]
    lines += _excerpt(finding.location, _Marking("-->", "^", _COLOURS[finding.severity]), margin, style)
    for location, label in finding.related:
        lines += _excerpt(location, _Marking(":::", "-", _FRAME, label), margin, style)
    if finding.help:
        lines.append(_footnote("help", finding.help, margin, style))
    if finding.url:
        lines.append(_footnote("see", finding.url, margin, style))
    return "\n".join(lines)


def _footnote(title: str, text: str, margin: str, style: Style) -> str:
    return f"{margin} {style.paint('=', _FRAME)} {style.paint(title, BOLD)}: {visible(text)}"


def _excerpt(place: Location, marking: _Marking, margin: str, style: Style) -> list[str]:
    heading = f"{margin}{style.paint(marking.arrow, _FRAME)} {visible(place.path)}:{place.line}:{place.column}"
    if not place.text:  # the line is empty, or may not be shown
        return [f"{heading} {visible(marking.label)}".rstrip()]
    quote = _quote(place)
    gutter = style.paint(f"{margin} |", _FRAME)
    numbered_gutter = style.paint(f"{place.line:>{len(margin)}} |", _FRAME)
    marks = marking.mark * max(_columns(quote.marked), 1)
    underline = style.paint(f"{marks} {visible(marking.label)}".rstrip(), marking.colour)
    return [
        heading,
        gutter,
        f"{numbered_gutter} {''.join(quote)}".rstrip(),
        f"{gutter} {' ' * _columns(quote.before)}{underline}",
    ]


def _quote(place: Location) -> _Quote:
    text = place.text
    start = min(place.column - 1, len(text))
    end = len(text)
    if place.end_line == place.line:
        end = place.end_column - 1
    first = 0
    if end > _WIDEST:
        first = max(start - _LEAD, 0)
    last = first + _WIDEST
    before, marked, after = text[first:start], text[start : min(end, last)], text[end:last]
    if first > 0:
        before = "..." + before
    if len(text) > last:
        after += "..."
    return _Quote(_shown(before), _shown(marked), _shown(after))


def _shown(text: str) -> str:
    return visible(text).replace("\t", "    ")


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    letters = [letter for letter in text if not combining(letter)]
    wide = [letter for letter in letters if east_asian_width(letter) in ("W", "F")]
    return len(letters) + len(wide)
