"""The commands of shell scripts that start a Hydra app, with their overrides."""

from __future__ import annotations

import os.path
import re
from dataclasses import dataclass, field

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.frontends.hydra import may_launch
from gpulint.frontends.hydra.apps import App, app_at, folders_near
from gpulint.frontends.interface import Context
from gpulint.frontends.keywords import UNSETTLED, Entries, Given
from gpulint.frontends.shell import may_be_script
from gpulint.frontends.shell.reader import commands_of
from gpulint.shell.commands import Command
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text, as_symbol, is_known
from gpulint.workload.python_calls import PythonCall, read_python
from gpulint.workspace.named_files import Files, resolve
from gpulint.workspace.workspace import Workspace

COMMAND_LINE = "command line"
_OVERRIDE = regex(r"(?s)(?P<mark>\+\+|\+|~)?(?P<key>[\w/@][\w./@-]*)(?:=(?P<value>.*))?")
_ITEM = r"""(?:'[^']*+'|"[^"]*+"|\[[^\]]*+\]|\{[^}]*+\}|\([^)]*+\)|\\.|[^,])+"""
_FLAG = regex(r"(?s)(?P<name>--config-(?:name|path|dir)|-c[npd])(?:=(?P<value>.*))?")
_ONLY_SHOWS = ("--cfg", "-c", "--help", "-h", "--hydra-help", "--info", "-i")
_WORDS = {"null": None, "true": True, "false": False}
_SCRIPT_FOLDERS = ("scripts", "slurm", "jobs")
_LARGEST_SCRIPT = 2**17
_MOST_SCRIPTS = 20


class Override(NamedTuple):
    mark: str  # `+`, `++`, `~` or nothing
    given: Given  # its name is the whole dotted key
    is_sweep: bool


@dataclass
class Launch:
    source: Source
    span: Span
    app: App | None
    arguments: list[Text]
    overrides: list[Override] = field(default_factory=list)
    is_multirun: bool = False
    has_unknown_words: bool = False


def launches_in(source: Source, context: Context) -> list[Launch]:
    if source is not context.files.script:
        context = context._replace(files=Files(source, context.files.workspace), sbatch_args=[], submission=None)
    launches = []
    for command in commands_of(source, context._replace(seeks_submitters=False)):
        call = read_python(command)
        if call is None or call.kind not in ("script", "module") or command.context.is_ruled_out:
            continue
        if not command.context.is_speculative and not any(word.text in _ONLY_SHOWS for word in call.arguments):
            app = _app_of(call, command, context)
            launches.append(_read(Launch(source, call.target.place, app, call.arguments)))
    return launches


def launches_near(folder: str, context: Context) -> list[Launch]:
    """Those in the scripts around a config folder, of an app that uses it."""
    files = context.files
    paths = []
    for near in folders_near(folder, _SCRIPT_FOLDERS, context):
        paths += files.workspace.keep(("hydra scripts", near), lambda: _scripts_in(near, files.workspace))  # noqa: B023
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


def _read(launch: Launch) -> Launch:
    pending = list(reversed(launch.arguments))
    while pending:
        word = pending.pop()
        if word.text in ("-m", "--multirun"):
            launch.is_multirun = True
        elif flag := _FLAG.fullmatch(word.text):
            value = flag["value"]
            if value is None and pending:
                value = pending.pop().text
            _choose_config(launch, flag["name"], value or "")
        elif override := _OVERRIDE.fullmatch(word.text):
            launch.overrides.append(_override(override, word))
        elif not is_known(word.text):
            launch.has_unknown_words = True
    return launch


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


def _override(match: re.Match[str], word: Text) -> Override:
    key = word.slice(*match.span("key"))
    given = Given(key.text, key.place, None, key.place, COMMAND_LINE)
    if match["value"] is None:
        return Override(match["mark"] or "", given, is_sweep=False)
    value = word.slice(match.start("value"))
    is_sweep = len(value.words(_ITEM)) > 1 or re.match(r"(choice|range|glob|interval)\(", value.text) is not None
    if is_sweep:
        return Override(match["mark"] or "", given._replace(data=value.text, span=value.place), is_sweep)
    return Override(match["mark"] or "", _value(given, value, depth=0), is_sweep)


def _value(given: Given, written: Text, depth: int) -> Given:
    """By Hydra's grammar for overrides."""
    [written] = written.words(r"(?s)\S(?:.*\S)?") or [written]
    text, inner = written.text, written.slice(1, -1)
    given = given._replace(data=text, span=written.place)
    ends = text[:1] + text[1:][-1:]
    if ends in ("''", '""'):
        return given._replace(data=inner.text, span=inner.place)
    if as_symbol(text) or depth > 1 or re.match(r"\w+\(", text):
        return given._replace(data=UNSETTLED)
    if ends == "[]":
        return given._replace(data=[_value(given, item, depth + 1) for item in inner.words(_ITEM)])
    if ends == "{}":
        return given._replace(data=_mapping(given, inner, depth + 1))
    if re.fullmatch(r"[-+]?(0|[1-9][0-9]{0,17})", text):
        return given._replace(data=int(text))
    if re.fullmatch(r"[-+]?[0-9]{0,17}\.[0-9]+", text):
        return given._replace(data=float(text))
    return given._replace(data=_WORDS.get(text.lower(), re.sub(r"\\([, =:()\[\]])", r"\1", text)))


def _mapping(given: Given, inner: Text, depth: int) -> Entries:
    entries = Entries()
    for item in inner.words(_ITEM):
        if match := re.match(r"\s*([\w-]+)\s*:", item.text):
            named = given._replace(name=match[1], key=item.slice(*match.span(1)).place)
            entries[match[1]] = _value(named, item.slice(match.end()), depth)
    return entries
