"""Arrays whose tasks all do the same work, or all write the same file."""

from __future__ import annotations

from collections.abc import Iterator

from gpulint.base.lazy_regex import regex
from gpulint.data.tables import table
from gpulint.python.program import Program
from gpulint.running import syntax
from gpulint.running.copies import is_blind_to_task
from gpulint.running.things import Redirection
from gpulint.shell.commands import Command
from gpulint.shell.syntax import nodes
from gpulint.slurm.job import Job
from gpulint.text.source import Span
from gpulint.text.symbolic import ancestry, is_known, symbols_in
from gpulint.workload.workload import Workload
from gpulint.workspace.named_files import start_folder

_DIFFERS_BY_TASK = regex(r"SLURM_(?:ARRAY_TASK_?ID|JOB_?ID|\w*NODE(?:LIST|NAME)|\w+_GPUS)|S?RANDOM|HOSTNAME|BASHPID")


def is_blind_to_index(work: Workload) -> bool:
    """Every task of its array does the same."""
    job = work.job
    if work.is_whole is not True or not work.runs or job.body.is_sampled:
        return False
    if any(run.python_call is None for run in work.runs) or all(run.is_probe for run in work.runs):
        return False
    if any(_is_given_output(command) for command in job.commands if not syntax.is_brief(command)):
        return False
    if any(map(_DIFFERS_BY_TASK.fullmatch, job.body.mentioned)) and not _only_prints_unknowns(job):
        return False
    return all(run.program is not None and _repeats_itself(run.program) for run in work.runs)


def shared_outputs(work: Workload) -> Iterator[Redirection]:
    for run in work.runs:
        command = syntax.as_written(run.command)
        path = syntax.path_to(command)
        if command.context.arms or command.folder != start_folder() or not path:
            continue
        assert isinstance(path[-1], nodes.Simple)
        for operator, _, target in path[-1].redirects:
            if operator not in (">", "&>") or not isinstance(target, nodes.Word):
                continue
            if target.literal and not target.literal.startswith("/"):  # an absolute path may be on the node's own disk
                yield Redirection(path=target.literal, span=Span(command.span.origin, target.start, target.end))


def _is_given_output(command: Command) -> bool:
    """What a command such as `date` or `mktemp` prints may differ from task to task."""
    texts = [command.folder, *(word.text for word in command.words)]
    return any(unknown.producer or unknown.label == "$$" for unknown in ancestry("".join(texts)))


def _only_prints_unknowns(job: Job) -> bool:
    """Nothing that is unknown before the run reaches a program, a branch or a file."""
    if not all(map(is_known, job.body.exports)):
        return False
    for command in job.commands:
        if command.context.arms or any(loop.rounds is None for loop in command.context.loops):
            return False
        if command.name in ("echo", "printf"):
            continue
        texts = [word.text for word in command.words]
        if command.stdin:
            texts.append(command.stdin.text)
        if any(unknown.role not in ("start", "folder") for unknown in symbols_in("".join(texts))):
            return False
        if any(isinstance(node, nodes.Redirect) for node in nodes.walk(syntax.path_to(command)[:1])):
            return False
    return True


def _repeats_itself(program: Program) -> bool:
    signs = table("running")
    if program.says(signs["tells-runs-apart"]):
        return False
    if program.says(signs["draws-at-random"]) and not program.calls(["*.seed", "*.manual_seed", "*.set_seed"]):
        return False
    return is_blind_to_task(program)
