"""The Python programs that `@hydra.main` marks, and where their configs are."""

from __future__ import annotations

import os.path
import re
from functools import partial

from gpulint.base import limits
from gpulint.base.tuples import NamedTuple
from gpulint.data import cache
from gpulint.frontends.hydra import is_app
from gpulint.frontends.interface import Context
from gpulint.text.source import Source
from gpulint.workspace.workspace import Workspace

_FOLDERS_UP = 3
_USUAL_FOLDERS = ("src", "scripts")


class App(NamedTuple):
    path: str
    folder: str | None  # of its configs; None if that cannot be told
    primary: str | None  # the name of its primary config


def app_at(path: str, context: Context) -> App | None:
    source = context.files.read_real(path, limits.PYTHON_BYTES)
    if source is None or not is_app(path, source.text):
        return None
    given = cache.remembered("hydra", source.text.encode(), lambda: _given_to_main(source.text))
    if given is None:
        return None
    config_path = given.get("config_path", given.get("0", "."))  # an argument with no keyword is under its position
    config_name = given.get("config_name", given.get("1"))
    if config_path is None:
        return App(path, None, None)
    folder = os.path.normpath(os.path.join(os.path.dirname(path), config_path))
    return App(path, folder, config_name and config_name.removesuffix(".yaml"))


def _given_to_main(text: str) -> dict[str, str | None] | None:
    from gpulint.python.values.decorators import strings_given_to  # libcst is slow to import

    return strings_given_to("hydra.main", text)


def apps_using(folder: str, context: Context) -> list[App]:
    """Those near a config folder that take their configs from it."""
    workspace = context.files.workspace
    name = os.path.basename(os.path.abspath(folder))
    apps = []
    for near in folders_near(folder, _USUAL_FOLDERS, context):
        for source in workspace.keep(("hydra apps", near), partial(_apps_in, near, workspace)):
            if name in source.text or near == folder:
                apps.append(app_at(source.path, context))
    return [app for app in apps if app and app.folder and os.path.abspath(app.folder) == os.path.abspath(folder)]


def folders_near(folder: str, usual_names: tuple[str, ...], context: Context) -> list[str]:
    """The folder and those above it in the project, each with its folders of these names."""
    files = context.files
    near = []
    for steps in range(_FOLDERS_UP + 1):
        above = os.path.normpath(os.path.join(folder, *[".."] * steps))
        near += [above, *(os.path.normpath(os.path.join(above, name)) for name in usual_names)]
        if os.path.abspath(above) == os.path.abspath(files.folders[-1]) and steps:
            break
    return [path for path in dict.fromkeys(near) if files.workspace.is_folder(path) and files.may_read(path)]


def _apps_in(folder: str, workspace: Workspace) -> list[Source]:
    paths = [os.path.normpath(os.path.join(folder, name)) for name in workspace.names_in(folder)]
    sources = [workspace.read(path, limits.PYTHON_BYTES) for path in paths if path.endswith(".py")]
    return [source for source in sources if source and is_app(source.path, source.text)]


def folders_named_in(source: Source) -> list[str]:
    """Every folder that a string of the app names. It spares parsing an app whose configs have no launcher."""
    home = os.path.dirname(source.path)
    strings = re.findall(r"""(?=["']([\w./-]{1,200})["'])""", source.text)
    return [os.path.normpath(os.path.join(home, string)) for string in dict.fromkeys([".", *strings])]
