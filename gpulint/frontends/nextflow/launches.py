"""The `nextflow run` commands of shell scripts, Makefiles and justfiles."""

from __future__ import annotations

import os.path
import re
from dataclasses import dataclass, field

from gpulint.base.values import is_digits
from gpulint.errors import GpulintError
from gpulint.facts.problems import Problem
from gpulint.frontends.interface import Context, job_not_read
from gpulint.frontends.launchers import commands_in, holds_recipes
from gpulint.frontends.nextflow import may_launch
from gpulint.frontends.nextflow.groovy.values import UNSETTLED, Data, Value
from gpulint.frontends.nextflow.loading import LARGEST_FILE, Loader
from gpulint.frontends.nextflow.pipeline import MAIN_SCRIPT, folders_above, inside
from gpulint.frontends.nextflow.settings import Setting, Settings
from gpulint.frontends.shell import may_be_script
from gpulint.shell.commands import Command
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, is_known
from gpulint.workspace.named_files import Files, resolve

_FLAGS = ("-bg", "-q", "-quiet", "-latest", "-offline", "-stub", "-stub-run", "-preview", "-E")
_SCRIPT_FOLDERS = ("scripts", "slurm")  # searched too, besides the pipeline's own folder and those above it
_MOST_SCRIPTS = 20
_COMMAND_LINE = "command line"


@dataclass
class Launch:
    source: Source
    script: str | None = None  # None for a pipeline that is not on this machine
    configs: list[str] = field(default_factory=list)
    only_these_configs: bool = False  # -C
    folder: str | None = None  # where it is started
    profiles: list[str] = field(default_factory=list)
    profile_word: Text | None = None
    params: dict[str, Value] = field(default_factory=dict)
    params_file: Source | None = None
    has_unseen_params: bool = False
    process: Settings = field(default_factory=dict)
    executor: Settings = field(default_factory=dict)
    default_executor: Setting | None = None  # NXF_EXECUTOR
    unread: list[Problem] = field(default_factory=list)


def launches_in(source: Source, context: Context) -> list[Launch]:
    context = context.for_script(source)
    launches = []
    for command in commands_in(source, context):
        is_run = command.name == "nextflow" and any(word.text == "run" for word in command.words)
        if is_run and not command.context.is_ruled_out:
            launches.append(_LaunchReader(source, command, context.files).launch())
    return launches


def launches_of(root: str, loader: Loader, context: Context) -> list[Launch]:
    """Those that the project's scripts make of the pipeline in this folder."""
    launches = []
    for path in loader.keep(("launchers", root), lambda: _launcher_paths(root, loader)):
        source = loader.read(path)
        if source:
            launches += launches_in(source, context)
    return launches


def _launcher_paths(root: str, loader: Loader) -> list[str]:
    folders = folders_above(inside(root, MAIN_SCRIPT), loader)
    if not loader.workspace.exists(inside(folders[-1], ".git")):
        folders = [root]
    paths = []
    for folder in [*folders, *(inside(root, name) for name in _SCRIPT_FOLDERS)]:
        candidates = [inside(folder, name) for name in loader.workspace.names_in(folder)]
        paths += [path for path in candidates if _is_launcher(path, loader)]
    return paths[:_MOST_SCRIPTS]


def _is_launcher(path: str, loader: Loader) -> bool:
    if not (may_be_script(path, "") or holds_recipes(path)):
        return False
    if os.path.basename(path) == "nextflow" or not loader.workspace.is_file(path):
        return False
    source = loader.workspace.read(path, LARGEST_FILE)
    return source is not None and may_launch(path, source.text)


