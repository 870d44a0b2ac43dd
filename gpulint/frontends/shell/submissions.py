"""Finds every job in a script: its own header, the jobs that it submits, and the job scripts that it writes."""

from __future__ import annotations

from itertools import chain

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.frontends.interface import Context, Reading, Submission
from gpulint.frontends.shell import job_scripts, sbatch_line
from gpulint.frontends.shell.comments import comments_holding
from gpulint.frontends.shell.inheritance import exported_by, exported_by_user
from gpulint.frontends.shell.running import Found, Run, Runner, Start
from gpulint.frontends.shell.written_scripts import may_write_scripts, unsubmitted_scripts
from gpulint.shell.commands import Command, Trace
from gpulint.shell.syntax import endings
from gpulint.shell.syntax.grammar import parse
from gpulint.shell.syntax.nodes import Block
from gpulint.slurm.building import Batch, allocation_jobs, batch_jobs, step_of
from gpulint.slurm.job import Body, Job
from gpulint.slurm.merging import merge
from gpulint.slurm.options.arguments import Arguments
from gpulint.slurm.steps import Step, read_components
from gpulint.text.source import Origin, Source
from gpulint.text.symbolic import Text
from gpulint.workspace.named_files import real_folder, resolve, start_folder

_NOT_A_JOB = frozenset(("help", "usage", "version", "jobid", "overlap"))
_MOST_NESTED_JOBS = 3
_MOST_BODIES = 12  # of submitted scripts; the options of later jobs are still checked


class _Script(NamedTuple):
    """One evaluated script, and what has been found in it so far."""

    job: Job | None  # that it runs in
    depth: int  # how many submissions lead to it
    allocations: dict[Command, Job]

    def job_around(self, command: Command) -> Job | None:
        for parent in command.parents():
            if parent in self.allocations:
                return self.allocations[parent]
        return self.job


