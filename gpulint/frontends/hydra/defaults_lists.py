"""The lines of a defaults list: which file each brings in, and where its content goes."""

from __future__ import annotations

import posixpath

from gpulint.base.tuples import NamedTuple
from gpulint.frontends.hydra.trees import Package
from gpulint.frontends.keywords import Entries, Given

LAUNCHER_GROUP = "hydra/launcher"
SELF = "_self_"  # the line that stands for the file's own content
_GLOBAL = "_global_"


class Default(NamedTuple):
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


def default_for_group(group: str, choice: Given) -> Default:
    """As if a defaults list at the top had the line `group: choice`."""
    return Default(group, choice, _split(group, "/"))


def read_default(line: Given, own_group: str, own_package: Package) -> Default:
    if not isinstance(line.data, Entries) or not line.data:
        path, at, stated = line.text.text.partition("@")
        if path == SELF:
            return Default(None, line, own_package)
        package = package_from(stated if at else posixpath.dirname(path).replace("/", "."), own_package)
        return Default(None, line._replace(data=_from_root(path, own_group)), package, has_own_package=bool(at))
    choice = next(iter(line.data.values()))
    *marks, name = choice.name.split() or [""]
    path, at, stated = name.partition("@")
    group = _from_root(path, own_group)
    if group == LAUNCHER_GROUP and not at:  # older configs leave `override` out
        return Default(group, choice, _split(group, "/"), is_override=True)
    package = package_from(stated if at else path.replace("/", "."), own_package)
    return Default(group, choice, package, has_own_package=bool(at), is_override="override" in marks)


def _from_root(path: str, own_group: str) -> str:
    return posixpath.normpath(posixpath.join("/", own_group, path)).lstrip("/")


def package_from(written: str, parent: Package) -> Package:
    keys = _split(written, ".")
    if _GLOBAL in keys:
        return keys[keys.index(_GLOBAL) + 1 :]
    return parent + tuple(key for key in keys if key != "_here_")


def _split(path: str, separator: str) -> Package:
    return tuple(filter(None, path.split(separator)))
