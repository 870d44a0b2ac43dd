"""A job is judged in its own file and in each that submits it. A run that checks both tells of a fault once."""

from __future__ import annotations

import os.path
from collections import defaultdict
from collections.abc import Iterator

from gpulint.base.tuples import NamedTuple
from gpulint.findings import FileResult, Finding, Identity, Location, Related


class _Twins(NamedTuple):
    in_script: Finding
    in_submitter: Finding


def without_submitted_repeats(results: list[FileResult]) -> list[FileResult]:
    """It is told where the faulty value is written. What a job lacks is told in its script."""
    dropped: set[Identity] = set()
    submissions: dict[Identity, list[Related]] = defaultdict(list)
    twins = list(_twins(results))
    for in_script, in_submitter in twins:
        if _is_written_at(in_script, in_submitter.location):
            dropped.add(in_script.identity)
        else:
            submissions[in_script.identity].append(Related(in_submitter.location, "submitted here"))
    told = {identity: places for identity, places in submissions.items() if identity not in dropped}
    for in_script, in_submitter in twins:
        if in_script.identity in told:
            dropped.add(in_submitter.identity)
    if not dropped:
        return results
    return [result._replace(findings=tuple(_kept(result, dropped, told))) for result in results]


def _twins(results: list[FileResult]) -> Iterator[_Twins]:
    by_path = {os.path.abspath(result.path): result for result in results if result.findings}
    for result in by_path.values():
        for finding in result.findings:
            for path in sorted(_scripts_behind(finding, result) & by_path.keys()):
                alike = [other for other in by_path[path].findings if _says_the_same(other, finding)]
                yield from (_Twins(other, finding) for other in alike)


def _scripts_behind(finding: Finding, result: FileResult) -> set[str]:
    """Those that are submitted where the finding is, or where its value is used."""
    places = [finding.location, *(related.location for related in finding.related)]
    paths: set[str] = set()
    for place in places:
        if place.path == result.path:
            paths.update(result.submitted.get(place.line, ()))
    return paths


def _says_the_same(one: Finding, other: Finding) -> bool:
    return (one.rule, one.severity, one.message) == (other.rule, other.severity, other.message)


def _is_written_at(finding: Finding, location: Location) -> bool:
    return any(_line_of(related.location) == _line_of(location) for related in finding.related[:1])


def _line_of(location: Location) -> tuple[str, int]:
    return os.path.abspath(location.path), location.line


def _kept(result: FileResult, dropped: set[Identity], told: dict[Identity, list[Related]]) -> Iterator[Finding]:
    for finding in result.findings:
        if finding.identity in dropped:
            continue
        shown = {_line_of(related.location) for related in finding.related}
        more = [place for place in told.get(finding.identity, ()) if _line_of(place.location) not in shown]
        yield finding._replace(related=(*finding.related, *more))
