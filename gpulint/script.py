"""One checked file, as the facts that rules start from."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from gpulint.facts.comments import Ignore
from gpulint.facts.problems import Problem
from gpulint.facts.things import Thing, fact
from gpulint.running.execution import Execution
from gpulint.shell.commands import Command
from gpulint.slurm.job import Job
from gpulint.slurm.steps import Step
from gpulint.text.source import Source
from gpulint.workload.workload import Workload
from gpulint.workspace.named_files import Files

if TYPE_CHECKING:  # most scripts have no OCI call and no site, and need not load their code
    from gpulint.oci.calls import Call
    from gpulint.sites.model import Site


class Script(Thing):
    """The names that every rule can use."""

    site: Annotated[Site | None, "The site, if one was chosen or recognised."]
    jobs: Annotated[list[Job], "The file's jobs."]
    steps: Annotated[list[Step], "The `srun` steps inside them."]
    calls: Annotated[list[Call], "Its OCI calls."]
    commands: Annotated[list[Command], "The commands that were evaluated, inside a job or not."]
    problems: Annotated[list[Problem], "What its readers found malformed."]
    ignores: Annotated[list[Ignore], "Its ignore comments."]
    source: Source
    companions: list[Source]  # other files of the same definition, such as a workflow's profile
    files: Files
    exceeded: list[str]
    errors: list[str]

    @fact
    def workloads(self) -> list[Workload]:
        """What each job runs."""
        steps: dict[Job, list[Step]] = {job: [] for job in self.jobs}
        for step in self.steps:
            steps[step.job].append(step)
        return [
            Workload(job=job, steps=own, files=self.files, script_commands=self.commands) for job, own in steps.items()
        ]

    @fact
    def executions(self) -> list[Execution]:
        """What happens when each job runs."""
        return [Execution(job=work.job, work=work, file_jobs=self.jobs) for work in self.workloads]

    def owns(self, source: Source) -> bool:
        """Whether a finding may sit in this file."""
        return source is self.source or source in self.companions

    def keep_jobs(self, jobs: list[Job]) -> None:
        self.jobs = jobs
        self.steps = [step for step in self.steps if step.job in jobs]
