"""Finds site files, and follows `extends`."""

from __future__ import annotations

import functools
import os
from typing import Any

from gpulint.base import limits
from gpulint.base.spelling import did_you_mean
from gpulint.data import cache
from gpulint.data.tables import converted
from gpulint.errors import GpulintError
from gpulint.sites import BUILT_IN_FOLDER
from gpulint.sites.model import Site
from gpulint.text.source import Source, read_bytes
from gpulint.workspace.workspace import Workspace

_NOT_INHERITED = ("recognise",)
_ADDED_TO_PARENTS = ("nodes", "rules", "tables")
_PATHS = ("rules", "tables")


@functools.cache
def built_in_names() -> list[str]:
    return sorted(name.removesuffix(".yaml") for name in os.listdir(BUILT_IN_FOLDER))


@functools.cache
def built_in(name: str) -> Site:
    return _load(_built_in_path(name), (), Workspace())


def load_site(reference: str, workspace: Workspace, folder: str = "", where: str = "") -> Site | None:
    """A built-in site, or a file relative to `folder`; `none` is no site. `where` prefixes a complaint."""
    if reference == "none":
        return None
    if reference in built_in_names():
        return built_in(reference)
    try:
        path = _locate(reference, folder, workspace)
    except GpulintError as error:
        raise GpulintError(f"{where}{error}") from None
    return _load(path, (), workspace)


def _built_in_path(name: str) -> str:
    return os.path.join(BUILT_IN_FOLDER, f"{name}.yaml")


def _is_built_in(path: str) -> bool:
    return _name_of(path) in built_in_names() and path == _built_in_path(_name_of(path))


def _name_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _locate(reference: str, folder: str, workspace: Workspace) -> str:
    if reference in built_in_names():
        return _built_in_path(reference)
    path = os.path.join(folder, os.path.expanduser(reference))
    if workspace.exists(path) or os.path.islink(path):  # reading a broken link names the cause
        return path
    if "/" in reference or "." in reference:
        raise GpulintError(f"no site file {path}")
    raise GpulintError(f"no site is named `{reference}`{did_you_mean(reference, [*built_in_names(), 'none'])}")


def _read(path: str, workspace: Workspace) -> dict[str, Any]:
    data: dict[str, Any]
    if _is_built_in(path):
        name = f"site-{_name_of(path)}"
        data = cache.shipped(name, lambda: [path], lambda: _convert(Source.decode(path, read_bytes(path))))
    else:
        data = converted("site", path, workspace.read_bytes(path, limits.YAML_BYTES), _convert)
    return data


def _convert(source: Source) -> dict[str, Any]:
    from gpulint.data.documents import read_yaml
    from gpulint.sites.format import SITE

    node = read_yaml(source)
    if node.value is None:
        raise node.error("the site file is empty")
    return SITE.read(node, "a site file")


def _load(path: str, descendants: tuple[str, ...], workspace: Workspace) -> Site:
    """`descendants` are the real paths of the files that extend this one."""
    own = {"name": _name_of(path), **_read(path, workspace)}
    for key in _PATHS:
        if key in own:
            own[key] = [os.path.join(os.path.dirname(path), name) for name in own[key]]
    site = Site(data=own, path=path, name=own["name"], lineage=[own["name"]], warnings=[])
    if "extends" in own:
        parent = _load_parent(own["extends"], path, descendants, workspace)
        site.data = _extended(parent.data, own)
        site.lineage += parent.lineage
        site.warnings += parent.warnings
    if not _is_built_in(path):  # the tests check the built-in sites, so that no run pays for it
        site.warnings += _check(path, own, site.data, workspace)
    return site


def _load_parent(reference: str, path: str, descendants: tuple[str, ...], workspace: Workspace) -> Site:
    try:
        parent_path = _locate(reference, os.path.dirname(path), workspace)
    except GpulintError as error:
        raise GpulintError(f"{_line(path, ('extends',), workspace)}{error}") from None
    descendants = (*descendants, os.path.realpath(path))
    if os.path.realpath(parent_path) in descendants or len(descendants) > limits.NESTING:
        raise GpulintError(f"{_line(path, ('extends',), workspace)}`extends` goes round in a circle")
    return _load(parent_path, descendants, workspace)


def _extended(parent: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    inherited = {key: value for key, value in parent.items() if key not in _NOT_INHERITED}
    data = _merged(inherited, own)
    for key in _ADDED_TO_PARENTS:
        data[key] = parent.get(key, []) + own.get(key, [])
    return data


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    merged = parent | child
    for key, value in child.items():
        if isinstance(value, dict) and isinstance(parent.get(key), dict):
            merged[key] = _merged(parent[key], value)
    return merged


def _check(path: str, own: dict[str, Any], data: dict[str, Any], workspace: Workspace) -> list[str]:
    """Raises GpulintError for the first fault that makes the file unusable, and gives the others as warnings."""
    from gpulint.sites.references import faults_in

    warnings = []
    for fault in faults_in(own, data, workspace):
        text = _line(path, fault.keys, workspace) + fault.cause
        if not fault.is_warning:
            raise GpulintError(text)
        warnings.append(text)
    return warnings


def _line(path: str, keys: tuple[str | int, ...], workspace: Workspace) -> str:
    from gpulint.data.documents import read_yaml

    node = read_yaml(workspace.require(path, limits.YAML_BYTES)).at(*keys)
    return f"{path}:{node.line}: "
