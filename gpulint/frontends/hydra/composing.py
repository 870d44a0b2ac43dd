"""Puts one config together from a primary config and its defaults lists, as Hydra 1.3 does."""

from __future__ import annotations

import os.path
import posixpath

from gpulint.base.tuples import NamedTuple
from gpulint.errors import GpulintError
from gpulint.facts.problems import Problem
from gpulint.frontends.hydra import may_set_launcher
from gpulint.frontends.hydra.defaults_lists import (
    LAUNCHER_GROUP,
    SELF,
    Default,
    default_for_group,
    package_from,
    read_default,
)
from gpulint.frontends.hydra.documents import content_of, package_header
from gpulint.frontends.hydra.folders import config_named, has_launcher_option
from gpulint.frontends.hydra.trees import Package, merge_into
from gpulint.frontends.interface import job_not_read
from gpulint.frontends.keywords import Entries, Given
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import is_known
from gpulint.workspace.named_files import Files

SLURM = "submitit_slurm"
_BUILT_IN_LAUNCHERS = (SLURM, "submitit_local", "basic", "joblib", "ray", "ray_aws", "rq")
_MOST_CONFIGS = 150
_DEEPEST = 12


class _Layer(NamedTuple):
    package: Package
    content: Entries


class Composition:
    """`choices` are the options that the command line picks, by group; `appended` are the groups that it adds."""

    def __init__(self, folder: str, files: Files, choices: dict[str, Given], appended: dict[str, Given]) -> None:
        self.folder = folder
        self.files = files
        self.choices = dict(choices)
        self.appended = appended
        self.tree = Entries()
        self.sources: list[Source] = []
        self.groups: set[str] = set()  # those that a defaults list names
        self.launchers: set[str] = set()  # the names of the launcher configs that it is made of
        self.unread: list[Problem] = []
        self.is_open = False  # something that may set up the launcher could not be read
        self._layers: list[_Layer] = []  # the last to be merged comes first

    def compose(self, primary: Source | None) -> None:
        """Hydra's own groups come before the primary config, so that always beats a launcher's file."""
        extra = [default_for_group(group, choice) for group, choice in self.appended.items()]
        if primary:
            self._expand_file(primary, "", (), 0, extra)
        else:
            self._expand_list(extra, None, 0)
        for group in [key for key in self.choices if key.startswith("hydra/") or key == "hydra"]:
            if group not in self.groups:
                self._expand_default(default_for_group(group, self.choices[group]), 0)
        for layer in reversed(self._layers):
            merge_into(self.tree, layer.package, layer.content)

    def _expand_file(self, source: Source, group: str, package: Package, depth: int, extra: list[Default]) -> None:
        self.sources.append(source)
        content = self._content(source)
        listed = content.pop("defaults", None)
        lines = listed.items if listed else []
        defaults = [read_default(line, group, package) for line in lines]
        if not any(default.choice.data == SELF for default in defaults):
            nowhere = Span(source, 0, 0)
            defaults.append(Default(None, Given("", nowhere, SELF, nowhere, ""), package))
        self._expand_list(defaults + extra, _Layer(package, content), depth)

    def _expand_list(self, defaults: list[Default], own: _Layer | None, depth: int) -> None:
        """From the end, so that an override is met before the group that it changes. The first one met wins."""
        for default in defaults:
            if default.is_override:
                self.choices.setdefault(default.key, default.choice)
        for default in reversed(defaults):
            if default.choice.data == SELF and own:
                self._layers.append(own)
            elif not default.is_override:
                self._expand_default(default, depth + 1)

    def _expand_default(self, default: Default, depth: int) -> None:
        choice = default.choice
        if default.group is not None:
            self.groups.add(default.key)
            choice = self.choices.get(default.key, choice)
        options = choice.data if isinstance(choice.data, list) else [choice]
        for option in reversed(options):
            if option.data is None:
                continue
            name = option.text.text
            if is_known(name) and "${" not in name and name != "???":
                self._expand_option(default, option, depth)
            elif self._may_set_launcher(default.group or ""):
                self.is_open = True

    def _expand_option(self, default: Default, option: Given, depth: int) -> None:
        path = posixpath.join(default.group or "", option.text.text).removesuffix(".yaml")
        group, name = posixpath.split(path)
        if group == LAUNCHER_GROUP:
            self.launchers.add(name)
        if depth > _DEEPEST or len(self.sources) > _MOST_CONFIGS:
            self._cannot_read(option.span, "this config", "its defaults lists go on past gpulint's limit")
            return
        source = config_named(path, self.folder, self.files)
        if source is None:
            self._note_missing(group, name, option)
            return
        package = default.package
        header = package_header(source)
        if header and not default.has_own_package:
            package = package_from(header.replace("_group_", group.replace("/", ".")).replace("_name_", name), ())
        self._expand_file(source, group, package, depth, [])

    def _note_missing(self, group: str, name: str, option: Given) -> None:
        if group != LAUNCHER_GROUP or name in _BUILT_IN_LAUNCHERS:
            return
        self.is_open = True
        if "slurm" in name:
            self._cannot_read(option.span, f"the launcher `{name}`", "no file in the config folder defines it")

    def _cannot_read(self, span: Span, what: str, cause: str) -> None:
        self.is_open = True
        self.unread.append(job_not_read(span, what, cause))

    def _content(self, source: Source) -> Entries:
        try:
            content = content_of(source).data
        except GpulintError as error:
            if may_set_launcher(source.path, source.text):
                self._note_broken(source, str(error))
            return Entries()
        return content if isinstance(content, Entries) else Entries()

    def _note_broken(self, source: Source, error: str) -> None:
        line, _, cause = error.removeprefix(f"{source.path}:").partition(": ")
        number = min(int(line), len(source.line_starts)) if line.isdecimal() else 1
        start = source.offset(number, 1)
        self._cannot_read(Span(source, start, start + len(source.line_text(number))), "this config", f"it is {cause}")

    def _may_set_launcher(self, group: str) -> bool:
        return group == LAUNCHER_GROUP or has_launcher_option(os.path.join(self.folder, group), self.files)
