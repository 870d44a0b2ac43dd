"""Signs that a job is meant to use a GPU."""

from __future__ import annotations

import re

from gpulint.data.tables import table
from gpulint.shell.commands import Command
from gpulint.workload.frameworks import imports_gpu_library
from gpulint.workload.runs import VISIBLE_DEVICES, Run


def command_shows_gpu(command: Command) -> bool:
    if command.name in ("echo", "printf", "sbatch", "srun", "salloc"):
        return False
    devices = command.variable(VISIBLE_DEVICES)
    if devices and devices.text not in ("", "-1"):
        return True
    return re.search(table("frameworks")["gpu-words"], command.text) is not None


def run_shows_gpu(run: Run) -> bool:
    if run.launcher or (run.usage and run.usage.takes_gpu):
        return True
    return run.program is not None and imports_gpu_library(run.program)
