"""Reads shell code into jobs, commands and OCI calls. Front ends for files with shell inside them use it too."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.shell import syntax_problems
from gpulint.frontends.shell.comments import comments_holding
from gpulint.frontends.shell.running import SLURM_COMMANDS, Runner
from gpulint.frontends.shell.submissions import Submissions
from gpulint.shell.commands import Command, Trace
from gpulint.text.source import Origin, Source

_MAY_CALL_OCI = regex(r"(?m)^[^#\n]*\boci\b")


def read(source: Source, context: Context) -> Reading:
    reading = Reading()
    if not _read_notes(reading, source, context):
        read_code(reading, source, context)
    return reading


def _read_notes(reading: Reading, source: Source, context: Context) -> bool:
    """False for a file that is a script itself, as whatever is being submitted is."""
    if source.text.startswith("#!") or "\n#!" not in source.text or context.submission or context.wants_only_commands:
        return False
    from gpulint.frontends.shell.pasted_scripts import pasted_scripts, unread_notes

    scripts = pasted_scripts(source)
    if not scripts:
        return False
    reading.problems.append(unread_notes(scripts[0]))
    for script in scripts:
        read_code(reading, script, context, is_fragment=True)
    reading.comments = comments_holding("gpulint", source)
    return True


def read_code(reading: Reading, code: Origin, context: Context, *, is_fragment: bool = False) -> None:
    """Adds one script to the reading, with its comments. A fragment may leave things out, or list alternatives."""
    if context.wants_only_commands:
        run = Runner(context).run_alone(code)
        reading.commands += [command for command, _ in run.slurm_commands]
        reading.commands += [command for command in run.trace.commands if command.name not in SLURM_COMMANDS]
        reading.exceeded += run.trace.exceeded
        return
    submissions = _evaluated(code, context, is_fragment)
    own = submissions.reading
    if _calls_oci(submissions.traces):
        _add_calls(own, submissions.traces, context)
    if own.jobs or own.calls or reading.calls or syntax_problems.runs_slurm_or_oci(code, own.commands):
        own.problems += syntax_problems.problems_of(code, is_fragment=is_fragment)
    own.problems += syntax_problems.odd_spaces(own.commands)
    own.comments += comments_holding("gpulint", code)
    if is_fragment:
        for problem in own.problems:
            problem.in_fragment = True
    reading.extend(own)


def commands_of(code: Origin, context: Context) -> list[Command]:
    """For a front end that looks for its tool's command line in a script."""
    reading = Reading()
    Submissions(context, reading).read(code, context.sbatch_args)
    return reading.commands


def _evaluated(code: Origin, context: Context, is_fragment: bool) -> Submissions:
    """Loops are repeated for OCI calls alone. The text only suggests whether there are any; the commands decide."""

    def evaluate(*, repeats_loops: bool) -> Submissions:
        submissions = Submissions(context, Reading(), repeats_loops=repeats_loops)
        submissions.read(code, context.sbatch_args, is_fragment=is_fragment)
        return submissions

    guess = "oci" in code.text and _MAY_CALL_OCI.search(code.text) is not None
    submissions = evaluate(repeats_loops=guess)
    if _calls_oci(submissions.traces) == guess:
        return submissions
    return evaluate(repeats_loops=not guess)


def _calls_oci(traces: list[Trace]) -> bool:
    return any(trace.runs("oci") for trace in traces)


def _add_calls(reading: Reading, traces: list[Trace], context: Context) -> None:
    from gpulint.oci.cli.reader import read_calls

    for trace in traces:
        calls, problems = read_calls(trace.commands, context.files)
        reading.calls += calls
        reading.problems += problems
