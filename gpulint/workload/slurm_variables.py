"""Values that are not what a batch script's author expects: unset `SLURM_*` variables, and `$0`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Annotated

from gpulint.base.spelling import nearest
from gpulint.data.tables import table
from gpulint.python.reachability import ALWAYS
from gpulint.shell.commands import Command
from gpulint.shell.syntax.grammar import parse
from gpulint.slurm.batch_environment import SPOOL
from gpulint.slurm.job import Job, JobPart
from gpulint.text.source import Span
from gpulint.text.symbolic import Symbol, Text, as_symbol, symbols_in
from gpulint.workload.container_environment import CLEANED
from gpulint.workload.job_commands import ONLY_SHOW
from gpulint.workload.runs import Run

_NEAR = 0.9


class Use(JobPart):
    """A place where the job relies on a variable."""

    name: Annotated[str, "The variable, with its `$`."]
    option: Annotated[str, "The option that would set it, or the setting that takes its value."] = ""
    run: Annotated[Run | None, "The program that reads it or is given it, where that matters."] = None
    is_cleaned: Annotated[bool, "A container keeps it from the program."] = False
    suggestion: Annotated[str | None, "Slurm's own variable that was probably meant, with its `$`."] = None
    span: Span


def unset_variables(job: Job, values: list[tuple[Symbol, Text]]) -> Iterator[Use]:
    """Reads of an unset variable whose value reaches a program, as an argument or through the environment."""
    for unknown, _ in values:
        if unknown.is_absent and unknown.span and unknown.role != CLEANED and not _is_in_usage(unknown.role, job):
            yield Use(job=job, name=unknown.label, option=unknown.role, span=unknown.span)


def cleaned_variables(job: Job, values: list[tuple[Symbol, Text]]) -> Iterator[Use]:
    """The same for the variables that a container drops."""
    for unknown, _ in values:
        if unknown.is_absent and unknown.span and unknown.role == CLEANED:
            yield Use(job=job, name=unknown.label, is_cleaned=True, span=unknown.span)


def misspelt_variables(job: Job, values: list[tuple[Symbol, Text]]) -> Iterator[Use]:
    """The same for names that Slurm never sets, and that are nearly one of its own."""
    for unknown, text in values:
        is_plain_variable = unknown.role == "environment" and not unknown.default
        has_place = unknown.character in text.text and text.span is not job.span
        if not is_plain_variable or not has_place:
            continue
        if meant := _meant_variable(unknown.label.removeprefix("$")):
            start = text.text.index(unknown.character)
            yield Use(job=job, name=unknown.label, suggestion=f"${meant}", span=text.slice(start, start + 1).place)


def _meant_variable(name: str) -> str | None:
    variables = table("job-variables")
    if not re.fullmatch(r"SLURM\w+", name) or name in variables["names"] or name in variables["others"]:
        return None
    if name in variables["mistaken"]:
        return str(variables["mistaken"][name])
    meant = nearest(name, variables["names"], _NEAR)
    if meant and name.startswith(f"{meant}_"):  # `$SLURM_JOB_ID_0` is somebody's own
        return None
    return meant


def required_by_python(run: Run) -> Iterator[Use]:
    """`os.environ[...]` of a variable that is not set, which is a KeyError."""
    program = run.program
    if program is None or run.is_conditional:
        return
    missing = [name for name in run.command.exported_names() if name.startswith("SLURM_") and run.lacks(name)]
    if not missing:
        return
    uses = program.variable_uses("|".join(missing))
    for use in uses:
        is_provided_for = any(other.name == use.name and other.action != "require" for other in uses)
        if is_provided_for or not program.reaches(use.statement, ALWAYS):
            continue
        cause = _absence_of(use.name, run)
        if cause == CLEANED:
            yield Use(job=run.job, name=f"${use.name}", run=run, is_cleaned=True, span=use.statement.span())
        elif not _is_in_usage(cause, run.job):
            yield Use(job=run.job, name=f"${use.name}", run=run, option=cause, span=use.statement.span())


def _absence_of(name: str, run: Run) -> str:
    """The option that would set a variable which the program lacks, or CLEANED."""
    text = run.command.variable(name)
    unknown = text and as_symbol(text.text)
    assert unknown
    return unknown.role


def _is_in_usage(option: str, job: Job) -> bool:
    """A comment tells the reader to give the option to sbatch."""
    if job.body.origin is None:
        return False
    text = job.body.origin.text
    usage = re.compile(rf"#.{{0,80}}\bsbatch\b.* (?:--{option}\b|-[cnG] ?[0-9])")
    return any(usage.match(text, *comment) for comment in parse(text).comments.holding("sbatch"))


def spool_paths(job: Job) -> Iterator[Use]:
    """Paths beside `$0`, in a script that has no other way to find its folder."""
    for command in filter(_opens_its_arguments, job.commands):
        path = next(filter(_is_beside_script, command.words), None)
        if path is None:
            continue
        if not _has_other_way(job):
            yield Use(job=job, name="$0", span=path.place)
        return


def _has_other_way(job: Job) -> bool:
    if "SLURM_SUBMIT_DIR" in job.body.mentioned:
        return True
    return any(command.text.startswith("scontrol show job") for command in job.body.commands)


def _opens_its_arguments(command: Command) -> bool:
    if command.name in ONLY_SHOW or command.name in ("mkdir", "ls") or command.context.arms:
        return False
    only_names_folder = command.name in ("cd", "pushd") and command.context.is_captured  # $(cd "$dir" && pwd)
    return not only_names_folder


def _is_beside_script(word: Text) -> bool:
    """It holds the spool folder, other than in the name of the script itself."""
    for found in symbols_in(word.text):
        if found.role == SPOOL and re.search(rf"{found.character}(?!/slurm_script(?![\w./-]))", word.text):
            return True
    return False
