"""The configs of a folder. A group may have hundreds, so a run looks through it once and not for each of them."""

from __future__ import annotations

import os.path
import posixpath

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.hydra import may_set_launcher
from gpulint.text.source import Source
from gpulint.workspace.named_files import Files
from gpulint.workspace.workspace import Workspace

_LARGEST_CONFIG = 2**18
_MOST_CONFIGS = 8  # of a kind, each of which is then composed
_LIST_ITEM = regex(r"""(?:- |[\[,])\s*['"]?(?P<path>[^\s'"\[\],@:#]+)""")


class _Glance(NamedTuple):
    """Names of configs, by what their text suggests."""

    with_launcher: list[str]
    with_defaults: list[str]
    listing: dict[str, list[str]]  # by a name that they have in a list


def config_named(name: str | None, folder: str, files: Files) -> Source | None:
    if name is None:
        return None
    return files.read_real(os.path.normpath(os.path.join(folder, f"./{name}.yaml")), _LARGEST_CONFIG)


def name_of(config: Source) -> str:
    return os.path.splitext(os.path.basename(config.path))[0]


def has_launcher_option(folder: str, files: Files) -> bool:
    return any(config_named(name, folder, files) for name in _glance(folder, files).with_launcher)


def configs_with_defaults(folder: str, files: Files) -> list[Source]:
    return _read(_glance(folder, files).with_defaults, folder, files)


def configs_extending(base: Source, folder: str, files: Files) -> list[Source]:
    """Those whose defaults list may name it."""
    own_name = name_of(base)
    names = _glance(folder, files).listing.get(own_name, [])
    return _read([name for name in names if name != own_name], folder, files)


def _read(names: list[str], folder: str, files: Files) -> list[Source]:
    sources = [config_named(name, folder, files) for name in names[:_MOST_CONFIGS]]
    return [source for source in sources if source]


def _glance(folder: str, files: Files) -> _Glance:
    return files.workspace.keep(("hydra configs", folder), lambda: _take_glance(folder, files.workspace))


def _take_glance(folder: str, workspace: Workspace) -> _Glance:
    glance = _Glance([], [], {})
    for file_name in workspace.names_in(folder):
        if not file_name.endswith(".yaml"):
            continue
        source = workspace.read(os.path.normpath(os.path.join(folder, file_name)), _LARGEST_CONFIG)
        if source is None:
            continue
        name = name_of(source)
        if may_set_launcher(source.path, source.text):
            glance.with_launcher.append(name)
        if "defaults:" not in source.text:
            continue
        glance.with_defaults.append(name)
        for listed in {posixpath.basename(path).removesuffix(".yaml") for path in _LIST_ITEM.findall(source.text)}:
            glance.listing.setdefault(listed, []).append(name)
    return glance
