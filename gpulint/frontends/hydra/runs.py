"""One way to start a Hydra app, and the config that it then has."""

from __future__ import annotations

import os.path

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.frontends.hydra.apps import App
from gpulint.frontends.hydra.composing import SLURM, Composition
from gpulint.frontends.hydra.defaults_lists import LAUNCHER_GROUP
from gpulint.frontends.hydra.folders import config_named
from gpulint.frontends.hydra.launches import Launch
from gpulint.frontends.hydra.overrides import Override
from gpulint.frontends.hydra.trees import find, merge_into
from gpulint.frontends.keywords import Entries, Given
from gpulint.text.source import Source
from gpulint.workspace.named_files import Files

LAUNCHER = ("hydra", "launcher")
_SLURM_TARGET = "hydra_submitit_launcher.submitit_launcher.SlurmLauncher"
_NO_FOLDER = os.devnull


class Run(NamedTuple):
    config: Composition
    app: App | None = None
    launch: Launch | None = None
    is_open: bool = False  # more may be chosen where gpulint cannot see

    @property
    def settings(self) -> Entries:
        launcher = find(self.config.tree, LAUNCHER)
        if launcher and isinstance(launcher.data, Entries):
            return launcher.data
        return Entries()

    @property
    def overrides(self) -> list[Override]:
        return self.launch.overrides if self.launch else []

    @property
    def has_schema(self) -> bool:
        """Hydra then checks the keys and their types, and supplies defaults."""
        return SLURM in self.config.launchers

    @property
    def uses_slurm(self) -> bool:
        """With no launcher chosen, a key that only Slurm's has shows which the command line will choose."""
        target = self.settings.get("_target_")
        if target:
            return str(target.data).endswith(_SLURM_TARGET)
        if self.has_schema:
            return True
        is_chosen = bool(self.config.launchers) or (self.launch is not None and not self.is_open)
        return not is_chosen and not self.settings.keys().isdisjoint(_slurm_only_keys())

    @property
    def is_multirun(self) -> bool:
        mode = find(self.config.tree, ("hydra", "mode"))
        return self.launch is None or self.launch.is_multirun or (mode is not None and mode.data != "RUN")

    def reads(self, source: Source) -> bool:
        return source in self.config.sources


def _slurm_only_keys() -> set[str]:
    known = table("submitit")
    return {key for key in known["hydra"]["fields"] if key in known["options"] and key not in known["shared"]}


def plain_run(folder: str, primary: Source | None, files: Files, choices: dict[str, Given]) -> Run:
    """A group that no defaults list names is added, as `+group=option` does."""
    config = Composition(folder, files, choices, {})
    config.compose(primary)
    if not config.groups.issuperset(choices):
        config = Composition(folder, files, {}, choices)
        config.compose(primary)
    return Run(config, is_open=primary is None)


def launched_run(launch: Launch, files: Files) -> Run:
    app = launch.app
    folder = (app and app.folder) or _NO_FOLDER
    primary = config_named(app and app.primary, folder, files)
    choices: dict[str, Given] = {}
    appended: dict[str, Given] = {}
    values = []
    for override in launch.overrides:
        name = override.given.name
        if "/" not in name and not files.workspace.is_folder(os.path.join(folder, name.partition("@")[0])):
            values.append(override)
        elif override.mark == "+" and name != LAUNCHER_GROUP:
            appended[name] = _one_value(override)
        else:
            choices[name] = _one_value(override)
    config = Composition(folder, files, choices, appended)
    config.compose(primary)
    for override in values:
        _apply(override, config.tree)
    return Run(config, app, launch, is_open=primary is None or launch.has_unknown_words)


def _one_value(override: Override) -> Given:
    if override.mark == "~":
        return override.given._replace(data=None)
    if override.is_sweep:
        return override.given.unsettled()
    return override.given


def _apply(override: Override, tree: Entries) -> None:
    *parents, key = override.given.name.split(".")
    if override.mark != "~":
        merge_into(tree, tuple(parents), Entries({key: _one_value(override)._replace(name=key)}))
        return
    if not parents:
        tree.pop(key, None)
        return
    parent = find(tree, tuple(parents))
    if parent and isinstance(parent.data, Entries):
        parent.data.pop(key, None)
