"""The commands of shell scripts that start a Hydra app, with their overrides."""

from __future__ import annotations

import os.path
from functools import partial

from gpulint.base.lazy import Record
from gpulint.base.lazy_regex import regex
from gpulint.frontends.hydra import may_launch
from gpulint.frontends.hydra.apps import App, app_at, folders_near
from gpulint.frontends.hydra.overrides import Override, read_override
from gpulint.frontends.interface import Context
from gpulint.frontends.shell import may_be_script
from gpulint.frontends.shell.reader import commands_of
from gpulint.shell.commands import Command
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, is_known
from gpulint.workload.python_calls import PythonCall, read_python
from gpulint.workspace.named_files import resolve
from gpulint.workspace.workspace import Workspace

_FLAG = regex(r"(?s)(?P<name>--config-(?:name|path|dir)|-c[npd])(?:=(?P<value>.*))?")
_ONLY_SHOWS = ("--cfg", "-c", "--help", "-h", "--hydra-help", "--info", "-i")
_SCRIPT_FOLDERS = ("scripts", "slurm", "jobs")
_LARGEST_SCRIPT = 2**17
_MOST_SCRIPTS = 20


class Launch(Record):
    source: Source
    span: Span
    app: App | None
    overrides: list[Override]
    is_multirun: bool = False
    has_unknown_words: bool = False


def launches_in(source: Source, context: Context) -> list[Launch]:
    context = context.for_script(source)
    launches = []
    for command in commands_of(source, context._replace(seeks_submitters=False)):
        call = read_python(command)
        if call is None or call.kind not in ("script", "module") or command.context.is_ruled_out:
            continue
        if not command.context.is_speculative and not any(word.text in _ONLY_SHOWS for word in call.arguments):
            app = _app_of(call, command, context)
            launch = Launch(source=source, span=call.target.place, app=app, overrides=[])
            _read_arguments(call.arguments, launch)
            launches.append(launch)
    return launches


def launches_near(folder: str, context: Context) -> list[Launch]:
    """Those in the scripts around a config folder, of an app that uses it."""
    files = context.files
    paths = []
    for near in folders_near(folder, _SCRIPT_FOLDERS, context):
        paths += files.workspace.keep(("hydra scripts", near), partial(_scripts_in, near, files.workspace))
    launches = []
    for path in paths[:_MOST_SCRIPTS]:
        if source := files.read_real(path):
            launches += launches_in(source, context)
    home = os.path.abspath(folder)
    return [launch for launch in launches if launch.app and os.path.abspath(launch.app.folder or "/") == home]


def _scripts_in(folder: str, workspace: Workspace) -> list[str]:
    paths = [os.path.normpath(os.path.join(folder, name)) for name in workspace.names_in(folder)]
    sources = [workspace.read(path, _LARGEST_SCRIPT) for path in paths if may_be_script(path, "")]
    return [source.path for source in sources if source and may_launch(source.path, source.text)]


def _app_of(call: PythonCall, command: Command, context: Context) -> App | None:
    names = [call.target.text]
    if call.kind == "module":
        stem = call.target.text.replace(".", "/")
        names = [f"{stem}.py", f"src/{stem}.py", f"{stem}/__main__.py"]
    for name in names:
        if path := context.files.find(resolve(command.folder, name)):
            return app_at(path, context)
    return None


def _read_arguments(arguments: list[Text], launch: Launch) -> None:
    pending = list(reversed(arguments))
    while pending:
        word = pending.pop()
        if word.text in ("-m", "--multirun"):
            launch.is_multirun = True
        elif flag := _FLAG.fullmatch(word.text):
            value = flag["value"]
            if value is None and pending:
                value = pending.pop().text
            _choose_config(launch, flag["name"], value or "")
        elif override := read_override(word):
            launch.overrides.append(override)
        elif not is_known(word.text):
            launch.has_unknown_words = True


def _choose_config(launch: Launch, flag: str, value: str) -> None:
    app = launch.app
    if app is None:
        return
    if not is_known(value) or flag in ("--config-dir", "-cd"):
        launch.app = app._replace(folder=None)
    elif flag in ("--config-name", "-cn"):
        launch.app = app._replace(primary=value.removesuffix(".yaml"))
    else:
        launch.app = app._replace(folder=os.path.normpath(os.path.join(os.path.dirname(app.path), value)))
