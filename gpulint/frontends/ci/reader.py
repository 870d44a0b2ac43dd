"""Reads each job of a CI file as a script of its own."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

from gpulint.data.documents import Node, read_yaml
from gpulint.errors import GpulintError
from gpulint.facts.comments import likely_comments
from gpulint.frontends.ci import github, gitlab, is_gitlab
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.text.source import Source, Span


def read(source: Source, context: Context) -> Reading:
    reading = Reading()
    start = Span(source, 0, 0)
    if is_gitlab(source.path) and re.search(r"(?m)^spec:", source.text):
        reading.problems.append(job_not_read(start, "this component", "its jobs depend on the inputs in `spec`"))
        return reading
    try:
        document = read_yaml(source, lenient=True)
    except GpulintError as error:
        reading.errors.append(str(error))
        return reading
    service = gitlab if is_gitlab(source.path) else github
    for script in service.scripts_in(document, start):
        script.read_into(reading, context)
    reading.comments += _yaml_comments(source, document)
    return reading


def _yaml_comments(source: Source, document: Node) -> list[Span]:
    """Those inside a step are the shell's, which finds them itself."""
    comments = likely_comments(source)
    if not comments:
        return []
    edges = sorted(edge for span in set(_scalars(document)) for edge in (span.start, span.end))
    return [comment for comment in comments if bisect_right(edges, comment.start) % 2 == 0]  # as many ends as starts


def _scalars(node: Node) -> Iterator[Span]:
    if isinstance(node.value, dict):
        for child in node.value.values():
            yield from _scalars(child)
    elif isinstance(node.value, list):
        for child in node.value:
            yield from _scalars(child)
    elif node.span:
        yield node.span
