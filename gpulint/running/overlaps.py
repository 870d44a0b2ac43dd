"""Steps that are meant to run side by side, and what the first of them keeps from the second."""

from __future__ import annotations

from collections.abc import Iterator

from gpulint.base.values import known
from gpulint.data.tables import table
from gpulint.running import syntax
from gpulint.running.things import Overlap
from gpulint.shell.commands import Command
from gpulint.shell.syntax import nodes
from gpulint.slurm.steps import Step
from gpulint.workload.job_commands import is_program
from gpulint.workload.workload import Workload

_SHARING_OPTIONS = ("overlap", "oversubscribe", "overcommit", "jobid", "het-group")
_SHARING_VARIABLES = ("SLURM_OVERLAP", "SLURM_OVERCOMMIT")
_ASKS_EXACTLY = ("exact", "exclusive", "cpus-per-task", "cpus-per-gpu", "tres-per-task", "threads-per-core", "hint")


def overlaps(work: Workload) -> Iterator[Overlap]:
    job = work.job
    if job.is_heterogeneous or not job.releases.all_since("20.11"):
        return
    steps = {step.command: step for step in work.steps}
    seen = set()
    for first in work.steps:
        place = first.span.written()
        if place in seen or not _is_started_alone(first.command) or not _covers_the_job(first):
            continue
        second = _next_step(first, steps)
        if second is None or _may_share(first) or _may_share(second):
            continue
        seen.add(place)
        yield Overlap(
            first=first,
            second=second,
            holds_cpus=_holds_cpus(first),
            holds_memory=_holds_memory(first, second),
            holds_gpus=_holds_gpus(first, second),
        )


def _is_started_alone(command: Command) -> bool:
    """Its own line ends in `&`. The steps of `( srun a; srun b ) &` are meant to take turns."""
    if not command.context.in_background:
        return False
    for node in reversed(syntax.path_to(command)[:-1]):
        if not isinstance(node, (nodes.Pipeline, nodes.Redirected, list)):
            return syntax.in_background(node)
    return False


def _covers_the_job(step: Step) -> bool:
    """It has a part on every node, so the next step cannot go elsewhere."""
    if step.lacks("nodes", "ntasks", "nodelist", "exclude", "relative"):
        return True
    if step.sets_any("nodelist", "exclude", "relative") and "nodes" not in step.job.options:
        return False  # it picks among nodes, so their number is meant to come at submission
    return isinstance(step.node_count, int) and step.node_count == step.job.node_count


def _next_step(first: Step, steps: dict[Command, Step]) -> Step | None:
    """The step that starts while this one is still running."""
    start = first.command
    for command in first.job.body.commands[start.number + 1 :]:
        if start in command.parents():
            if not _may_last(command):
                return None
        elif command in steps:
            if not start.may_precede(command):
                return None
            return steps[command]
        elif command.context.is_ruled_out or not _lets_script_go_on(command):
            break
    if _is_repeated_unseen(first):
        return first
    return None


def _may_last(command: Command) -> bool:
    names = table("running")
    return command.is_followed or is_program(command) or command.name in (*names["slow-utilities"], *names["monitors"])


def _lets_script_go_on(command: Command) -> bool:
    if command.context.in_background or command.context.is_captured or command.is_followed:
        return True
    return command.name == "sleep" or syntax.is_brief(command)


def _is_repeated_unseen(step: Step) -> bool:
    """It is in a loop of unknown length, of which only one round was followed."""
    loops = step.command.context.loops
    if not loops or loops[-1].rounds is not None or step.command.context.arms:
        return False
    in_loop = [command for command in step.job.body.commands if loops[-1] in command.context.loops]
    return all(map(_lets_script_go_on, in_loop))


def _may_share(step: Step) -> bool:
    if not step.lacks(*_SHARING_OPTIONS) or step.may_leave_job or step.command.follows_unread_settings:
        return True
    return step.job.sets_any("overcommit") or any(map(step.command.variable, _SHARING_VARIABLES))


def _holds_cpus(step: Step) -> bool:
    job = step.job
    is_exact = not step.lacks(*_ASKS_EXACTLY) or any(map(step.command.variable, ("SLURM_EXACT", "SRUN_CPUS_PER_TASK")))
    may_inherit_count = job.cpus_per_task is not None and not job.releases.all_until("23.02")
    if not is_exact and not may_inherit_count and job.lacks("cpus-per-gpu", "threads-per-core", "hint"):
        return True
    may_have_whole_nodes = job.is_exclusive is not False or job.gets_whole_nodes is True
    if may_have_whole_nodes or not job.sets_any("ntasks", "ntasks-per-node", "cpus-per-task"):
        return False
    if is_exact and step.cpus_per_task != job.cpus_per_task:
        return False
    return isinstance(step.tasks, int) and step.tasks == job.tasks and job.lacks("cpus-per-gpu")


def _holds_memory(first: Step, second: Step) -> bool:
    job = first.job
    if not known(job.memory) or "SLURM_MEM_PER_NODE" in job.body.mentioned:
        return False
    return not first.memory_options and second.memory != 0


def _holds_gpus(first: Step, second: Step) -> bool:
    job = first.job
    if not (known(job.gpus_per_node) or known(job.gpus_per_job)) or not job.lacks("gpus-per-task", "ntasks-per-gpu"):
        return False
    if first.wants_gpus is not False or "gres" in first.options:
        return False
    return second.wants_gpus is True or second.lacks("gres", "gpus", "gpus-per-node", "gpus-per-task")
