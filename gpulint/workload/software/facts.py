"""What rules see of a job's software. Each search is imported only for a job that it can bear on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpulint.base.values import known
from gpulint.facts.things import fact
from gpulint.slurm.job import JobPart
from gpulint.workload.runs import Run
from gpulint.workspace.named_files import Files

if TYPE_CHECKING:
    from gpulint.workload.software.things import Download, ForeignSoftware, UnsupportedBuild


class Software(JobPart):
    """The software that a job runs."""

    runs: list[Run]
    files: Files

    @fact
    def unsupported_builds(self) -> list[UnsupportedBuild]:
        """The builds that it is certain to run, and that cannot use a GPU which it can get."""
        gpus = [gpu for gpu in known(self.job.reachable_gpus) or () if known(gpu.capability)]
        runs = [run for run in self.runs if run.python_call or run.launcher or run.usage]
        if not gpus or not runs or self.job.wants_gpus is not True:
            return []
        from gpulint.workload.software.builds import unsupported_builds

        return unsupported_builds(runs, gpus)

    @fact
    def foreign(self) -> list[ForeignSoftware]:
        """What it runs that is built for another CPU architecture than its nodes have."""
        if not self.job.commands or not (self.job.site or known(self.job.gpu_types)):
            return []
        from gpulint.workload.software.architectures import foreign_software

        return foreign_software(self.job, self.runs, self.files)

    @fact
    def gpu_switches(self) -> list[str]:
        """For its programs that stay on the CPU for want of an option, that option."""
        switches = [run.usage.gpu_switch for run in self.runs if run.usage]
        return list(dict.fromkeys(filter(None, switches)))

    @fact
    def downloads(self) -> list[Download]:
        """Its commands that always run, need the internet, and have no fallback or proxy."""
        from gpulint.workload.software.downloads import find_downloads

        return find_downloads(self.job, self.runs)
