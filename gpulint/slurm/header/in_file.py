"""How the lines of a script stand in the checked file, which may be Markdown, or a script that writes the script."""

from __future__ import annotations

from gpulint.base.tuples import NamedTuple
from gpulint.text.source import Origin, Source, Span, line_end, line_start
from gpulint.text.symbolic import Text

_QUOTES = ('"', "'")


class FileLine(NamedTuple):
    """A line of a script that is also a line of a file."""

    source: Source
    start: int
    end: int  # after its line break, if it has one
    margin: str  # what the file has before the script's own text


def file_line(origin: Origin, offset: int) -> FileLine | None:
    """The line at `offset`. None if it shares its line of the file with other text, as in `echo '#SBATCH ...'`."""
    start = line_start(origin.text, offset)
    end = line_end(origin.text, offset)
    if isinstance(origin, Source):
        return FileLine(origin, start, min(end + 1, len(origin.text)), "")
    first = Span(origin, start, start + 1).written()
    last = Span(origin, end, end + 1).written()
    text = first.source.text
    if last.source is not first.source or last.text != "\n" or last.start != line_end(text, first.start):
        return None
    margin = text[line_start(text, first.start) : first.start]
    if margin.strip(" \t>"):
        return None
    return FileLine(first.source, first.start - len(margin), last.end, margin)


def enclosing_quotes(span: Span) -> set[str]:
    """The quotes that open the strings which the span lies in, such as that of `bash -c "srun ..."`."""
    quotes = set()
    while isinstance(span.origin, Text):
        first = span.origin.locate(0, 1)
        place = (first.via or first).written()
        before = place.source.text[place.start - 1 : place.start]
        if before in _QUOTES:
            quotes.add(before)
        span = span.origin.locate(span.start, span.end)
    return quotes