class Submissions:
    """Adds what it finds to a reading."""

    def __init__(self, context: Context, reading: Reading, *, repeats_loops: bool = False) -> None:
        self.context = context
        self.reading = reading
        self.cluster = context.cluster
        self.traces: list[Trace] = []  # of the code that the checked file holds
        self._runner = Runner(context, repeats_loops=repeats_loops)
        self._bodies = 0

    def read_body(self, job: Job, code: Text, folder: str | None) -> None:
        """Give a job that another tool defines the shell code that it runs."""
        start = Start()
        if folder is not None:
            start = Start(folder=Text(real_folder(folder), job.span))
        self._read_run(self._runner.run_body(code, job, start), job, 1)

    def read(self, origin: Origin, sbatch_args: list[Text], *, is_fragment: bool = False) -> None:
        """Add the jobs of one script. Nothing is missing from a fragment."""
        header = job_scripts.header_of(origin, self.cluster.table("sbatch"))
        is_checked_file = origin is self.context.files.script
        submission = self.context.submission if is_checked_file else None
        if header is None and submission is None:
            self._read_run(self._runner.run_alone(origin), None, 0)
            return
        if not is_fragment:
            self.reading.problems += job_scripts.file_problems(origin)
        batch = Batch(origin, header, self._components("sbatch", sbatch_args))
        if submission:
            self._add_at_submission(batch, submission)
        elif is_fragment or job_scripts.submits_itself(origin):
            self._add_batch(batch._replace(is_partial=True), Start(), 0)
        elif is_checked_file and self.context.seeks_submitters:
            self._add_as_submitted(batch)
        else:
            self._add_as_written(batch)

    def _add_as_written(self, batch: Batch) -> None:
        self._add_batch(batch, Start(has_any_preset=True), 0)

    def _add_at_submission(self, batch: Batch, submission: Submission) -> None:
        given = batch.given[-1]
        given.rest = submission.words
        self._note_misplaced_options(given, batch.origin)
        start = Start(submission.words[1:], exported_by_user(self.context.files.workspace.environment))
        jobs = self._add_jobs(batch._replace(span=submission.command))
        folder = jobs[0].options.get("chdir")
        if folder and folder.text:
            start = start._replace(folder=Text(resolve(start_folder(), folder.written), folder.text.span))
        self._read_batch(batch, jobs, start, 0)

    def _add_as_submitted(self, batch: Batch) -> None:
        """A job for each way in which the project submits the checked file."""
        from gpulint.frontends.shell import fillers, submitters

        is_filled_in = batch.header is not None and fillers.is_filled_in(batch.header, self.context)
        found = submitters.find(self.context)
        if is_filled_in and not found:
            found = [submitters.unknown_submitter()]
        if not found:
            self._add_as_written(batch)
            return
        self.reading.comments += submitters.ignore_comments(found)
        script = self.context.files.script
        for submitter in found:
            # A job takes a header's problems for its own, so each reads the header anew.
            header = job_scripts.header_of(script, self.cluster.table("sbatch"), is_filled_in=is_filled_in)
            given = submitter.overridden_by(batch.given[0])
            self._add_batch(Batch(batch.origin, header, given, is_partial=submitter.is_partial), submitter.start, 0)

    def _components(self, command_name: str, words: list[Text]) -> list[Arguments]:
        return read_components(words, self.cluster.table(command_name))

    def _read_run(self, run: Run, job: Job | None, depth: int) -> None:
        """Add what a script submits. `job` is the job that the script runs in."""
        self.traces.append(run.trace)
        self.reading.commands += run.trace.commands
        self.reading.exceeded += run.trace.exceeded
        for code in run.trace.embedded_code:
            self._add_comments(code)
        script = _Script(job, depth, allocations={})
        for found in run.slurm_commands:
            self._read_slurm_command(found, script)
        if depth < _MOST_NESTED_JOBS:
            self._add_unsubmitted(run, depth)

    def _add_comments(self, code: Origin) -> None:
        for comment in comments_holding("gpulint", code):
            if comment.written().source is self.context.files.script:
                self.reading.comments.append(comment)

    def _read_slurm_command(self, found: Found, script: _Script) -> None:
        command = found.command
        given = self._components(command.name, command.words[1:])
        if command.follows_unread_settings:
            given[0].meant.update(sbatch_line.SET_BY_SETTINGS)
        owner = script.job_around(command)
        if command.name == "srun" and owner:
            self.reading.problems += self._add_step(owner, command, given).problems
        elif _is_judged_elsewhere(command) or _is_usage_text(command, given[0]):
            return
        elif any(setting.name in _NOT_A_JOB for setting in given[0].settings):
            _, problems = merge(given, self.cluster.table(command.name))
            self.reading.problems += problems
        elif command.name == "sbatch":
            self._add_submission(found, given, script.depth)
        else:
            script.allocations[command] = self._add_allocation(found, given)

    def _add_unsubmitted(self, run: Run, depth: int) -> None:
        if not may_write_scripts(run.trace):
            return
        submitted_paths = {
            sbatch_line.script_path_of(command, self._components("sbatch", command.words[1:])[-1].rest)
            for command in run.trace.commands
            if command.name == "sbatch"
        }
        for text in unsubmitted_scripts(run, submitted_paths):
            header = job_scripts.header_of(text, self.cluster.table("sbatch"))
            if header:
                # A submission that could not be matched to the file may still be this one's.
                is_partial = bool(submitted_paths) or not text.text.startswith("#!")
                self._add_batch(Batch(text, header, [], is_partial=is_partial), Start(), depth + 1)

    def _add_submission(self, found: Found, given: list[Arguments], depth: int) -> None:
        command = found.command
        if len(command.words) == 1 and command.stdin is None:
            return
        rest = given[-1].rest
        wrap = sbatch_line.wrap_of(given)
        origin: Origin | None
        if wrap:
            origin = wrap.text
            self.reading.problems += sbatch_line.words_after_wrap(given[-1])
        else:
            origin = sbatch_line.script_of(command, rest, found.trace, self.context.files)
            self._note_misplaced_options(given[-1], origin)
        if origin is None or origin is self.context.files.script or depth >= _MOST_NESTED_JOBS:
            self._add_batch(Batch(None, None, given, command, is_partial=True), Start(), depth)
            return
        if not wrap:
            self._add_file_problems(origin, command, rest)
        header = job_scripts.header_of(origin, self.cluster.table("sbatch"))
        via = rest[0].place if rest else command.span
        start = Start(rest[1:], exported_by(command), command.follows_unread_settings, via=via)
        self._add_batch(Batch(origin, header, given, command), start, depth + 1)

    def _note_misplaced_options(self, arguments: Arguments, origin: Origin | None) -> None:
        if arguments.is_open or not any(word.text.startswith("-") for word in arguments.rest[1:]):
            return
        from gpulint.frontends.shell.misplaced_options import options_after_script

        misplaced = options_after_script(arguments.rest, origin, self.cluster)
        arguments.meant.update(problem.detail for problem in misplaced)
        self.reading.problems += misplaced[:1]

    def _add_file_problems(self, origin: Origin, command: Command, rest: list[Text]) -> None:
        via = command.span
        if rest and isinstance(origin, Source):
            via = rest[0].place
        for problem in job_scripts.file_problems(origin):
            problem.span = problem.span._replace(via=via)
            self.reading.problems.append(problem)

    def _add_batch(self, batch: Batch, start: Start, depth: int) -> None:
        self._read_batch(batch, self._add_jobs(batch), start, depth)

    def _add_jobs(self, batch: Batch) -> list[Job]:
        jobs = batch_jobs(self.cluster, batch)
        if batch.command:
            jobs[0].assumptions = batch.command.assumptions
        self.reading.jobs += jobs
        return jobs

    def _read_batch(self, batch: Batch, jobs: list[Job], start: Start, depth: int) -> None:
        if batch.command and isinstance(batch.origin, Source):
            self._read_other_file(batch.origin, jobs, start)
            return
        self.reading.problems += _problems_of(jobs)
        if batch.origin is None:
            return
        if isinstance(batch.origin, Text):
            self._add_comments(batch.origin)
        run = self._runner.run_body(batch.origin, jobs[0], start)
        self._read_run(run, jobs[0], depth)
        if run.presets and len(jobs) == 1 and not _gets_nodes_at_submission(jobs[0]):
            self._add_presets(jobs[0], run)

    def _add_presets(self, job: Job, run: Run) -> None:
        from gpulint.frontends.shell.body_presets import with_preset

        for preset in run.presets:
            variant = with_preset(job, preset)
            self.reading.jobs.append(variant)
            for step in self._add_steps(variant, preset.trace):
                self.reading.problems += step.problems

    def _read_other_file(self, source: Source, jobs: list[Job], start: Start) -> None:
        """Its own faults are reported when it is checked. Here only those count that sink this submission."""
        for problem in _problems_of(jobs):
            if problem.is_refused or problem.span.written().source is not source:
                self.reading.problems.append(problem)
        self._bodies += 1
        if self._bodies > _MOST_BODIES:
            jobs[0].body = Body(origin=source, commands=[], exports=[], is_whole=False)
            return
        trace = self._runner.run_body(source, jobs[0], start).trace
        self.reading.exceeded += trace.exceeded
        self._add_steps(jobs[0], trace)

    def _add_steps(self, job: Job, trace: Trace) -> list[Step]:
        commands = [command for command in trace.commands if command.name == "srun"]
        return [self._add_step(job, command, self._components("srun", command.words[1:])) for command in commands]

    def _add_allocation(self, found: Found, given: list[Arguments]) -> Job:
        command = found.command
        jobs = allocation_jobs(self.cluster, command, given, found.trace.started_by(command))
        jobs[0].assumptions = command.assumptions
        self.reading.jobs += jobs
        self.reading.problems += _problems_of(jobs)
        if command.name == "srun":
            self.reading.steps.append(step_of(jobs[0], self.cluster, command, given))
        return jobs[0]

    def _add_step(self, job: Job, command: Command, given: list[Arguments]) -> Step:
        step = step_of(job, self.cluster, command, given)
        if not (command.context.is_ruled_out or command.context.is_speculative):
            self.reading.steps.append(step)
        return step


def _is_judged_elsewhere(command: Command) -> bool:
    """In its own file, or in the rounds of its loop that were followed."""
    return command.context.in_other_script or command.context.is_speculative or command.context.is_stand_in


def _is_usage_text(command: Command, given: Arguments) -> bool:
    """Below an `exit` people keep commands to run by hand, and patterns of them: `sbatch --time=HH:MM [options]`."""
    has_blank = any(word.text.startswith("[") for word in command.words)
    if not has_blank and not any(setting.problem for setting in given.settings):
        return False
    live_commands = endings.up_to_exit(parse(command.span.origin.text).body.commands)
    return live_commands is not None and endings.last_offset(Block(live_commands)) <= command.span.start


def _gets_nodes_at_submission(job: Job) -> bool:
    """It reads a number of nodes that it does not ask for. Whoever chooses a preset chooses the nodes to go with it."""
    return job.lacks("nodes", "ntasks") and not job.body.mentioned.isdisjoint(("SLURM_NNODES", "SLURM_JOB_NUM_NODES"))


def _problems_of(jobs: list[Job]) -> list[Problem]:
    return list(chain.from_iterable(job.problems for job in jobs))
