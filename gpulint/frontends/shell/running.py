"""Evaluates a script, by itself or as the body of a job, and lists the Slurm commands to judge."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.interface import Context
from gpulint.frontends.shell.inheritance import inherited_by
from gpulint.frontends.shell.languages import is_bash
from gpulint.shell.commands import Command, Host, Trace, Wrapped
from gpulint.shell.evaluation.evaluator import evaluate
from gpulint.shell.syntax.grammar import parse
from gpulint.shell.variables import FOLDER
from gpulint.slurm.batch_environment import batch_environment
from gpulint.slurm.job import Body, Job
from gpulint.slurm.steps import started_by
from gpulint.text.source import Origin, Span
from gpulint.text.symbolic import Text
from gpulint.workload.wrappers import unwrap
from gpulint.workspace.named_files import script_path, start_folder

if TYPE_CHECKING:  # most scripts have no defaults, and need not load what judges them
    from gpulint.shell.evaluation.ways import Preset, Ways

SLURM_COMMANDS = ("sbatch", "srun", "salloc")


class Start(NamedTuple):
    """How a job's script is started."""

    arguments: list[Text] | None = None  # None stands for any
    exported: Mapping[str, Text] = {}  # by whoever submits it
    may_export_more: bool = False
    folder: Text | None = None
    via: Span | None = None  # what names the script, if another script submits it
    has_any_preset: bool = False  # no submitter is known, which would choose a preset and the resources to go with it


class Found(NamedTuple):
    """A Slurm command, in the run that it belongs to."""

    command: Command
    trace: Trace


class Run(NamedTuple):
    trace: Trace  # with no default or preset taken for granted, unless it is a job's
    slurm_commands: list[Found]  # one for each default or preset that makes a difference
    default: Trace | None = None
    presets: Sequence[Preset] = ()  # of a job, those that change what it runs


class Runner:
    def __init__(self, context: Context, *, repeats_loops: bool = False) -> None:
        self.files = context.files
        self.cluster = context.cluster
        self.host = Host(self.files, self._unwrap, repeats_loops=repeats_loops)

    def run_alone(self, origin: Origin) -> Run:
        nowhere = Span(origin, 0, 0)
        environment = {"0": script_path(self.files.script, nowhere), "SLURM_SUBMIT_DIR": Text(start_folder(), nowhere)}
        return self._run(origin, self.host._replace(environment=environment), Start())

    def run_body(self, origin: Origin, job: Job, start: Start) -> Run:
        """Also gives the job its body."""
        environment = dict(batch_environment(job))
        if start.folder:
            environment[FOLDER] = start.folder
        inherited = inherited_by(job, dict(start.exported))
        host = self.host._replace(
            environment=environment,
            inherited=inherited.variables,
            may_inherit_more=inherited.is_open or start.may_export_more,
            is_job=True,
            reads_ruled_out=start.via is None,
        )
        run = self._run(origin, host, start)
        trace = run.trace
        job.body = Body(
            origin=origin,
            commands=trace.commands,
            exports=[text.text for _, text in trace.exports],
            is_whole=is_bash(origin) and parse(origin.text).error is None and not trace.exceeded,
            mentioned=trace.mentioned,
            is_sampled=trace.is_sampled,
        )
        return run

    def _unwrap(self, command: Command) -> Wrapped | None:
        if command.name in ("srun", "salloc"):
            return started_by(command, self.cluster.table(command.name))
        return unwrap(command, self.files)

    def _run(self, origin: Origin, host: Host, start: Start) -> Run:
        if not is_bash(origin):
            return Run(Trace(commands=[], exports=[], written={}, writes=[], exceeded=[]), [])
        trace = evaluate(origin, host, start.via, start.arguments)
        found = [Found(command, trace) for command in trace.commands if command.name in SLURM_COMMANDS]
        submitting = [command for command, _ in found if command.name == "sbatch" or not host.is_job]
        with_presets = bool(submitting) or start.has_any_preset
        has_presets = with_presets and trace.has_choices
        has_defaults = trace.has_defaults and bool(submitting or trace.written or host.is_job)
        if not (has_presets or has_defaults) or trace.steps > limits.DEFAULT_STEPS or trace.exceeded:
            return Run(trace, found)

        from gpulint.shell.evaluation.ways import run_each_way

        ways = run_each_way(origin, host, start.via, start.arguments, with_presets=with_presets)
        run = _with_ways(Run(trace, found), ways, submitting, host)
        if not (start.has_any_preset and ways.menus):
            return run

        from gpulint.frontends.shell.body_presets import telling_presets

        return run._replace(presets=telling_presets(trace, ways))


def _with_ways(run: Run, ways: Ways, submitting: list[Command], host: Host) -> Run:
    from gpulint.frontends.shell.versions import better_versions, line_of, take_defaults

    lines = set(map(line_of, submitting))
    better = better_versions(run.trace, ways, lines)
    if host.is_job and not host.repeats_loops:  # the OCI reader weighs defaults by itself
        take_defaults(run.trace, ways.default, lines)
    found = []
    done: set[Hashable] = set()
    for plain in run.slurm_commands:
        line = line_of(plain.command)
        if line not in better:
            found.append(plain)
        elif line not in done:
            done.add(line)
            for commands, trace in better[line]:
                found += [Found(command, trace) for command in commands if command.name in SLURM_COMMANDS]
    return Run(run.trace, found, ways.default)
