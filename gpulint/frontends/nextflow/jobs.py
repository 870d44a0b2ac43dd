"""Turns the processes of a run into jobs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from gpulint.facts.problems import Problem
from gpulint.frontends import translation
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.nextflow.body import body_of
from gpulint.frontends.nextflow.dialect import Nextflow
from gpulint.frontends.nextflow.groovy.values import Unsettled
from gpulint.frontends.nextflow.loading import Loader
from gpulint.frontends.nextflow.mistakes import Mistakes
from gpulint.frontends.nextflow.pipeline import inside
from gpulint.frontends.nextflow.request import account_of, options_of
from gpulint.frontends.nextflow.runs import Run, may_be_slurm
from gpulint.frontends.nextflow.settings import DEFAULT
from gpulint.frontends.nextflow.software import add_software
from gpulint.frontends.nextflow.table import nextflow_table, shapes_request
from gpulint.frontends.nextflow.task import Task
from gpulint.frontends.translation import HeaderLines, Option
from gpulint.text.source import Span
from gpulint.text.symbolic import show


class Jobs:
    """A process that asks for the same under several profiles is one job."""

    def __init__(self, reading: Reading, context: Context, loader: Loader) -> None:
        self.reading = reading
        self.context = context
        self.loader = loader
        self.shaping_paths: set[str] = set()  # of the files that lead to a job, or set a part of its request
        self._made: set[Hashable] = set()
        self._reported: set[Hashable] = set()

    def add(self, task: Task, run: Run) -> bool:
        """Whether the task goes to Slurm."""
        definition = task.definition
        if definition.call and "exec" in definition.call.process.sections:  # it runs inside Nextflow itself
            return False
        executor = task.executor()
        if isinstance(executor.data, Unsettled) and not executor.data.choices:
            cause = "its executor is not known until the pipeline runs"
            self.report([job_not_read(executor.span, "each process that this applies to", cause)])
        if not may_be_slurm(executor.data):
            return False
        self._note_files(task)
        options = options_of(task)
        identity = (definition.name, definition.span, *map(_identity, options), *_unknown_keys(task))
        if identity not in self._made:
            self._made.add(identity)
            self._add_job(task, options, run)
        return True

    def report(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            identity = (problem.span.written(), problem.detail)
            if identity not in self._reported:
                self._reported.add(identity)
                self.reading.problems.append(problem)

    def _note_files(self, task: Task) -> None:
        if task.definition.call:
            self.shaping_paths.update(task.definition.call.paths)
        for name, setting in task.settings.items():
            if shapes_request(name):
                self.shaping_paths.add(setting.key.written().source.path)

    def _add_job(self, task: Task, options: list[Option | HeaderLines], run: Run) -> None:
        dialect = Nextflow(task.settings, has_executor_account=account_of(task) is not None)
        definition = translation.Definition(
            name=task.definition.name,
            span=task.definition.span,
            dialect=dialect,
            options=list(options),
            body=body_of(task, run.root, self.loader),
            folder=inside(run.root, "work"),
            is_open=run.lacks_profile or bool(task.config.unread) or _may_have_own_options(task),
            unseen=_left_to_the_process(task),
        )
        job = translation.add_job(self.reading, definition, self.context)
        add_software(job, task, run.root, self.context.files)
        own_keys = [option.key for option in options if isinstance(option, Option)]
        dialect.from_cluster_options = {name for name, given in job.options.items() if given.word.span not in own_keys}
        self.report(Mistakes(task, job, dialect).all())


def _identity(option: Option | HeaderLines) -> Hashable:
    if isinstance(option, HeaderLines):
        return tuple((show(line.text), line.place.written()) for line in option.lines)
    return option.key, option.value and show(option.value.text)


def _unknown_keys(task: Task) -> list[Span]:
    """The places of settings that give no option, but may be mistakes."""
    directives = nextflow_table().directives - {"accelerator"}
    settings = [*task.settings.items(), *task.config.executor.items(), *task.config.loose.items()]
    return [setting.key for name, setting in settings if name not in directives and not name.startswith("ext.")]


def _may_have_own_options(task: Task) -> bool:
    """A selector's clusterOptions beat those of the process that a stand-in stands for. The default's do not."""
    definition = task.definition
    if definition.call:
        return definition.call.is_unused  # whatever calls it may bring a config of its own
    setting = task.settings.get("clusterOptions")
    return setting is None or (definition.stands_for is not None and setting.origin == DEFAULT)


def _left_to_the_process(task: Task) -> tuple[str, ...]:
    if task.definition.call:
        return ()
    return tuple(name for directive, name in nextflow_table().options.items() if directive not in task.settings)
