"""The language that a job is written in, so that advice and fixes can be written in it too."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Protocol

from gpulint.base.lazy_regex import regex
from gpulint.findings import Edit, Location
from gpulint.slurm.header import in_file
from gpulint.text.source import Place, Source, Span

if TYPE_CHECKING:
    from gpulint.slurm.request import Options

_NEEDS_QUOTES = regex(r"[^\w@%+=:,./-]")


class Written(Protocol):
    """What a dialect sees of a job."""

    options: Options
    new_option: Span | None  # where another option would be written, or in a header the line above that
    in_header: bool


class Dialect:
    """sbatch's own language. A front end derives its tool's from this. Options go by sbatch's long names."""

    language = "sbatch"
    unit = "job"  # what the tool calls the thing that becomes a job

    def name_of(self, option: str) -> str:
        """`--time`, `runtime` or `timeout_min`."""
        return f"--{option}"

    def spell(self, option: str, value: str) -> str:
        """`--time 4:00:00`, `runtime=240` or `timeout_min=240`. The value comes as sbatch would take it."""
        separator = "=" if "-per-" in option else " "
        return f"{self.name_of(option)}{separator}{value}"

    def set_option(self, job: Written, option: str, value: str, source: Source) -> Edit | None:
        """The edit of `source` that gives the job this option, or None if there is no plain one."""
        if option in job.options:
            return _change_value(job, option, value, source)
        if job.new_option is None or job.new_option.written().source is not source:
            return None
        if job.in_header:
            return _add_directive(job.new_option, option, value, source)
        word = _quoted(value, job.new_option)
        if word is None:
            return None
        return replace(job.new_option, f" --{option}={word}", source)


SBATCH = Dialect()


def replace(span: Span | None, text: str, source: Source) -> Edit | None:
    """Text that is not plainly written in the file is left alone."""
    if span is None:
        return None
    place = span.written()
    if place.source is not source or place.text != span.text:
        return None
    if len(span.places()) > 1:  # a variable's value may have other uses
        return None
    return Edit(Location.of(place), text)


def _quoted(value: str, place: Span) -> str | None:
    """The value as one word, in quotes that do not end a string around the place."""
    if not _NEEDS_QUOTES.search(value):
        return value
    taken = in_file.enclosing_quotes(place)
    for quote in ('"', "'"):
        if quote not in taken and quote not in value:
            return f"{quote}{value}{quote}"
    return None


def _change_value(job: Written, option: str, value: str, source: Source) -> Edit | None:
    setting = job.options[option]
    if setting.origin not in ("header", "command line") or not setting.written:
        return None
    place = setting.place()
    start = place.written().start
    if not _NEEDS_QUOTES.search(value) or source.text[start - 1 : start] in ("'", '"'):
        return replace(place, value, source)
    if in_file.enclosing_quotes(place):
        return None  # the word's own quotes, which more would stay inside, or those of a longer string
    return replace(place, f'"{value}"', source)


def _add_directive(last_line: Span, option: str, value: str, source: Source) -> Edit | None:
    above = in_file.file_line(last_line.origin, last_line.start)
    word = _quoted(value, last_line)
    if above is None or word is None:
        return None
    line = above.margin + _opening_like_last_directive(option, source.text[above.start : above.end]) + word
    location = Location.of(Place(source, above.end, above.end))
    if source.text[above.end - 1] != "\n":
        return Edit(location, "\n" + line)
    return Edit(location, line + "\n")


def _opening_like_last_directive(option: str, last: str) -> str:
    """A directive up to its value, with the separator and the value's column of the header's last."""
    style = re.search(r"(#SBATCH[ \t]+)(--[\w-]+[ \t]+(?=[^\s#]))?", last)
    if style is None:
        return f"#SBATCH --{option}="
    marker, spaced_option = style.groups()
    if not spaced_option:
        return f"{marker}--{option}="
    if spaced_option.endswith("  "):
        return marker + f"--{option} ".ljust(len(spaced_option))
    return f"{marker}--{option} "
