"""Puts one config together from a primary config and its defaults lists, as Hydra 1.3 does."""

from __future__ import annotations

import os.path
import posixpath

from gpulint.base.tuples import NamedTuple
from gpulint.errors import GpulintError
from gpulint.facts.problems import Problem
from gpulint.frontends.hydra import may_set_launcher
from gpulint.frontends.hydra.documents import content_of, package_header
from gpulint.frontends.keywords import Entries, Given
from gpulint.frontends.translation import job_not_read
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import is_known
from gpulint.workspace.named_files import Files

LAUNCHER_GROUP = "hydra/launcher"
SLURM = "submitit_slurm"
LARGEST_CONFIG = 2**18
_BUILT_IN_LAUNCHERS = (SLURM, "submitit_local", "basic", "joblib", "ray", "ray_aws", "rq")
_MOST_CONFIGS = 150
_DEEPEST = 12
_GLOBAL = "_global_"

Package = tuple[str, ...]  # the keys under which a file's content goes


class _Default(NamedTuple):
    """One line of a defaults list."""

    group: str | None  # from the config folder; None for a line that names a file
    choice: Given
    package: Package
    has_own_package: bool = False  # by `@`, which beats the file's header
    is_override: bool = False

    @property
    def key(self) -> str:
        """What an override names it by."""
        if self.package == _split(self.group or "", "/"):
            return self.group or ""
        return f"{self.group}@{'.'.join(self.package)}"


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
        extra = [_Default(group, choice, _split(group, "/")) for group, choice in self.appended.items()]
        if primary:
            self._expand_file(primary, "", (), 0, extra)
        else:
            self._expand_list(extra, None, 0)
        for group in [key for key in self.choices if key.startswith("hydra/") or key == "hydra"]:
            if group not in self.groups:
                self._expand_default(_Default(group, self.choices[group], _split(group, "/")), 0)
        for layer in reversed(self._layers):
            merge_into(self.tree, layer.package, layer.content)

    def _expand_file(self, source: Source, group: str, package: Package, depth: int, extra: list[_Default]) -> None:
        self.sources.append(source)
        content = self._content(source)
        listed = content.pop("defaults", None)
        lines = listed.items if listed else []
        defaults = [_read_default(line, group, package) for line in lines]
        if not any(default.choice.data == "_self_" for default in defaults):
            nowhere = Span(source, 0, 0)
            defaults.append(_Default(None, Given("", nowhere, "_self_", nowhere, ""), package))
        self._expand_list(defaults + extra, _Layer(package, content), depth)

    def _expand_list(self, defaults: list[_Default], own: _Layer | None, depth: int) -> None:
        """From the end, so that an override is met before the group that it changes. The first one met wins."""
        for default in defaults:
            if default.is_override:
                self.choices.setdefault(default.key, default.choice)
        for default in reversed(defaults):
            if default.choice.data == "_self_" and own:
                self._layers.append(own)
            elif not default.is_override:
                self._expand_default(default, depth + 1)

    def _expand_default(self, default: _Default, depth: int) -> None:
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

    def _expand_option(self, default: _Default, option: Given, depth: int) -> None:
        path = posixpath.join(default.group or "", option.text.text).removesuffix(".yaml")
        group, name = posixpath.split(path)
        if group == LAUNCHER_GROUP:
            self.launchers.add(name)
        if depth > _DEEPEST or len(self.sources) > _MOST_CONFIGS:
            self._cannot_read(option.span, "this config", "its defaults lists go on past gpulint's limit")
            return
        source = self.files.read_real(os.path.normpath(f"{self.folder}/{path}.yaml"), LARGEST_CONFIG)
        if source is None:
            self._note_missing(group, name, option)
            return
        package = default.package
        header = package_header(source)
        if header and not default.has_own_package:
            package = _package_from(header.replace("_group_", group.replace("/", ".")).replace("_name_", name), ())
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


def configs_in(folder: str, files: Files) -> list[Source]:
    names = [name for name in files.workspace.names_in(folder) if name.endswith(".yaml")]
    sources = [files.read_real(os.path.normpath(os.path.join(folder, name)), LARGEST_CONFIG) for name in names]
    return [source for source in sources if source]


def has_launcher_option(folder: str, files: Files) -> bool:
    return any(may_set_launcher(source.path, source.text) for source in configs_in(folder, files))


def _read_default(line: Given, own_group: str, own_package: Package) -> _Default:
    if not isinstance(line.data, Entries) or not line.data:
        path, at, stated = line.text.text.partition("@")
        if path == "_self_":
            return _Default(None, line, own_package)
        package = _package_from(stated if at else posixpath.dirname(path).replace("/", "."), own_package)
        return _Default(None, line._replace(data=_from_root(path, own_group)), package, has_own_package=bool(at))
    choice = next(iter(line.data.values()))
    *marks, name = choice.name.split() or [""]
    path, at, stated = name.partition("@")
    group = _from_root(path, own_group)
    if group == LAUNCHER_GROUP and not at:  # older configs leave `override` out
        return _Default(group, choice, _split(group, "/"), is_override=True)
    package = _package_from(stated if at else path.replace("/", "."), own_package)
    return _Default(group, choice, package, has_own_package=bool(at), is_override="override" in marks)


def _from_root(path: str, own_group: str) -> str:
    return posixpath.normpath(posixpath.join("/", own_group, path)).lstrip("/")


def _package_from(written: str, parent: Package) -> Package:
    keys = _split(written, ".")
    if _GLOBAL in keys:
        return keys[keys.index(_GLOBAL) + 1 :]
    return parent + tuple(key for key in keys if key != "_here_")


def _split(path: str, separator: str) -> Package:
    return tuple(filter(None, path.split(separator)))


def merge_into(tree: Entries, package: Package, content: Entries) -> None:
    """Mappings are merged key by key, and anything else is replaced."""
    if not content:
        return
    first = next(iter(content.values()))
    for key in package:
        if key not in tree or not isinstance(tree[key].data, Entries):
            tree[key] = first._replace(name=key, data=Entries())
        tree = tree[key].data
    for key, given in content.items():
        if isinstance(given.data, Entries):
            if key not in tree or not isinstance(tree[key].data, Entries):
                tree[key] = given._replace(data=Entries())
            merge_into(tree[key].data, (), given.data)
        elif given.data != "???" or key not in tree:
            tree[key] = given


def find(tree: Entries, keys: Package) -> Given | None:
    found = None
    below: object = tree
    for key in keys:
        if not isinstance(below, Entries) or key not in below:
            return None
        found = below[key]
        below = found.data
    return found
