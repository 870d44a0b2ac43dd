"""Finds the ways in which a project uses one of its configs, or starts one of its apps."""

from __future__ import annotations

import os.path

from gpulint.frontends.hydra.apps import App, app_at, apps_using, folders_named_in
from gpulint.frontends.hydra.defaults_lists import LAUNCHER_GROUP
from gpulint.frontends.hydra.documents import package_header
from gpulint.frontends.hydra.folders import (
    config_named,
    configs_extending,
    configs_with_defaults,
    has_launcher_option,
    name_of,
)
from gpulint.frontends.hydra.launches import launches_near
from gpulint.frontends.hydra.runs import Run, launched_run, plain_run
from gpulint.frontends.interface import Context
from gpulint.frontends.keywords import Given
from gpulint.text.source import Source, Span
from gpulint.workspace.named_files import Files

_DEEPEST_GROUP = 4
_MOST_PRIMARIES = 8
_USUAL_FOLDERS = ("conf", "config", "configs", "cfg", "cfgs")
_USUAL_PRIMARIES = ("config", "main", "default", "train")


def runs_of_config(context: Context) -> list[Run]:
    """As the project's scripts start it; else as its primary configs include it; else as an option of its group."""
    files, checked = context.files, context.files.script
    project = _Project(_config_folder(context), context)
    launched = [run for run in project.launched_runs() if run.reads(checked)]
    if any(run.uses_slurm for run in launched):
        return launched
    if os.path.abspath(files.home) == os.path.abspath(project.folder):
        return project.runs_of_siblings(checked)
    including = [run for run in project.plain_runs({}) if run.reads(checked)]
    if any(run.uses_slurm for run in including):
        return including
    return project.runs_with_option(checked)


def runs_of_app(context: Context) -> list[Run]:
    files, checked = context.files, context.files.script
    if not any(_mentions_launcher(folder, files) for folder in folders_named_in(checked)):
        return []
    app = app_at(checked.path, context)
    if app is None or app.folder is None:
        return []
    project = _Project(app.folder, context)
    launched = [run for run in project.launched_runs() if run.app and files.is_script(run.app.path)]
    if any(run.uses_slurm for run in launched):
        return launched
    primary = config_named(app.primary, app.folder, files)
    return [plain_run(app.folder, primary, files, {})._replace(app=app)] if primary else []


def _mentions_launcher(folder: str, files: Files) -> bool:
    if not files.workspace.is_folder(folder) or not files.may_read(folder):
        return False
    return has_launcher_option(folder, files) or has_launcher_option(os.path.join(folder, "hydra"), files)


def _config_folder(context: Context) -> str:
    """The one that holds `hydra/launcher`, else one that an app names, else the nearest with a usual name."""
    files = context.files
    above = [os.path.normpath(os.path.join(files.home, *[".."] * steps)) for steps in range(_DEEPEST_GROUP + 1)]
    above = list(filter(files.may_read, above))
    names = [os.path.basename(os.path.abspath(folder)) for folder in above]
    if "hydra" in names[:-1] and (names[0] == "hydra" or "launcher" in names[: names.index("hydra")]):
        return above[names.index("hydra") + 1]
    for folder in above:
        if apps_using(folder, context):
            return folder
    if package_header(files.script) is None:
        return above[0]
    return next((folder for folder, name in zip(above, names, strict=True) if name in _USUAL_FOLDERS), above[0])


class _Project:
    """A config folder, with the apps that use it."""

    def __init__(self, folder: str, context: Context) -> None:
        self.folder = folder
        self.context = context
        self.files = context.files
        self.apps = apps_using(folder, context)

    def launched_runs(self) -> list[Run]:
        return [launched_run(launch, self.files) for launch in launches_near(self.folder, self.context)]

    def plain_runs(self, choices: dict[str, Given]) -> list[Run]:
        """One for each primary config."""
        return [self._run(primary, choices) for primary in self._primaries()]

    def runs_of_siblings(self, checked: Source) -> list[Run]:
        """For a file in the config folder itself: as a primary config, and as others there include it."""
        others = [self._run(primary, {}) for primary in configs_extending(checked, self.folder, self.files)]
        including = [run for run in others if run.reads(checked)]
        if including and not self._app_of(checked):
            return including
        own = self._run(checked, {})
        is_fragment = package_header(checked) is not None and not self._app_of(checked)
        return [own._replace(is_open=is_fragment or self._may_be_completed(own)), *including]

    def runs_with_option(self, checked: Source) -> list[Run]:
        """A file that others in its group extend is judged as they use it."""
        runs = []
        for option in configs_extending(checked, self.files.home, self.files):
            runs += [run for run in self._choosing(option) if run.reads(checked)]
        return runs or self._choosing(checked)

    def _choosing(self, option: Source) -> list[Run]:
        group, name = os.path.dirname(os.path.relpath(option.path, self.folder)), name_of(option)
        if group.startswith(f"{LAUNCHER_GROUP}/"):  # chosen as `hydra/launcher=slurm/big`
            group, name = LAUNCHER_GROUP, os.path.join(os.path.relpath(group, LAUNCHER_GROUP), name)
        start = Span(option, 0, 0)
        choices = {group: Given(group, start, name, start, "")}
        runs = self.plain_runs(choices) or [plain_run(self.folder, None, self.files, choices)]
        return [run._replace(is_open=run.is_open or self._may_be_completed(run)) for run in runs]

    def _run(self, primary: Source, choices: dict[str, Given]) -> Run:
        app = self._app_of(primary)
        if app is None and len(self.apps) == 1:  # it is given the config by --config-name
            app = self.apps[0]
        return plain_run(self.folder, primary, self.files, choices)._replace(app=app)

    def _app_of(self, primary: Source) -> App | None:
        return next((app for app in self.apps if config_named(app.primary, self.folder, self.files) is primary), None)

    def _primaries(self) -> list[Source]:
        names = [app.primary for app in self.apps if app.primary] or _USUAL_PRIMARIES
        found = [config_named(name, self.folder, self.files) for name in dict.fromkeys(names)]
        primaries = [source for source in found if source]
        return primaries[:_MOST_PRIMARIES] or configs_with_defaults(self.folder, self.files)

    def _may_be_completed(self, run: Run) -> bool:
        """Whether the command line can add a group, such as `cluster=mila`, that sets up the launcher too."""
        if not run.uses_slurm:
            return False
        used = {os.path.dirname(os.path.abspath(source.path)) for source in run.config.sources}
        for name in self.files.workspace.names_in(self.folder):
            group = os.path.join(self.folder, name)
            if os.path.abspath(group) not in used and name != "hydra" and has_launcher_option(group, self.files):
                return True
        return False