class _LaunchReader:
    def __init__(self, source: Source, command: Command, files: Files) -> None:
        self.command = command
        self.files = files
        self.pending = list(reversed(command.words[1:]))
        self.result = Launch(source)

    def launch(self) -> Launch:
        operands = []
        while self.pending:
            word = self.pending.pop()
            if word.text.startswith("--"):
                self._param(word)
            elif word.text.startswith("-"):
                self._option(word)
            else:
                operands.append(word)
        if executor := self.command.variable("NXF_EXECUTOR"):
            self.result.default_executor = Setting(Value(executor, executor.place), executor.place, "environment")
        folders = self.files.candidates(self.command.folder)
        self.result.folder = next(filter(self.files.workspace.is_folder, folders), None)
        if len(operands) > 1:
            self.result.script = self._script(operands[1].text)
        for word in operands[2:]:
            if not is_known(word.text):
                self.result.has_unseen_params = True
                self._cannot_read(word, "this argument", "it is not known until the script runs")
        return self.result

    def _split(self, word: Text) -> tuple[str, Text | None]:
        """An option's name, and its value after `=` or in the next word."""
        name, equals, _ = word.text.partition("=")
        if equals:
            return name, word.slice(len(name) + 1)
        if self.pending and _takes_value(name, self.pending[-1].text):
            return name, self.pending.pop()
        return name, None

    def _param(self, word: Text) -> None:
        name, value = self._split(word)
        name = name.removeprefix("--")
        given = Value(True, word.place) if value is None else _value_of(value)
        if "." in name:
            name, given = name.partition(".")[0], Value(UNSETTLED, word.place)
        self.result.params[name] = given
        self.result.params[re.sub(r"-(\w)", lambda match: match[1].upper(), name)] = given

    def _option(self, word: Text) -> None:
        name, value = self._split(word)
        if value is None:
            return
        scope, _, setting = name[1:].partition(".")
        if name in ("-c", "-config", "-C"):
            self.result.only_these_configs |= name == "-C"
            self._configs(value)
        elif name == "-profile":
            self._profiles(value)
        elif name == "-params-file":
            self._params_file(value)
        elif scope in ("process", "executor") and setting:
            settings = self.result.executor
            if scope == "process":
                settings = self.result.process
            settings[setting] = Setting(_value_of(value), word.slice(0, len(name)).place, _COMMAND_LINE)

    def _configs(self, value: Text) -> None:
        for name in value.words("[^,]+"):
            path = self.files.find(resolve(self.command.folder, name.text))
            if path:
                self.result.configs.append(path)
            elif is_known(name.text):
                self._cannot_read(name, "this config", "there is no such file here")
            else:
                self._cannot_read(name, "this config", "its path is not known until the script runs")

    def _params_file(self, name: Text) -> None:
        """Its parameters give way to those on the command line."""
        source = self.files.read(resolve(self.command.folder, name.text), LARGEST_FILE)
        params = _params_in(source) if source else None
        if source is None or params is None:
            self.result.has_unseen_params = True
            return
        self.result.params = {**params, **self.result.params}
        self.result.params_file = source

    def _profiles(self, value: Text) -> None:
        self.result.profile_word = value
        self.result.profiles = [name for name in value.text.split(",") if is_known(name)]
        if not is_known(value.text):
            self._cannot_read(value, "this profile", "it is not known until the script runs")

    def _script(self, name: str) -> str | None:
        path = resolve(self.command.folder, name)
        return self.files.find(path) or self.files.find(f"{path}/{MAIN_SCRIPT}")

    def _cannot_read(self, word: Text, what: str, cause: str) -> None:
        self.result.unread.append(job_not_read(word.place, what, cause, "check by hand what it sets"))


def _takes_value(option: str, next_word: str) -> bool:
    """Many options have a value or none, so the look of the next word decides."""
    if option in _FLAGS or next_word.startswith("-"):
        return False
    if option == "-resume":
        return re.fullmatch(r"last|[0-9a-f-]{36}", next_word) is not None
    return next_word != "run" and not next_word.endswith(".nf")


def _params_in(source: Source) -> dict[str, Value] | None:
    from gpulint.data.documents import read_yaml

    try:
        entries = read_yaml(source, lenient=True).value
    except GpulintError:
        return None
    if not isinstance(entries, dict):
        return None
    params = {}
    for name, node in entries.items():
        span = node.span or Span(source, 0, 0)
        params[name] = Value(UNSETTLED, span)
        if isinstance(node.value, str):
            params[name] = _value_of(Text(node.value, span))
    return params


def _value_of(word: Text) -> Value:
    data: Data = word
    if word.text in ("true", "false"):
        data = word.text == "true"
    elif is_digits(word.text):
        data = int(word.text)
    return Value(data, word.place)
