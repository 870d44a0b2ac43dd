"""Which pins describe the environment that a program runs in."""

from __future__ import annotations

import os.path
import re
from collections.abc import Iterator

from gpulint.base.lazy import Record
from gpulint.shell.commands import Command
from gpulint.text.source import Source
from gpulint.text.symbolic import Text, is_known
from gpulint.workload.environment_modules import loaded_modules
from gpulint.workload.project_files import SETTINGS_BYTES, project_files
from gpulint.workload.runs import Run
from gpulint.workload.software import conda, pixi, uv
from gpulint.workload.software.commands import CONDAS, Activation, after, last_activation, maker_of, plain_words
from gpulint.workload.software.pins import Pins
from gpulint.workload.software.pip import PipReader
from gpulint.workload.wrappers import Wrapping
from gpulint.workspace.named_files import Files, resolve

_REQUIREMENTS_FILE = r"requirements.*\.txt"
_ENVIRONMENT_FILE = r"(?i).*(env|conda).*\.ya?ml"
_PROJECT_ENVIRONMENT = r"(.*/)?\.?v?env"  # one with a name of its own may be for something else
_CONDA_TARGETS = ("-n", "--name", "-p", "--prefix")  # each names the environment to act on
_MOST_FILES = 12  # of either kind in one folder
_UNREADABLE = Pins(pins=[], is_open=True)


