"""Finds how a project submits one of its job scripts: from a file beside or above it, or as its comments say."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.facts.comments import read_comments
from gpulint.findings import Finding, Location
from gpulint.frontends.interface import Context
from gpulint.frontends.shell import sbatch_line, submitter_files, submitter_lines, usage_comments
from gpulint.frontends.shell.comments import comments_holding
from gpulint.frontends.shell.inheritance import exported_by
from gpulint.frontends.shell.running import Runner, Start
from gpulint.script import Script
from gpulint.shell.commands import Command
from gpulint.slurm.building import Cluster
from gpulint.slurm.merging import read_variables
from gpulint.slurm.options.arguments import Arguments, no_arguments
from gpulint.slurm.steps import read_components
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import is_known, show
from gpulint.workspace.named_files import Files

_FAULTS_OF_WRITING = frozenset(("after-shebang", "indented", "late", "misspelled", "no-hash", "odd-line", "lookalike"))
_LABELS = ("job-name", "output", "error", "comment")


class Submitter(NamedTuple):
    given: list[Arguments]  # for each component
    start: Start
    is_partial: bool  # it may give more options
    source: Source | None = None  # the other file that it is in

    def overridden_by(self, stated: Arguments) -> list[Arguments]:
        """With what the user says that the script is given."""
        first = self.given[0]
        first.settings += stated.settings
        first.problems += stated.problems
        first.meant |= stated.meant
        first.is_open = stated.is_open
        return self.given


def may_exist(script: Script, cluster: Cluster) -> bool:
    """Whether it is worth reading the file again as it is submitted."""
    if not any(job.in_header and job.span.origin is script.source for job in script.jobs):
        return False
    if usage_comments.usage_lines(script.source):
        return True
    context = Context(script.files, cluster, [])
    return any(_handling(context)) or any(_wrappers(context))


def could_change(findings: list[Finding], scripts: list[Script]) -> bool:
    """A fault in how the file is written stays, however it is submitted."""
    settled = set()
    for problem in chain.from_iterable(script.problems for script in scripts):
        if problem.owner is None or problem.kind in _FAULTS_OF_WRITING:
            settled.add(Location.of(problem.span.written()))
    return any(finding.location not in settled for finding in findings)


def find(context: Context) -> list[Submitter]:
    """Each different submission of the checked file."""
    candidates = [*_in_project(context), *_in_comments(context)]
    if not candidates:
        candidates = list(_wrappers(context))
    submitters: dict[str, Submitter] = {}
    for submitter in candidates:
        submitters.setdefault(_signature(submitter), submitter)
    found = list(submitters.values())
    if len(found) <= limits.SUBMITTERS:
        return found
    return [*found[: limits.SUBMITTERS - 1], found[-1]]  # a sweep often has its extremes at both ends


def unknown_submitter() -> Submitter:
    """One that may give the job anything."""
    return Submitter([no_arguments()], Start(may_export_more=True), is_partial=True)


def ignore_comments(found: list[Submitter]) -> list[Span]:
    """A value that is excused where a submitter writes it is not held against the job script either."""
    comments = []
    for source in dict.fromkeys(submitter.source for submitter in found):
        if source:
            comments += comments_holding("gpulint", source)
    return [comment for comment in comments if _only_ignores(comment)]


def _only_ignores(comment: Span) -> bool:
    said = read_comments([comment])
    return bool(said.ignores) and not said.settings and not said.problems


def _handling(context: Context) -> Iterator[Files]:
    for source in submitter_files.naming(context.files):
        files = Files(source, context.files.workspace)
        if submitter_lines.may_handle(files, context):
            yield files


def _in_project(context: Context) -> Iterator[Submitter]:
    script = context.files.script
    for files in _handling(context):
        commands = submitter_lines.commands_in(files, context)
        if commands is None:
            yield unknown_submitter()
            continue
        is_handled = any(submitter_lines.copies_or_lists(command, script) for command in commands)
        for command in commands:
            if command.name != "sbatch" or not (is_handled or submitter_lines.may_name(command, script)):
                continue
            submitter = _submitter(command, context)
            if sbatch_line.wrap_of(submitter.given):
                continue
            path = sbatch_line.script_path_of(command, submitter.given[-1].rest)
            if path is None or command.variables.written_at(command.time, path):
                path = ""  # the script is made on the spot
            found = path and files.find(path)
            if found and context.files.is_script(found):
                yield submitter._replace(source=files.script)
            elif not found and (is_handled or submitter_lines.may_be(path, script)):
                yield _doubtful(submitter)


def _wrappers(context: Context) -> Iterator[Submitter]:
    """Lines that submit whichever script they are given, `sbatch -A lab "$1"`: what they give is not missing."""
    workspace = context.files.workspace
    for source in submitter_files.taking_arguments(context.files):
        names = workspace.keep(("wrapper", source), partial(_given_by_wrapper, Files(source, workspace), context))
        if names:
            options = no_arguments()
            options.meant.update(names)
            yield Submitter([options], Start(has_any_preset=True), is_partial=False)


def _given_by_wrapper(files: Files, context: Context) -> set[str]:
    names: set[str] = set()
    for command in submitter_lines.commands_in(files, context) or ():
        if command.name != "sbatch":
            continue
        given = _submitter(command, context).given[-1]
        if submitter_lines.submits_any_script(command, given):
            names.update(setting.name for setting in given.settings)
    return names.difference(_LABELS)


def _in_comments(context: Context) -> Iterator[Submitter]:
    runner = Runner(context)
    for line in usage_comments.usage_lines(context.files.script):
        for command, _ in runner.run_alone(line).slurm_commands[:1]:
            submitter = _submitter(command, context)
            given = submitter.given[-1]
            if given.rest and usage_comments.names_itself(given.rest[0].text, context.files.script):
                arguments = usage_comments.example_arguments(given.rest[1:])
                yield submitter._replace(start=submitter.start._replace(arguments=arguments))
            elif given.rest and not is_known(given.rest[0].text):  # a blank to fill in stands where an option may
                yield _doubtful(submitter)._replace(is_partial=True)


def _submitter(command: Command, context: Context) -> Submitter:
    table = context.cluster.table("sbatch")
    given = read_components(command.words[1:], table)
    is_partial = any(component.is_open for component in given)
    for component in given:
        component.settings[:0] = read_variables(table, command.variable, {}).settings
        component.is_open = False  # what is not known of the line is not taken to override the header
        component.problems = []  # a faulty line is reported where it is written
        for setting in component.settings:
            setting.problem = None
    if command.follows_unread_settings:
        given[0].meant.update(sbatch_line.SET_BY_SETTINGS)
    start = Start(given[-1].rest[1:], exported_by(command), command.follows_unread_settings)
    return Submitter(given, start, is_partial)


def _doubtful(submitter: Submitter) -> Submitter:
    """For a line that may submit another script: what it gives is not missing, but its values are not judged."""
    options = no_arguments()
    for component in submitter.given:
        options.meant.update(setting.name for setting in component.settings)
    return Submitter([options], Start(may_export_more=True), submitter.is_partial)


def _signature(submitter: Submitter) -> str:
    parts = [str(submitter.is_partial)]
    for component in submitter.given:
        parts += sorted(component.meant)
        parts += [f"{setting.name}={setting.written}" for setting in component.settings if setting.name not in _LABELS]
    parts += [word.text for word in submitter.start.arguments or ()]
    parts += [f"{name}={value.text}" for name, value in submitter.start.exported.items()]
    return show("\0".join(parts))
