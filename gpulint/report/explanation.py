"""`gpulint explain`: each job as Slurm will see it, and what is known of each OCI call."""

from __future__ import annotations

import os.path
from collections.abc import Callable, Hashable

from gpulint.report import Style, explanation_text
from gpulint.report.call_description import describe_calls
from gpulint.report.job_description import Entry, describe_job
from gpulint.report.json import dump
from gpulint.script import Script


class Explanation:
    """The jobs and calls of all the files of a run."""

    def __init__(self) -> None:
        self.jobs_by_file: list[list[Entry]] = []
        self.calls: list[Entry] = []
        self._seen: set[Hashable] = set()

    def add(self, scripts: list[Script]) -> None:
        """One file, as each of its sites sees it."""
        jobs = []
        for script in scripts:
            jobs += [describe_job(job, script) for job in script.jobs]
        if len(scripts) > 1:
            jobs.sort(key=lambda job: job["line"])
        self.jobs_by_file.append(self._unseen(jobs, _job_identity))
        self.calls += self._unseen(describe_calls(scripts[0]), _call_identity)

    def as_json(self) -> str:
        jobs = [job for jobs in self.jobs_by_file for job in jobs]
        return dump({"version": 1, "jobs": jobs, "calls": self.calls})

    def as_text(self, style: Style) -> str:
        return explanation_text.render(self.jobs_by_file, self.calls, style)

    def _unseen(self, entries: list[Entry], identity: Callable[[Entry], Hashable]) -> list[Entry]:
        """Each file of a workflow or a Terraform module gives the whole of it. Repeats within one file stay."""
        unseen = [entry for entry in entries if identity(entry) not in self._seen]
        self._seen.update(map(identity, unseen))
        return unseen


def _job_identity(job: Entry) -> Hashable:
    options = [(option["name"], option["value"]) for option in job["options"]]
    return os.path.abspath(job["path"]), job["line"], job["name"], job["site"], *options


def _call_identity(call: Entry) -> Hashable:
    return os.path.abspath(call["path"]), repr({**call, "path": ""})
