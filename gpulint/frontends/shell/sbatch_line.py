"""What an `sbatch` line submits: a named script, its standard input or a --wrap."""

from __future__ import annotations

from gpulint.facts.problems import Problem
from gpulint.shell.commands import Command, Trace
from gpulint.slurm.options.arguments import Arguments
from gpulint.slurm.options.setting import Setting
from gpulint.text.source import Origin
from gpulint.text.symbolic import Text, as_symbol, is_known, show
from gpulint.workspace.named_files import Files, resolve

SET_BY_SETTINGS = ("account", "partition")  # what a file of settings often exports as SBATCH_*


def wrap_of(given: list[Arguments]) -> Setting | None:
    for component in given:
        for setting in reversed(component.settings):
            if setting.name == "wrap":
                return setting
    return None


def words_after_wrap(arguments: Arguments) -> list[Problem]:
    if not arguments.rest or arguments.is_open or not is_known(arguments.rest[0].text):
        return []
    stray = arguments.rest[0]
    return [Problem(kind="after-wrap", span=stray.place, value=show(stray.text))]


def script_path_of(command: Command, rest: list[Text]) -> str | None:
    """The script's path, whether it is named or redirected to standard input."""
    if rest:
        return resolve(command.folder, rest[0].text)
    if command.stdin is None:
        return None
    content = as_symbol(command.stdin.text)
    if content and content.role == "file":
        return content.sources[0]
    return None


def script_of(command: Command, rest: list[Text], trace: Trace, files: Files) -> Origin | None:
    path = script_path_of(command, rest)
    origin: Origin | None
    if path is None:
        origin = command.stdin
    elif any(write.path == path and write.next_command <= command.number for write in trace.writes):
        origin = command.variables.written_at(command.time, path)
    else:
        origin = files.read(path)
    if origin is None or not is_known(origin.text.lstrip()[:1]):
        return None
    return origin