class Environment(Record):
    """The software environment of one program, on nodes of one architecture."""

    run: Run
    architecture: str

    @property
    def files(self) -> Files:
        return self.run.files

    def installs(self) -> list[Pins]:
        """What the job itself puts there, in order."""
        for wrapping in self.run.wrappers:
            name = wrapping.command.name
            if name == "uv":
                return self._of_uv_run(wrapping)
            if name == "pixi":
                return self._of_pixi(wrapping)
            if name == "poetry":
                return self._locks("poetry.lock", wrapping.command) or [_UNREADABLE]
            if name in ("pdm", "pipenv"):
                return [_UNREADABLE]
        commands = self.run.job.commands
        own = self._activation()
        found = []
        for command in commands:
            if command.number < self.run.command.number and command.may_precede(self.run.command):
                found += self._installed_by(command, own)
        return found

    def ready_made(self) -> list[Pins]:
        """What the project's files say of an environment that was made before the job."""
        command = self.run.command
        activation = self._activation()
        if activation and activation.is_conda:
            return self._of_conda_name(activation.name.text.rpartition("/")[2])
        if activation and not re.fullmatch(_PROJECT_ENVIRONMENT, activation.name.text):
            return []
        if activation:
            folders = self.files.candidates(resolve(activation.command.folder, f"{activation.name.text}/.."))
            return self._of_project(folders)
        is_set_up_unseen = command.follows_unread_settings or command.variable("PATH") or "/" in command.words[0].text
        if is_set_up_unseen or any(map(loaded_modules, self.run.job.commands)):
            return []
        return self._of_project(self.files.candidates(command.folder))

    def _activation(self) -> Activation | None:
        command = self.run.command
        for wrapping in self.run.wrappers:
            if wrapping.command.name in CONDAS:
                name = next(iter(wrapping.values_of("environment")), None)
                return Activation(wrapping.command, name or Text("base", command.span), is_conda=True)
        return _own_environment(command) or last_activation(command, self.run.job.commands)

    def _reader(self, command: Command | None = None) -> PipReader:
        reader = PipReader(self.files, self.architecture)
        if command:
            reader.read_variables(command)
        return reader

    def _installed_by(self, command: Command, own: Activation | None) -> list[Pins]:
        words = plain_words(command)
        if after(words, "uv sync") is not None:
            return self._of_uv_sync(command, own)
        pip_words = after(words, "pip install", "uv pip install", "uv pip sync")
        conda_words = after(words[1:], "install", "create", "env create", "env update")
        if pip_words is None and (conda_words is None or command.name not in CONDAS):
            return []
        commands = self.run.job.commands
        entered = _own_environment(command) or last_activation(command, commands)
        maker = maker_of(own, commands)
        reader = self._reader(command)
        if pip_words is None:
            self._read_conda_command(command, conda_words or [], own, reader)
        elif _name_of(entered) == _name_of(own):
            reader.read_words(pip_words, command.folder)
        else:
            return []
        # A branch may be for another kind of node, unless it is the one that makes the environment.
        is_optional = not set(command.context.arms) <= {*self.run.command.context.arms, *_arms_of(maker)}
        if is_optional and reader.found:
            return [_UNREADABLE]
        return [reader.pins(is_installed=True, is_whole=maker is not None)]

    def _read_conda_command(
        self, command: Command, words: list[Text], own: Activation | None, reader: PipReader
    ) -> None:
        target = _name_of(last_activation(command, self.run.job.commands))
        for before, word in zip(["", *(word.text for word in words)], words, strict=False):
            if before in _CONDA_TARGETS:
                target = word.text
            elif before not in ("-f", "--file"):
                conda.read_spec(word.text, word.place, reader)
            elif source := self.files.read(resolve(command.folder, word.text), SETTINGS_BYTES):
                conda.read_environment(source, reader)
                if not any(other.text in _CONDA_TARGETS for other in words):
                    target = conda.environment_name(source)
            else:
                reader.is_open = True
        if target != _name_of(own):
            reader.found.clear()

    def _of_uv_sync(self, command: Command, own: Activation | None) -> list[Pins]:
        if own is None or not own.name.text.endswith(".venv"):
            return []
        return self._of_uv(command, command.words[2:], syncs=True)

    def _of_uv_run(self, wrapping: Wrapping) -> list[Pins]:
        command = wrapping.command
        program = self.run.program
        has_inline_metadata = program is not None and "# /// script" in program.main.origin.text
        if wrapping.is_open or has_inline_metadata or "--active" in wrapping.options:
            return [_UNREADABLE]
        options = command.words[2 : len(command.words) - len(wrapping.rest)]
        syncs = "--no-sync" not in wrapping.options and not command.variable("UV_NO_SYNC")
        if not syncs and any(other.text.startswith("uv pip ") for other in self.run.job.commands):
            return [_UNREADABLE]
        return self._of_uv(command, options, syncs=syncs)

    def _of_uv(self, command: Command, words: list[Text], *, syncs: bool) -> list[Pins]:
        """`words` are the options of `uv run` or `uv sync`."""
        options = list(_options_in(words))
        given = self._reader(command)
        folder = command.folder
        asked = []
        for name, value in options:
            if name in ("--with", "-w"):
                given.read_requirement(value.text, value.place)
            elif name in ("--project", "--directory"):
                folder = resolve(folder, value.text)
            elif name in ("--extra", "--group"):
                asked.append(value.text if is_known(value.text) else "*")
            elif name in ("--all-extras", "--all-groups"):
                asked.append("*")
            elif name != "-p":
                given.read_option(name, value, command.folder)
        if given.found or "--no-project" in dict(options):  # what --with names lies over the project's own
            return [given.pins(is_installed=True)]
        source = next(project_files(("pyproject.toml",), folder, self.files), None)
        if source is None or not self.files.candidates(folder):
            return [_UNREADABLE]
        uv.read_project(source, given, asked)
        project = given.pins(is_installed=syncs, is_whole=syncs)
        return [self._lock_or_project(source, project, is_frozen="--frozen" in dict(options))]

    def _lock_or_project(self, manifest: Source, project: Pins, is_frozen: bool = False) -> Pins:
        source = self.files.read_real(os.path.join(os.path.dirname(manifest.path), "uv.lock"))
        if source is None:
            return project
        lock = uv.locked_pins(source, self.files, self.architecture)
        if not is_frozen and uv.is_stale(lock, project):
            return project
        if project.is_installed:
            uv.narrow(lock, project)
        return lock

    def _locks(self, name: str, command: Command) -> list[Pins]:
        for folder in self.files.candidates(command.folder):
            if source := self.files.read_real(os.path.join(folder, name)):
                return [uv.locked_pins(source, self.files, self.architecture)]
        return []

    def _of_pixi(self, wrapping: Wrapping) -> list[Pins]:
        manifest = pixi.manifest_of(wrapping.command, self.files)
        if manifest is None or wrapping.is_open:
            return [_UNREADABLE]
        names = [name.text for name in wrapping.values_of("environment")]
        if not all(map(is_known, names)):
            return [_UNREADABLE]
        return pixi.pixi_pins(manifest, next(iter(names), "default"), self.files, self.architecture)

    def _of_conda_name(self, name: str) -> list[Pins]:
        found = []
        for folder in dict.fromkeys([*self.files.candidates(self.run.command.folder), *self.files.folders]):
            for source in self._sources_in(folder, _ENVIRONMENT_FILE):
                if name in source.text and conda.environment_name(source) == name:
                    reader = self._reader()
                    conda.read_environment(source, reader)
                    found.append(reader.pins())
        return found

    def _of_project(self, folders: list[str]) -> list[Pins]:
        """Any of a folder's lists may have made the environment, so all of them count."""
        found = []
        for folder in folders:
            for source in self._sources_in(folder, _REQUIREMENTS_FILE):
                reader = self._reader()
                reader.read_file(source)
                found.append(reader.pins())
            for source in self._sources_in(folder, r"pyproject\.toml"):
                reader = self._reader()
                uv.read_project(source, reader)
                found.append(self._lock_or_project(source, reader.pins()))
        return found

    def _sources_in(self, folder: str, pattern: str) -> Iterator[Source]:
        if not self.files.workspace.is_folder(folder):
            return
        names = [name for name in self.files.workspace.names_in(folder) if re.fullmatch(pattern, name)]
        for name in names[:_MOST_FILES]:
            if source := self.files.read_real(os.path.normpath(os.path.join(folder, name)), SETTINGS_BYTES):
                yield source


def _own_environment(command: Command) -> Activation | None:
    """The environment of a program that is named by its path."""
    program = command.words[0]
    suffix = f"/bin/{command.name}"
    if not program.text.endswith(suffix):
        return None
    return Activation(command, program.slice(0, -len(suffix)), is_conda="/envs/" in program.text)


def _name_of(activation: Activation | None) -> str | None:
    return activation.name.text if activation else None


def _arms_of(command: Command | None) -> tuple[object, ...]:
    return command.context.arms if command else ()


def _options_in(words: list[Text]) -> Iterator[tuple[str, Text]]:
    """Each option with what is attached to it, or else with the next word."""
    for word, following in zip(words, [*words[1:], *words[-1:]], strict=True):
        name, equals, _ = word.text.partition("=")
        if name.startswith("-") and equals:
            yield name, word.slice(len(name) + 1)
        elif name.startswith("-"):
            yield name, following
