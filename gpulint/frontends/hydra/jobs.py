"""Turns a run's `hydra.launcher` into a job, as the launcher passes it on to submitit."""

from __future__ import annotations

import os.path
import re

from gpulint.base.values import parse_integer
from gpulint.data.tables import table
from gpulint.facts.problems import Problem
from gpulint.frontends.hydra.defaults_lists import LAUNCHER_GROUP
from gpulint.frontends.hydra.dialect import Hydra
from gpulint.frontends.hydra.folders import name_of
from gpulint.frontends.hydra.interpolation import Resolver
from gpulint.frontends.hydra.overrides import COMMAND_LINE
from gpulint.frontends.hydra.runs import LAUNCHER, Run
from gpulint.frontends.hydra.trees import find
from gpulint.frontends.interface import Context
from gpulint.frontends.job_bodies import running_program
from gpulint.frontends.keywords import Entries, Given
from gpulint.frontends.pyyaml import BASE_60
from gpulint.frontends.submitit.dialect import ADDITIONAL, PREFIX, option_of
from gpulint.frontends.submitit.jobs import Submission
from gpulint.frontends.submitit.parameters import Update, corrected, slurm_parameters
from gpulint.frontends.translation import ignored_setting, refused_setting
from gpulint.text.source import Span

_DEFAULT = "the launcher's default"
_NOT_PASSED_ON = ("_target_", "submitit_folder", "max_num_timeout")
_EXPECTED = {
    "int": "a whole number",
    "str": "one value",
    "bool": "true or false",
    "dict": "a mapping",
    "list": "a list",
}
_COLLECTIONS = {"dict": Entries, "list": list}


