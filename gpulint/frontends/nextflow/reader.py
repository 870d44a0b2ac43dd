"""Reads a pipeline from any of its files: a .nf script, a config, or a shell script that starts it."""

from __future__ import annotations

import os.path
from collections.abc import Hashable

from gpulint.facts.comments import likely_comments
from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.nextflow import is_config, is_pipeline_script, runs
from gpulint.frontends.nextflow.definitions import Definitions
from gpulint.frontends.nextflow.groovy.evaluator import Budget
from gpulint.frontends.nextflow.groovy.lexer import names_in
from gpulint.frontends.nextflow.jobs import Jobs
from gpulint.frontends.nextflow.launches import Launch, launches_in, launches_of
from gpulint.frontends.nextflow.loading import Loader, syntax_of, syntax_problem
from gpulint.frontends.nextflow.pipeline import (
    Call,
    Pipeline,
    config_folders,
    folders_above,
    pipeline_from,
    pipeline_in,
)
from gpulint.frontends.nextflow.reach import Reach
from gpulint.frontends.nextflow.runs import Run, Survey
from gpulint.frontends.nextflow.scripts import DIRECTIVES
from gpulint.frontends.nextflow.task import Task
from gpulint.text.source import Source, Span

_NEAR_FOLDERS = 5  # with no nextflow.config, a module's pipeline is sought this far up


def read(source: Source, context: Context) -> Reading:
    reader = _Reader(context)
    if is_pipeline_script(source.path):
        reader.read_script()
    elif is_config(source.path, source.text):
        reader.read_config()
    else:
        reader.read_launcher()
    return reader.reading


