"""Reads the jobs of a Hydra project from any of its files: a config, the app, or a shell script that starts it."""

from __future__ import annotations

import os.path
from collections.abc import Hashable

from gpulint.facts.comments import likely_comments
from gpulint.frontends.hydra import is_app, is_config
from gpulint.frontends.hydra.defaults_lists import LAUNCHER_GROUP
from gpulint.frontends.hydra.jobs import Launcher
from gpulint.frontends.hydra.launches import launches_in
from gpulint.frontends.hydra.projects import runs_of_app, runs_of_config
from gpulint.frontends.hydra.runs import Run, launched_run
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.keywords import signature
from gpulint.frontends.submitit.jobs import add_job
from gpulint.frontends.translation import ignored_setting
from gpulint.text.source import Source

_MOST_JOBS = 24


def read(source: Source, context: Context) -> Reading:
    jobs = _Jobs(context)
    if context.wants_only_commands:
        return jobs.reading
    if is_config(source.path):
        runs = runs_of_config(context)
    elif is_app(source.path, source.text):
        runs = runs_of_app(context)
    else:
        runs = [launched_run(launch, context.files) for launch in launches_in(source, context)]
    for run in runs:
        jobs.add(run)
    return jobs.reading


class _Jobs:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.reading = Reading()
        self._made: set[Hashable] = set()
        self._joined: set[Source] = set()

    def add(self, run: Run) -> None:
        if run.config.unread and run.is_multirun:
            self.reading.problems += run.config.unread
            self._join(run)
        if not run.uses_slurm:
            return
        if not run.is_multirun and not run.is_open:
            self._note_single_run(run)
            return
        launcher = Launcher(run, self.context)
        submission = launcher.submission()
        self.reading.problems += launcher.problems
        self._join(run)
        identity = (submission.name, submission.span.written(), signature(submission.parameters))
        if identity not in self._made and len(self._made) < _MOST_JOBS:
            self._made.add(identity)
            add_job(self.reading, submission, self.context)

    def _note_single_run(self, run: Run) -> None:
        """Only a command line that names the launcher shows that Slurm was meant."""
        assert run.launch and run.app
        keys = [override.given for override in run.launch.overrides]
        named = [given for given in keys if given.name.replace(".", "/").startswith(LAUNCHER_GROUP)]
        app = self.context.files.read_real(run.app.path)
        if not named or app is None or "argv" in app.text:  # it may add the flag itself
            return
        consequence = "Hydra uses its launcher only in a multirun, so this runs here and nothing is submitted"
        self.reading.problems.append(ignored_setting(named[0].key, named[0].name, consequence, "add --multirun"))
        self._join(run)

    def _join(self, run: Run) -> None:
        """Lets findings sit in the run's files, and their comments silence them."""
        sources = list(run.config.sources)
        if run.launch:
            sources.append(run.launch.source)
        if run.app and (app := self.context.files.read_real(os.path.normpath(run.app.path))):
            sources.append(app)
        for source in sources:
            if source in self._joined:
                continue
            self._joined.add(source)
            self.reading.comments += likely_comments(source)
            if source is not self.context.files.script:
                self.reading.companions.append(source)
