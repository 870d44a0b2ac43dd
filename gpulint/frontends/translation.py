"""Makes a job out of what another tool would hand to sbatch. The front end says what that is, in the user's words."""

from __future__ import annotations

from collections.abc import Sequence

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.shell.submissions import Submissions
from gpulint.slurm.building import defined_job
from gpulint.slurm.dialect import Dialect
from gpulint.slurm.header import word_splitting
from gpulint.slurm.job import Job
from gpulint.slurm.options.arguments import Arguments
from gpulint.slurm.options.getopt import read_arguments
from gpulint.slurm.options.setting import make_setting
from gpulint.slurm.options.table import OptionTable
from gpulint.text.source import Span
from gpulint.text.symbolic import Text


class Option(NamedTuple):
    """One of the tool's settings, as an option of sbatch."""

    name: str  # sbatch's long name
    value: Text | None  # as sbatch gets it, placed at the user's own value. A `symbol` is unknown
    key: Span  # the user's own name for the setting
    origin: str  # where `explain` says that it came from: `default-resources`


class Words(NamedTuple):
    """Arguments that the tool passes on as they are. An unknown word may override any option before it."""

    words: list[Text]
    origin: str


class HeaderLines(NamedTuple):
    """What the tool writes after `#SBATCH`, a line each. An unknown word may add options, but overrides none."""

    lines: list[Text]
    origin: str


class Definition(NamedTuple):
    name: str  # of the rule or process
    span: Span
    dialect: Dialect
    options: Sequence[Option | Words | HeaderLines]  # a later one wins
    body: Text | None = None  # the shell code that the job runs, if that can be told
    folder: str | None = None  # where the body starts, on this machine
    is_open: bool = False  # any other option may be set where gpulint cannot see
    unseen: tuple[str, ...] = ()  # or just these


def add_job(reading: Reading, definition: Definition, context: Context) -> Job:
    """Adds the job to the reading, with its problems and all that its body runs."""
    table = context.cluster.table("sbatch")
    layers = [Arguments(settings=[], problems=[], rest=[], meant=set(definition.unseen))]
    is_open = definition.is_open
    for given in definition.options:
        layer = _arguments(given, table)
        if isinstance(given, HeaderLines) and layer.is_open:
            is_open = True
            layer.is_open = False
        layers.append(layer)
    job = defined_job(context.cluster, layers, definition.span, is_partial=is_open)
    for given, layer in zip(definition.options, layers[1:], strict=True):
        for setting in layer.settings:
            setting.origin = given.origin  # header lines were merged as a header, which shows their duplicates
    job.dialect = definition.dialect
    job.defined_name = definition.name
    reading.jobs.append(job)
    reading.problems += job.problems
    if definition.body is not None:
        submissions = Submissions(context, reading)
        submissions.read_body(job, definition.body, definition.folder)
    return job


def ignored_setting(span: Span, name: str, consequence: str, advice: str) -> Problem:
    """For `setting-ignored`. The consequence is the whole message, and the advice the whole help."""
    return Problem(kind="setting-ignored", span=span, option=name, detail=consequence, advice=advice, is_refused=False)


def refused_setting(span: Span, name: str, consequence: str, advice: str) -> Problem:
    """For `setting-refused`."""
    return Problem(kind="setting-refused", span=span, option=name, detail=consequence, advice=advice)


def _arguments(given: Option | Words | HeaderLines, table: OptionTable) -> Arguments:
    if isinstance(given, HeaderLines):
        return word_splitting.read_directive_lines(given.lines, table)
    if isinstance(given, Words):
        return read_arguments(given.words, table, given.origin)
    word = Text(f"--{given.name}", given.key)
    setting = make_setting(table, table.long[given.name], word, given.value, given.origin)
    return Arguments(settings=[setting], problems=[], rest=[], meant=set())
