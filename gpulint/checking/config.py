"""Finds and reads a project's config, and the user's and the system's beneath it."""

from __future__ import annotations

import os.path
from typing import TYPE_CHECKING, Any

from gpulint.base import limits
from gpulint.base.lazy import Record, lazy
from gpulint.base.lazy_regex import regex
from gpulint.checking.patterns import Matcher, pattern_matcher
from gpulint.data.tables import converted
from gpulint.text.source import Source
from gpulint.workspace.projects import ancestors
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gpulint.data.documents import Node

CONFIG_NAMES = (".gpulint.yaml", ".gpulint.yml", "pyproject.toml")
# Another program's pyproject.toml, or a template of one, is not parsed just because it mentions gpulint.
_MAY_HAVE_TABLE = regex(
    r"""(?m)tool["' \t]*\.["' \t]*gpulint|(?:^|[{,])[ \t]*["']?gpulint["']?[ \t]*(?:\.|=[ \t]*\{)"""
)

Keys = tuple[str, *tuple[str | int, ...]]  # the way to a value in a config


class ConfigFile(Record):
    path: str
    content: bytes
    data: dict[str, Any]
    is_personal: bool = False  # the user's or the system's, not the project's

    @property
    def folder(self) -> str:
        return os.path.dirname(self.path)


class Config(Record):
    """Each key comes from the first file that sets it, and a path starts from that file's folder."""

    files: tuple[ConfigFile, ...] = ()

    @lazy
    def data(self) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for file in reversed(self.files):
            merged.update(file.data)
        return merged

    def file_of(self, key: str) -> ConfigFile:
        """The file that decides a key that is set."""
        return next(file for file in self.files if key in file.data)

    def paths(self, key: str) -> list[str]:
        return [os.path.join(self.file_of(key).folder, path) for path in self.data.get(key, ())]

    @property
    def rule_folders(self) -> list[str]:
        return self.paths("rules")

    @property
    def baseline(self) -> str | None:
        if not self.data.get("baseline"):
            return None
        return os.path.join(self.file_of("baseline").folder, self.data["baseline"])

    def where(self, key: str, *inner_keys: str | int) -> str:
        """The start of a complaint about a key."""
        file = self.file_of(key)
        node = _node(Source.decode(file.path, file.content))
        line = node.at(key, *inner_keys).line if node else 1
        return f"{file.path}:{line}: "

    def excludes(self, path: str) -> bool:
        return "exclude" in self.data and bool(self._excluded(self._relative(path, "exclude")))

    def ignored_in(self, path: str) -> list[str]:
        if "per-file-ignores" not in self.data:
            return []
        relative = self._relative(path, "per-file-ignores")
        ignored = []
        for matches, rules in self._per_file_ignores:
            if matches(relative):
                ignored += rules
        return ignored

    @lazy
    def _excluded(self) -> Matcher:
        return pattern_matcher(self.data["exclude"])

    @lazy
    def _per_file_ignores(self) -> list[tuple[Matcher, list[str]]]:
        return [(pattern_matcher([pattern]), rules) for pattern, rules in self.data["per-file-ignores"].items()]

    def _relative(self, path: str, key: str) -> str:
        """A personal config lies above no project, so its patterns are matched against the whole path."""
        file = self.file_of(key)
        return os.path.relpath(path, "/" if file.is_personal else file.folder or ".")


class Configs:
    """The config of each folder: the nearest file or the one that --config names, over the personal ones."""

    def __init__(self, named: str | None, workspace: Workspace) -> None:
        self._named = named
        self._workspace = workspace

    def of_folder(self, folder: str) -> Config:
        if self._named:
            return self._over_personal(self._file_at(self._named))
        return self._workspace.keep(("nearest config", folder), lambda: self._over_personal(self._nearest(folder)))

    def _nearest(self, folder: str) -> ConfigFile | None:
        for ancestor in ancestors(folder or ".", self._workspace):
            paths = [os.path.join(ancestor, name) for name in CONFIG_NAMES]
            for path in filter(self._workspace.exists, paths):
                file = self._file_at(os.path.relpath(path))
                if file:
                    return file
        return None

    def _over_personal(self, own: ConfigFile | None) -> Config:
        """The same object for the same files, so that all that is loaded for it is shared."""
        personal = self._workspace.keep("personal configs", self._personal_files)
        files = (own, *personal) if own else personal
        return self._workspace.keep(("config", files), lambda: Config(files=files))

    def _personal_files(self) -> tuple[ConfigFile, ...]:
        files = []
        for folder in personal_folders(self._workspace):
            path = os.path.join(folder, "config.yaml")
            file = _read(path, self._workspace) if self._workspace.exists(path) else None
            if file:
                file.is_personal = True
                files.append(file)
        return tuple(files)

    def _file_at(self, path: str) -> ConfigFile | None:
        return self._workspace.keep(("config file", path), lambda: _read(path, self._workspace))


def personal_folders(workspace: Workspace) -> list[str]:
    """The user's folder, then the system's."""
    user = workspace.environment.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    system = workspace.environment.get("XDG_CONFIG_DIRS") or "/etc/xdg"
    return [os.path.join(folder, "gpulint") for folder in (user, *system.split(":")) if folder]


def _is_toml(path: str) -> bool:
    return path.lower().endswith(".toml")


def _node(source: Source) -> Node | None:
    from gpulint.data.documents import read_toml_table, read_yaml

    if _is_toml(source.path):
        return read_toml_table(source, "tool", "gpulint")
    return read_yaml(source)


def _settings(source: Source) -> dict[str, Any] | None:
    from gpulint.checking.config_format import CONFIG

    node = _node(source)
    if node is None:
        return None
    return CONFIG.read(node, "a config file")


def _read(path: str, workspace: Workspace) -> ConfigFile | None:
    """None for a pyproject.toml that has no table for gpulint."""
    content = workspace.read_bytes(path, limits.YAML_BYTES)
    kind = "config"
    if _is_toml(path):
        kind = "toml-config"
        if not _MAY_HAVE_TABLE.search(Source.decode(path, content).text):
            return None
    data = converted(kind, path, content, _settings)
    if data is None:
        return None
    return ConfigFile(path=path, content=content, data=data)
