"""Programs that srun starts several times, with nothing to tell the copies apart."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from gpulint.data.tables import table
from gpulint.python.program import Program
from gpulint.running import syntax
from gpulint.running.things import Copies
from gpulint.shell.commands import Command
from gpulint.slurm.steps import Step
from gpulint.workload import confinement
from gpulint.workload.runs import Run
from gpulint.workload.workload import Workload


def copies(work: Workload, steps: list[Step]) -> Iterator[Copies]:
    """Only programs on the line of their srun count: a shell between the two may tell the tasks apart."""
    runs = {run.command: run for run in work.runs}
    by_command = {step.command: step for step in steps if not _expects_several(step)}
    for command in work.job.commands:
        step = next((by_command[parent] for parent in command.parents() if parent in by_command), None)
        if step is None or syntax.as_written(command) is not syntax.as_written(step.command):
            continue
        if _writes_one_file(command) or (command in runs and _is_blind_to_rank(runs[command])):
            yield Copies(step=step, name=command.name, span=command.name_place)


def _expects_several(step: Step) -> bool:
    has_log_for_each = any("%t" in setting.written for setting in step.options.values())
    return has_log_for_each or not step.lacks("mpi", "task-prolog")


def _writes_one_file(command: Command) -> bool:
    pattern = table("running")["serial-tools"].get(command.name)
    if pattern is None:
        return False
    return re.search(pattern, " ".join(word.text for word in command.words[1:])) is not None


def _is_blind_to_rank(run: Run) -> bool:
    if run.launcher or run.is_fanned_out or run.python_call is None or run.program is None:
        return False
    if run.job.language == "sbatch":  # a line of `python -c` is a test of the nodes
        return run.python_call.kind != "code" and is_blind_to_task(run.program)
    return is_blind_to_task(run.program, also=["submitit"])  # its function is often in the file that submits it


def is_blind_to_task(program: Program, also: Sequence[str] = ()) -> bool:
    if not program.is_readable or program.says(table("running")["tells-tasks-apart"]):
        return False
    return confinement.stays_on_node(program, also)