class Launcher:
    def __init__(self, run: Run, context: Context) -> None:
        self.run = run
        self.span = _place_of(run)
        self.problems: list[Problem] = []
        self._known = table("submitit")["hydra"]
        self._dialect = self._new_dialect()
        self._update = Update(self._dialect, context.cluster.table("sbatch"))

    def submission(self) -> Submission:
        run = self.run
        is_open = run.is_open or run.config.is_open
        resolver = Resolver(run.config.tree)
        keywords = Entries()
        for given in run.settings.values():
            if given.name not in _NOT_PASSED_ON and self._is_accepted(given):
                keywords[given.name] = self._checked(resolver.resolved(given, LAUNCHER))
        self._check_sweeps()
        if not is_open and (run.has_schema or "_target_" not in run.settings):
            keywords = Entries(self._defaults() | keywords)
        if "setup" in keywords:  # the launcher adds the prefix, without which it would be the local executor's
            keywords["setup"] = keywords["setup"]._replace(name=f"{PREFIX}setup")
        self._update.read(keywords)
        self.problems += self._update.problems
        return Submission(
            name=self._name(),
            span=self.span,
            dialect=self._dialect,
            parameters=self._update.parameters,
            command=run.app and running_program(run.app.path, self.span),
            folder=run.app and os.path.dirname(run.app.path),
            is_open=is_open,
            meant=frozenset({"array", *self._update.meant}),
        )

    def _new_dialect(self) -> Hydra:
        settings = list(self.run.settings.values())
        in_files = [given for given in settings if given.origin != COMMAND_LINE]
        for given in list(settings):
            if isinstance(given.data, Entries):
                settings += given.data.values()
        overridden = {given.name for given in settings if given.origin == COMMAND_LINE}
        neighbour = in_files[0].key if in_files else None
        return Hydra(neighbour, overridden, adds_to_command_line=not in_files and self.run.launch is not None)

    def _name(self) -> str:
        if self.run.app:
            return os.path.basename(self.run.app.path).removesuffix(".py")
        return name_of(self.span.written().source)

    def _defaults(self) -> dict[str, Given]:
        values = {"name": self._name(), **self._known["defaults"]}
        if "time" in self._update.meant:
            del values["timeout_min"]
        return {name: Given(name, self.span, value, self.span, _DEFAULT) for name, value in values.items()}

    def _is_accepted(self, given: Given) -> bool:
        name = given.name
        if name in self._known["fields"] or name in self._known["unreleased-fields"]:
            return name != "python"
        is_checked_by_hydra = self.run.has_schema and not self._is_added(name)
        if not is_checked_by_hydra and (name in slurm_parameters() or given.data is None):
            return True
        self._update.refuse_name(given, f"its submitit launcher {self._known['release']} has no `{name}`", "Hydra")
        return False

    def _is_added(self, name: str) -> bool:
        """With `+`, the command line gets a key past Hydra's check."""
        return any("+" in one.mark and one.given.name == f"hydra.launcher.{name}" for one in self.run.overrides)

    def _check_sweeps(self) -> None:
        for override in self.run.overrides:
            given = override.given
            if override.is_sweep and given.is_settled and given.name.startswith("hydra.launcher."):
                consequence = "Hydra stops, because it reads this as a sweep, and its own settings cannot be swept"
                advice = f"for one value with commas, write \"{given.name}='{given.text.text}'\""
                self.problems.append(refused_setting(given.span, given.name, consequence, advice))

    def _checked(self, given: Given) -> Given:
        if given.name == ADDITIONAL and isinstance(given.data, Entries):
            return given._replace(data=Entries({key: self._as_meant(item) for key, item in given.data.items()}))
        given = self._as_meant(given)
        kind = self._known["fields"].get(given.name)
        if kind is None or not self.run.has_schema or not given.is_settled:
            return given
        if given.data is None and kind.endswith("?"):
            return given
        converted = _converted(given.data, kind.removesuffix("?"))
        if converted is not None:
            return given._replace(data=converted)
        consequence = f"Hydra stops, because `{given.name}` must be {_EXPECTED[kind.removesuffix('?')]}"
        self.problems.append(refused_setting(given.span, given.name, consequence, self._advice_on_type(given, kind)))
        return given.unsettled()

    def _advice_on_type(self, given: Given, kind: str) -> str:
        option = option_of(given.name)
        self._dialect.keywords[option] = given.name
        if given.data is None:
            return "remove the line, or give it a value"
        if isinstance(given.data, list) and kind.startswith("str"):
            return f"write {self._dialect.spell(option, ','.join(str(item.data) for item in given.data))}"
        if kind.startswith("int") and option in self._update.sbatch.long:
            return corrected(given, option, self._dialect)
        return f"write {given.name} as {_EXPECTED[kind.removesuffix('?')]}"

    def _as_meant(self, given: Given) -> Given:
        """YAML makes a number of an unquoted `12:00:00`."""
        written = given.span.text
        if not isinstance(given.data, int) or not BASE_60.fullmatch(written):
            return given
        consequence = f"YAML reads an unquoted {written} as the number {given.data}"
        if given.name in ("time", "timeout_min"):
            consequence += f", so the job asks for {given.data} minutes"
        advice = f'write {given.name}: "{written}"'
        if given.name == "timeout_min":
            self._dialect.keywords["time"] = given.name
            advice = f"write {self._dialect.spell('time', written)}"
        self.problems.append(ignored_setting(given.span, given.name, consequence, advice))
        return given


def _converted(data: object, kind: str) -> object:
    """As OmegaConf converts a value for a field of this type. None if it refuses it."""
    if kind in _COLLECTIONS:
        return data if isinstance(data, _COLLECTIONS[kind]) else None
    if not isinstance(data, (str, int, float)):
        return None
    if kind == "str":
        return str(data)
    if kind == "bool":
        return re.fullmatch(r"(?i)yes|y|on|true|-?[1-9][0-9]*", str(data)) is not None
    return parse_integer(str(data))


def _place_of(run: Run) -> Span:
    """The command that starts it, else the launcher's settings, else the line that chooses it."""
    in_files = [given for given in run.settings.values() if given.origin != COMMAND_LINE]
    if run.launch and (not in_files or len(in_files) < len(run.settings)):
        return run.launch.span
    if in_files and (launcher := find(run.config.tree, LAUNCHER)):
        return launcher.key
    if LAUNCHER_GROUP in run.config.choices:
        return run.config.choices[LAUNCHER_GROUP].span
    return Span(run.config.sources[0], 0, 0)
