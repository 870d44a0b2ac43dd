"""Other tools' settings in a project: pyproject.toml, pixi.toml, a launcher's or a sweep's YAML."""

from __future__ import annotations

import os.path
from collections.abc import Iterator
from typing import Any

from gpulint.data import cache
from gpulint.errors import GpulintError
from gpulint.text.source import Source
from gpulint.text.symbolic import Text
from gpulint.workspace.named_files import Files, resolve

SETTINGS_BYTES = 2**18
_PIXI_MANIFESTS = ("pixi.toml", "pyproject.toml")


def project_files(names: tuple[str, ...], folder: str, files: Files) -> Iterator[Source]:
    """The files of these names, in a command's working folder, then in the script's and those above it."""
    working = [path for path in files.candidates(folder) if files.workspace.is_folder(path)]
    for start in dict.fromkeys([*working, *files.folders]):
        paths = [os.path.normpath(os.path.join(start, name)) for name in names]
        for path in filter(files.workspace.is_file, paths):
            if source := files.read_real(path, SETTINGS_BYTES):
                yield source


def pixi_manifests(named: Text | None, folder: str, files: Files) -> Iterator[Source]:
    """The files that pixi may take for its manifest. `named` is the file or folder that an option gives."""
    if not named:
        return project_files(_PIXI_MANIFESTS, folder, files)
    path = resolve(folder, named.text)
    paths = [path, *(f"{path}/{name}" for name in _PIXI_MANIFESTS)]
    return filter(None, (files.read(path, SETTINGS_BYTES) for path in paths))


def toml_settings(source: Source, files: Files) -> dict[str, Any]:
    """Empty if the file is faulty, which is for its own tool to report."""
    return files.workspace.keep(("toml", source.text), lambda: _read_toml(source))


def yaml_settings(source: Source) -> dict[str, Any] | None:
    """JSON is YAML too. Scalars stay text. None if the file is faulty, or is no mapping."""
    settings = cache.remembered("settings", source.text.encode(errors="replace"), lambda: _read_yaml(source))
    if isinstance(settings, dict):
        return settings
    return None


def section(settings: Any, *keys: str) -> dict[str, Any]:
    """The mapping under these keys. Empty if there is none."""
    for key in keys:
        if not isinstance(settings, dict):
            return {}
        settings = settings.get(key)
    if isinstance(settings, dict):
        return settings
    return {}


def _read_toml(source: Source) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(source.text)
    except (ValueError, RecursionError):
        return {}


def _read_yaml(source: Source) -> Any:
    from gpulint.data.documents import read_yaml

    try:
        return _as_data(read_yaml(source, lenient=True).value)
    except GpulintError:
        return None


def _as_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_data(node.value) for key, node in value.items()}
    if isinstance(value, list):
        return [_as_data(node.value) for node in value]
    return value