class _Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.loader = Loader(context.files)
        self.path = self.loader.checked_path
        self.folder = os.path.dirname(self.path) or "."
        self.reading = Reading()
        self.jobs = Jobs(self.reading, context, self.loader)
        self._joined: set[Source] = set()

    def read_script(self) -> None:
        """The processes that the file defines or leads to, under each of its pipeline's runs."""
        self._join(self.loader.checked)
        root, whole = self._pipeline_of_script()
        is_only_entry = all(self.path in call.paths for call in whole.calls)
        for one in self._surveys(root):
            pipeline = self._launched_pipeline(one.run) or whole
            is_only_entry &= pipeline.paths == whole.paths
            if self.path not in pipeline.paths:
                pipeline = whole
            calls = [call for call in pipeline.calls if self.path in call.paths]
            if not one.may_use_slurm:
                calls = [call for call in calls if _names_executor(call)]
            if calls or one.may_use_slurm:
                self._add_run(one.run, pipeline, calls)
            self._join_broken(one)
        if is_only_entry and whole is pipeline_in(root, self.loader):
            self._note_covered(root, whole)

    def read_config(self) -> None:
        """The processes that the file has a say in, under each run that reads it."""
        self._join(self.loader.checked)
        folders = config_folders(self.path, self.loader) or [self._folder_with_scripts()]
        for root in folders:
            using = [one for one in self._surveys(root) if os.path.abspath(self.path) in one.paths]
            if using:
                self._add_config_runs(using)
                return
        self._add_config_runs(self._surveys_with_option(folders[0]))

    def read_launcher(self) -> None:
        for launch in launches_in(self.loader.checked, self.context):
            run = runs.launched_run(launch, self.loader)
            pipeline = self._launched_pipeline(run)
            if pipeline:
                self._add_run(run, pipeline, pipeline.calls)
            else:
                self._add_run(run, Pipeline(), None)

    def _note_covered(self, root: str, pipeline: Pipeline) -> None:
        """Every job of the pipeline was made. Only a module's own check tells of the modules that it lacks."""
        lacking = {missing.path for missing in pipeline.missing}
        with_jobs = set(self.jobs.shaping_paths)
        if self.reading.jobs:
            with_jobs.update(runs.main_config(root, self.loader))
        for source in self.reading.companions:
            is_own = config_folders(source.path, self.loader)[:1] == [root]
            if is_own and source.path in with_jobs and source.path not in lacking:
                self.reading.covered.append(source)

    # Which pipeline, and which runs

    def _pipeline_of_script(self) -> tuple[str, Pipeline]:
        folders = config_folders(self.path, self.loader)
        for root in folders or reversed(folders_above(self.path, self.loader)[:_NEAR_FOLDERS]):
            pipeline = pipeline_in(root, self.loader)
            if self.path in pipeline.paths:
                return root, pipeline
        return (folders or [self.folder])[0], pipeline_from(self.path, self.loader)

    def _folder_with_scripts(self) -> str:
        """The config's own folder, or the one above for a config in conf/."""
        for folder in folders_above(self.path, self.loader)[:2]:
            if pipeline_in(folder, self.loader).paths:
                return folder
        return self.folder

    def _launched_pipeline(self, run: Run) -> Pipeline | None:
        if run.launch and run.launch.script:
            return pipeline_from(run.launch.script, self.loader)
        return None

    def _surveys(self, root: str) -> list[Survey]:
        launched = []
        for launch in launches_of(root, self.loader, self.context):
            run = runs.launched_run(launch, self.loader)
            if os.path.abspath(run.root) == os.path.abspath(root):
                launched.append(runs.survey(run, self.loader))
        return runs.judged_surveys(runs.surveys_of(root, runs.main_config(root, self.loader), self.loader), launched)

    def _surveys_with_option(self, root: str) -> list[Survey]:
        """For a config that nothing includes: as `-c` would add it, alone and with each of its own profiles."""
        usual = runs.main_config(root, self.loader)
        alone = runs.surveys_of(root, (self.path,), self.loader)
        return [runs.survey(one.run._replace(configs=(*usual, self.path)), self.loader) for one in alone]

    # Jobs

    def _add_config_runs(self, surveys: list[Survey]) -> None:
        for one in surveys:
            pipeline = self._launched_pipeline(one.run) or pipeline_in(one.run.root, self.loader)
            calls = [call for call in pipeline.calls if one.may_use_slurm or _names_executor(call)]
            if calls or one.may_use_slurm:
                self._add_run(one.run, pipeline, calls or None)

    def _add_run(self, run: Run, pipeline: Pipeline, calls: list[Call] | None) -> None:
        """Without calls, the config is judged by itself."""
        budget = Budget()
        config = runs.config_of(run, self.loader, budget)
        reach = Reach(self.loader.checked, config, pipeline)
        if reach.is_none:
            return
        definitions = Definitions(run.root, config, self.loader, budget)
        tasks = [Task(definition, config) for definition in definitions.of(calls)]
        on_slurm = [self.jobs.add(task, run) for task in _distinct(tasks) if reach.includes(task)]
        if not any(on_slurm) and not runs.may_use_slurm(config):
            return
        self.jobs.report([*config.unread, *config.refused])
        self._report_missing(pipeline)
        for source in [*config.sources, *map(self.loader.read, self._scripts_involved(pipeline, calls or []))]:
            if source:
                self._join(source)
        if run.launch:
            self._join_launch(run.launch)

    def _scripts_involved(self, pipeline: Pipeline, calls: list[Call]) -> list[str]:
        """For a module, only the files that lead to its processes."""
        if self.path not in pipeline.paths or len(calls) == len(pipeline.calls):
            return sorted(pipeline.paths)
        return [path for call in calls for path in call.paths]

    def _join_launch(self, launch: Launch) -> None:
        for source in (launch.source, launch.params_file):
            if source and source is not self.loader.checked:
                self.reading.companions.append(source)
                self.reading.comments += likely_comments(source)

    def _report_missing(self, pipeline: Pipeline) -> None:
        for path, include in pipeline.missing:
            source = self.loader.read(path)
            if source is None or (self.path in pipeline.paths and path != self.path):
                continue
            cause = "its path is not known until the pipeline runs"
            if include.path:
                cause = "there is no such module here"
            span = Span(source, include.written.start, include.written.end)
            self.jobs.report([job_not_read(span, "this module", cause)])

    def _join_broken(self, one: Survey) -> None:
        """A config that cannot be read may be the one that chooses Slurm."""
        for path in one.broken:
            source = self.loader.read(path)
            if source:
                self._join(source)

    def _join(self, source: Source) -> None:
        """Lets findings sit in the file, and its comments silence them."""
        if source in self._joined:
            return
        self._joined.add(source)
        if source is not self.loader.checked:
            self.reading.companions.append(source)
        if problem := syntax_problem(source):
            self.jobs.report([problem])
        self.reading.comments += [Span(source, *comment) for comment in syntax_of(source.text).comments]
        self.reading.comments += [span for span in likely_comments(source) if span.text.startswith("#")]


def _distinct(tasks: list[Task]) -> list[Task]:
    """A process that several workflows call is worked out once, unless a selector tells the calls apart."""
    by_identity: dict[Hashable, Task] = {}
    for task in tasks:
        keys = [setting.key for setting in task.settings.values()]
        by_identity.setdefault((task.definition.name, task.definition.span, *keys), task)
    return list(by_identity.values())


def _names_executor(call: Call) -> bool:
    return any("executor" in names_in(statement.tokens) for statement in call.process.sections[DIRECTIVES])
