"""Finds every job in a script: its own header, the jobs that it submits, and the job scripts that it writes."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from gpulint.problems import Problem
from gpulint.shell.commands import Command, Host, Trace, Wrapped
from gpulint.shell.evaluator import evaluate
from gpulint.shell.execution import is_setup_file, script_path
from gpulint.shell.files import Files, resolve
from gpulint.shell.grammar import parse
from gpulint.shell.text import Text, as_symbol, is_known, show
from gpulint.sites.model import Site
from gpulint.slurm import scripts
from gpulint.slurm.conflicts import find_conflicts
from gpulint.slurm.environment import batch_environment
from gpulint.slurm.foreign import read_foreign
from gpulint.slurm.getopt import Arguments
from gpulint.slurm.header import Header
from gpulint.slurm.job import Body, Job
from gpulint.slurm.merging import merge, read_variables
from gpulint.slurm.options import OptionTable, Releases, option_table
from gpulint.slurm.request import Options
from gpulint.slurm.steps import Step, read_components, started_by
from gpulint.source import Origin, Source, Span

_ALLOCATING = frozenset(("account", "partition", "qos"))
_NOT_A_JOB = frozenset(("help", "usage", "version", "jobid", "overlap"))
# Options that no program of a user's would also have.
_PLAINLY_SLURMS = re.compile(
    r"--(gres|mem|mem-per-.pu|cpus-per-\w+|ntasks(-per-\w+)?|gpus-per-\w+|qos|job-name|mail-\w+|partition|account|time|dependency|array|constraint|nodelist)(=|$)"
)
_MOST_NESTED_JOBS = 3
_MOST_JOBS = 2000


class Cluster(NamedTuple):
    site: Site | None
    releases: Releases

    def table(self, command: str) -> OptionTable:
        return option_table(
            command, self.releases, tuple(self.site.data.get("plugin-options", ())) if self.site else ()
        )


class Submissions:
    """`unwrap` sees through the wrappers that are not Slurm's."""

    def __init__(
        self, files: Files, cluster: Cluster, unwrap: Callable[[Command], Wrapped | None], repeats_loops: bool
    ):
        self.files = files
        self.cluster = cluster
        self.host = Host(files, self._unwrap, repeats_loops=repeats_loops)
        self.unwrap_others = unwrap
        self.jobs: list[Job] = []
        self.steps: list[Step] = []
        self.problems: list[Problem] = []
        self.traces: list[Trace] = []  # of the code that the checked file holds
        self.exceeded: list[str] = []

    def read(self, origin: Origin, sbatch_args: list[Text], *, is_fragment: bool = False) -> None:
        """Add the jobs of one script. Nothing is missing from a fragment."""
        header = scripts.header_of(origin, self.cluster.table("sbatch"))
        if header is None:
            name = script_path(self.files.script, Span(origin, 0, 0))
            self._read_trace(self._evaluate(origin, self.host._replace(environment={"0": name})), None, 0, sbatch_args)
            return
        given = read_components(sbatch_args, self.cluster.table("sbatch"))
        given[0].is_open |= is_fragment
        if not is_fragment:
            self.problems += scripts.file_problems(origin)
        count = len(self.jobs), len(self.steps), len(self.problems), len(self.traces)
        self._add_batch_job(origin, header, given, None, 0, keeps_header=True)
        if any(self._submits_itself(job) for job in self.jobs[count[0] :]) and not given[0].is_open:
            del self.jobs[count[0] :], self.steps[count[1] :], self.problems[count[2] :], self.traces[count[3] :]
            given[0].is_open = True
            self._add_batch_job(origin, header, given, None, 0, keeps_header=True)

    def _submits_itself(self, job: Job) -> bool:
        command = job.submission
        words = command.words[1:] if command and job.options and command.name == "sbatch" else []
        return any(
            word.text.endswith("/slurm_script") or word.text.startswith("$0") or show(word.text) == "$0"
            for word in words
        )

    def _unwrap(self, command: Command) -> Wrapped | None:
        if command.name in ("srun", "salloc"):
            return started_by(command, self.cluster.table(command.name))
        return self.unwrap_others(command)

    def _evaluate(
        self, origin: Origin, host: Host, via: Span | None = None, arguments: list[Text] | None = None
    ) -> Trace:
        if not scripts.is_bash(origin):
            return Trace(commands=[], exports=[], written={}, writes=[], exceeded=[])
        trace = evaluate(origin, host, via, arguments)
        self.exceeded += trace.exceeded
        return trace

    def _read_trace(self, trace: Trace, job: Job | None, depth: int, sbatch_args: list[Text]) -> None:
        """Add what a script submits. `job` is the job that the script runs in."""
        self.traces.append(trace)
        submitted: set[str] = set()
        allocations: dict[Command, Job] = {}
        has_unread_settings = False
        for command in trace.commands:
            if command.name in ("source", ".") and not command.is_followed and command.words[1:]:
                has_unread_settings = has_unread_settings or not is_setup_file(command.words[1].text)
            if command.name not in ("sbatch", "srun", "salloc") or len(self.jobs) > _MOST_JOBS:
                continue
            owner = next((allocations[parent] for parent in command.parents() if parent in allocations), job)
            components = read_components(command.words[1:], self.cluster.table(command.name))
            if has_unread_settings:
                components[0].meant.add("account")
            if command.name == "srun" and owner:
                self._add_step(command, components, owner)
            elif command.context.in_other_script or command.context.is_speculative:
                continue
            elif command.name == "sbatch":
                self._add_submission(command, components, trace, submitted, depth)
            elif added := self._add_allocation(command, components, trace):
                allocations[command] = added
        for path, text in trace.written.items() if depth < _MOST_NESTED_JOBS else ():
            if path not in submitted and "#SBATCH" in text.text:
                self._add_written_job(text, trace, depth)
        for command in trace.commands if depth < _MOST_NESTED_JOBS else ():
            text = command.stdin
            if command.name == "cat" and text and text.text.startswith("#!") and not self._is_taken(text, trace):
                self._add_written_job(text, trace, depth)

    def _is_taken(self, text: Text, trace: Trace) -> bool:
        """Whether a heredoc goes to a file or to sbatch, rather than to the script's output."""
        inputs = [command.stdin for command in trace.commands if command.name != "cat" and command.stdin]
        return any(
            text.text.rstrip() in other.text for other in [*inputs, *(content for _, _, content in trace.writes)]
        )

    def _add_written_job(self, text: Text, trace: Trace, depth: int) -> None:
        table = self.cluster.table("sbatch")
        if header := scripts.header_of(text, table):
            # A submission that cannot be matched to the file may still be this one's.
            is_open = not text.text.startswith("#!") or any(command.name == "sbatch" for command in trace.commands)
            given = Arguments(settings=[], problems=[], rest=[], meant=set(), is_open=is_open)
            self._add_batch_job(text, header, [given], None, depth + 1, keeps_header=True)

    def _add_submission(
        self, command: Command, components: list[Arguments], trace: Trace, submitted: set[str], depth: int
    ) -> None:
        settings = {setting.name: setting for component in components for setting in component.settings}
        rest = components[-1].rest
        if settings.keys() & _NOT_A_JOB or (len(command.words) == 1 and command.stdin is None):
            return
        origin: Origin | None = None
        if "wrap" in settings:
            origin = settings["wrap"].text
            if rest and not components[-1].is_open and is_known(rest[0].text):
                self.problems.append(Problem(kind="after-wrap", span=rest[0].place, value=show(rest[0].text)))
        elif rest or command.stdin:
            found = as_symbol(command.stdin.text) if command.stdin and not rest else None
            path = (
                resolve(command.folder, rest[0].text)
                if rest
                else found.sources[0]
                if found and found.role == "file"
                else None
            )
            origin = command.stdin if path is None else self._script_at(path, command, trace)
            submitted.add(path or "")
            self.problems += self._options_after_script(rest, origin)
        if (
            origin is None
            or not is_known(origin.text.lstrip()[:1])
            or depth >= _MOST_NESTED_JOBS
            or origin is self.files.script
        ):
            components[0].is_open = True
            self._add_batch_job(None, None, components, command, depth, keeps_header=True)
            return
        header = scripts.header_of(origin, self.cluster.table("sbatch"))
        if "wrap" not in settings:
            via = rest[0].place if rest else command.span
            self.problems += [_reached_by(problem, via) for problem in scripts.file_problems(origin)]
        self._add_batch_job(origin, header, components, command, depth + 1)

    def _script_at(self, path: str, command: Command, trace: Trace) -> Origin | None:
        if any(written == path and number <= command.number for number, written, _ in trace.writes):
            return command.variables.written_at(command.time, path)
        return self.files.read(path)

    def _options_after_script(self, rest: list[Text], origin: Origin | None) -> list[Problem]:
        if not rest or not is_known(rest[0].text[-1:]):
            return []
        takes_arguments = origin is not None and re.search(r"\$\{?[@*1-9#]|getopts|argv|argparse", origin.text)
        for word in rest[1:]:
            match = _PLAINLY_SLURMS.match(word.text)
            is_common = match and match[1] in ("time", "partition", "account", "array", "constraint", "mem")
            is_slurms = match or (
                origin
                and not takes_arguments
                and word.text.lstrip("-").partition("=")[0]
                in {**self.cluster.table("sbatch").long, **self.cluster.table("sbatch").short}
                and word.text.startswith("-")
            )
            if is_slurms and not (
                takes_arguments
                and (is_common or (origin and match and match[1] in re.sub(r"(?m)^#.*", "", origin.text)))
            ):
                return [
                    Problem(
                        kind="after-script",
                        span=word.place,
                        option=show(word.text),
                        value=show(rest[0].text),
                        is_refused=False,
                    )
                ]
        return []

    def _add_batch_job(
        self,
        origin: Origin | None,
        header: Header | None,
        given: list[Arguments],
        command: Command | None,
        depth: int,
        *,
        keeps_header: bool = False,
    ) -> None:
        table = self.cluster.table("sbatch")
        via = (
            None if command is None or origin is None else (given[-1].rest[0].place if given[-1].rest else command.span)
        )
        written = header.components if header else []
        variables = read_variables(table, command.variable if command else lambda _: None)
        ignores_foreign = any(s.name == "ignore-pbs" for layer in (*written, variables, *given) for s in layer.settings)
        foreign = [read_foreign(origin, table)] if origin and not ignores_foreign else []
        if keeps_header and given[0].is_open:  # what is given may add options, but is not taken to override any
            written = written or [Arguments(settings=[], problems=[], rest=[], meant=set())]
            written[0].is_open, given = True, [Arguments(**{**vars(given[0]), "is_open": False}), *given[1:]]
        arguments = given[-1].rest[1:] if command else None
        rest_is_options = command is not None and any(word.text.startswith("-") for word in given[-1].rest[1:])

        def read_body(job: Job) -> Body:
            if origin is None or job.component:
                return Body(commands=[], exports=[], is_whole=False)
            host = self.host._replace(environment=batch_environment(job), follows_scripts=True)
            trace = self._evaluate(origin, host, via, arguments)
            if isinstance(origin, Source) and origin is not self.files.script:
                for inner in trace.commands:
                    if inner.name == "srun":
                        self._add_step(inner, read_components(inner.words[1:], self.cluster.table("srun")), job)
            else:
                self._read_trace(trace, job, depth, [])
            is_whole = scripts.is_bash(origin) and parse(origin.text).error is None
            return Body(
                commands=trace.commands, exports=[(name, text.text) for name, text in trace.exports], is_whole=is_whole
            )

        previous, jobs = None, []
        count = max(len(written), len(given))
        for number in range(count):
            layers = [*written[number : number + 1], *foreign, variables, *given[number : number + 1]]
            previous, problems = merge(layers, table, previous)
            previous.meant |= header.unread_options if header else set()
            previous.is_open |= rest_is_options and any(
                problem.kind == "after-script" and problem.span.origin in given[-1].rest
                for problem in self.problems[-3:]
            )
            problems += header.problems if header and number == 0 else []
            on_line = command is not None and (header is None or isinstance(origin, Source))
            span = (
                command.words[0].place._replace(via=command.span.via)
                if command and on_line
                else header.span
                if header
                else None
            )
            assert span is not None
            job = self._add_job("sbatch", previous, problems, span, read_body, command)
            job.is_heterogeneous, job.component = count > 1, number
            if count == 1 and header and origin and not on_line:
                job.new_option, job.in_header = Span(origin, header.end, header.end), True
            jobs.append(job)
        for job in jobs:
            self._finish(job)
        jobs[0].body  # noqa: B018  # reading it adds the job's steps, and the jobs that it submits in turn

    def _add_allocation(self, command: Command, components: list[Arguments], trace: Trace) -> Job | None:
        table = self.cluster.table(command.name)
        names = {setting.name for setting in components[0].settings}
        variables = read_variables(table, command.variable)
        if names & _NOT_A_JOB:
            self.problems += merge(components, table)[1]
            return None
        inner: list[Command] = []
        for later in trace.commands[command.number + 1 :] if command.is_followed else ():
            if command not in later.parents():
                break
            inner.append(later)
        previous, jobs = None, []
        for number, component in enumerate(components):
            previous, problems = merge([variables, component], table, previous)
            previous.is_open |= command.name == "srun" and not previous.keys() & _ALLOCATING
            body = Body(commands=inner, exports=[], is_whole=command.is_followed)
            span = command.words[0].place._replace(via=command.span.via)
            job = self._add_job(command.name, previous, problems, span, lambda _: body, command)  # noqa: B023
            job.is_heterogeneous, job.component = len(components) > 1, number
            job.body = body
            self._finish(job)
            jobs.append(job)
        if command.name == "srun":
            self.steps.append(
                Step(
                    options=jobs[0].options,
                    command_name="srun",
                    span=jobs[0].span,
                    releases=self.cluster.releases,
                    job=jobs[0],
                    command=command,
                    problems=[],
                )
            )
        return jobs[0]

    def _add_job(
        self,
        name: str,
        options: Options,
        problems: list[Problem],
        span: Span,
        read_body: Callable[[Job], Body],
        command: Command | None,
    ) -> Job:
        job = Job(
            options=options,
            command_name=name,
            span=span,
            releases=self.cluster.releases,
            site=self.cluster.site,
            problems=problems,
            read_body=read_body,
            submission=command,
        )
        if command:
            end = len(command.words[0].text)
            job.new_option = Span(command.words[0], end, end)
        self.jobs.append(job)
        return job

    def _finish(self, job: Job) -> None:
        job.problems += find_conflicts(job)
        for problem in job.problems:
            problem.owner = job
        self.problems += job.problems

    def _add_step(self, command: Command, components: list[Arguments], job: Job) -> None:
        options, problems = merge(components[:1], self.cluster.table("srun"))
        problems += [problem for component in components[1:] for _, problem in component.problems]
        span = command.words[0].place._replace(via=command.span.via)
        step = Step(
            options=options,
            command_name="srun",
            span=span,
            releases=self.cluster.releases,
            job=job,
            command=command,
            problems=problems,
        )
        for problem in [*problems, *find_conflicts(step)]:
            problem.owner = step
            self.problems.append(problem)
        if not (options.keys() & {"jobid", "help"} or command.context.is_ruled_out or command.context.is_speculative):
            self.steps.append(step)


def _reached_by(problem: Problem, via: Span) -> Problem:
    problem.span = problem.span._replace(via=via)
    return problem
