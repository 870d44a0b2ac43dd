"""How many values the variables and calls that number a program's processes take."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpulint.base.values import Maybe, known, parse_integer
from gpulint.data.tables import table
from gpulint.slurm.request import shared, times
from gpulint.text.symbolic import as_symbol
from gpulint.workload.runs import Run
from gpulint.workload.wrappers import Wrapping

if TYPE_CHECKING:
    from gpulint.workload.launching.launch import Launch


def rank_counts(run: Run, launch: Launch | None) -> dict[str, int]:
    """By the name of the variable or call. Zero if it is not known."""
    counts = _counts_by_kind(run, launch)
    return {name: known(counts.get(_kind_of(name, run))) or 0 for name in table("frameworks")["ranks"]}


def _counts_by_kind(run: Run, launch: Launch | None) -> dict[str, Maybe[int]]:
    counts: dict[str, Maybe[int]] = {"local-mpi": _mpi_processes(run)}
    if run.launcher and launch:
        counts["local-worker"] = launch.processes
        counts["worker"] = times(launch.processes, launch.nodes)
    elif run.step:
        counts["local-task"] = run.step.tasks_per_node
        counts["task"] = run.step.tasks
    counts["local"] = counts["local-mpi"] or counts.get("local-worker") or counts.get("local-task")
    return counts


def _kind_of(name: str, run: Run) -> str:
    """After `LOCAL_RANK=$SLURM_LOCALID` in the task, the one counts what the other does."""
    kinds: dict[str, str] = table("frameworks")["ranks"]
    text = run.variable(name)
    if text is None or run.launcher:
        return kinds[name]
    copied = as_symbol(text.text)
    if copied is None:
        return kinds[name]
    return kinds.get(copied.label.removeprefix("$"), kinds[name])


def _mpi_processes(run: Run) -> Maybe[int]:
    """The ranks that mpirun starts on the fullest node."""
    mpirun = next((wrapping for wrapping in run.wrappers if wrapping.fans_out), None)
    if mpirun is None:
        return None
    per_node = _number(mpirun, "npernode", "ppn", "N")
    return per_node or shared(_number(mpirun, "np", "n"), run.job.node_count)


def _number(wrapping: Wrapping, *names: str) -> int | None:
    numbers = {name.lstrip("-"): parse_integer(text.text) for name, text in wrapping.options.items() if text}
    return next(filter(None, map(numbers.get, names)), None)
