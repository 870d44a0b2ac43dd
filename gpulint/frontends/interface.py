"""What a front end's reader is given, and what it gives back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.shell.commands import Command
from gpulint.slurm.building import Cluster
from gpulint.slurm.job import Job
from gpulint.slurm.steps import Step
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text
from gpulint.workspace.named_files import Files

if TYPE_CHECKING:  # most files have no OCI call, and need not load its readers
    from gpulint.oci.calls import Call


class Submission(NamedTuple):
    """The command line of `gpulint sbatch`, apart from its options. It makes the checked file a job, header or not."""

    command: Span  # the word `sbatch`
    words: list[Text]  # the script's name and its arguments; none for --wrap and standard input


class Context(NamedTuple):
    files: Files  # the project's files, as seen from the checked one; `files.workspace` is the workspace
    cluster: Cluster  # the site, and the Slurm releases to judge by
    sbatch_args: list[Text]  # options that the user says a job script gets when it is submitted
    submission: Submission | None = None  # with one, `sbatch_args` and the workspace's variables are all that there are
    seeks_submitters: bool = False  # judge a job script as its project submits it
    wants_only_commands: bool = False  # the file is read only to see what it submits

    def for_script(self, source: Source) -> Context:
        """For reading a script of the project. What the user says of the checked file holds for no other."""
        if source is self.files.script:
            return self
        return self._replace(files=Files(source, self.files.workspace), sbatch_args=[], submission=None)


class Reading:
    """What a file holds. What cannot be followed is a Problem, not silence."""

    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self.steps: list[Step] = []
        self.calls: list[Call] = []
        self.commands: list[Command] = []
        self.problems: list[Problem] = []
        self.comments: list[Span] = []  # with their marks; those without the word `gpulint` may be left out
        self.companions: list[Source] = []  # other files of the same definition, where a finding may sit too
        self.covered: list[Source] = []  # companions whose own reading has jobs, and nothing that this one lacks
        self.exceeded: list[str] = []  # the limits that were reached
        self.errors: list[str] = []  # why a file could not be read, with its name and line
        self.counts_as_checked = False  # even if it holds no job or call

    def extend(self, other: Reading) -> None:
        self.counts_as_checked |= other.counts_as_checked
        for name, items in vars(other).items():
            if isinstance(items, list):
                getattr(self, name).extend(items)


def job_not_read(span: Span, what: str, cause: str, advice: str = "") -> Problem:
    """For `job-not-read`, which says: `what` is not checked, because `cause`."""
    return Problem(kind="job-not-read", span=span, value=what, detail=cause, advice=advice, is_refused=False)
