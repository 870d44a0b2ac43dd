"""Every file of a workflow or module gives the jobs and findings of them all. A run tells of each once."""

from __future__ import annotations

import os.path
from collections.abc import Iterator

from gpulint.findings import Definition, Doubt, FileResult, Finding, Identity


def without_repeats(results: list[FileResult]) -> list[FileResult]:
    return list(_each_job_once(_each_finding_once(results)))


def _each_job_once(results: list[FileResult]) -> Iterator[FileResult]:
    definitions: set[Definition] = set()
    doubts: set[Doubt] = set()
    for result in results:
        if not result.shared:
            yield result
            continue
        repeated = result.shared & definitions
        jobs = sum(definition.is_job for definition in repeated)
        new_doubts = tuple(doubt for doubt in result.doubts if _however_spelt(doubt) not in doubts)
        yield result._replace(jobs=result.jobs - jobs, calls=result.calls - (len(repeated) - jobs), doubts=new_doubts)
        definitions |= result.shared
        doubts.update(map(_however_spelt, result.doubts))


def _however_spelt(doubt: Doubt) -> Doubt:
    return doubt._replace(path=os.path.abspath(doubt.path))


def _each_finding_once(results: list[FileResult]) -> list[FileResult]:
    """Of the repeats of a finding, the one that names the most jobs is kept."""
    shared = {finding.identity for result in results for finding in result.findings if finding.path != result.path}
    if not shared:
        return results
    best: dict[Identity, Finding] = {}
    for result in results:
        for finding in result.findings:
            if finding.identity in shared:
                best[finding.identity] = _fuller(best.get(finding.identity, finding), finding)
    return [result._replace(findings=tuple(_not_yet_given(result, shared, best))) for result in results]


def _fuller(one: Finding, other: Finding) -> Finding:
    """Only the check of a finding's own file can fix it."""
    return max(one, other, key=lambda finding: len(finding.message))._replace(fix=one.fix or other.fix)


def _not_yet_given(result: FileResult, shared: set[Identity], pending: dict[Identity, Finding]) -> Iterator[Finding]:
    for finding in result.findings:
        if finding.identity not in shared:
            yield finding
        elif finding.identity in pending:
            yield pending.pop(finding.identity)
