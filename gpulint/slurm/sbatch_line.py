"""What follows the options on an `sbatch` line: the script that it names, and the words that go to that script."""

from __future__ import annotations

import re

from gpulint.problems import Problem
from gpulint.shell.commands import Command, Trace
from gpulint.shell.files import Files, resolve
from gpulint.shell.text import Text, as_symbol, is_known, show
from gpulint.slurm.options import OptionTable
from gpulint.source import Origin

# A user's own program has none of the first, and may well have the second.
_ONLY_SLURMS = re.compile(r"gres|qos|nodelist|job-name|mail-\w+|(mem|cpus|gpus|ntasks)-per-\w+|ntasks|dependency")
_OFTEN_SLURMS = ("time", "partition", "account", "array", "constraint", "mem")
_READS_ARGUMENTS = re.compile(r"\$\{?[@*1-9#]|getopts|argv|argparse|commandArgs")


def script_path_of(command: Command, rest: list[Text]) -> str | None:
    """The script's path, whether it is named or redirected to standard input."""
    if rest:
        return resolve(command.folder, rest[0].text)
    found = as_symbol(command.stdin.text) if command.stdin else None
    return found.sources[0] if found and found.role == "file" else None


def script_of(command: Command, rest: list[Text], trace: Trace, files: Files) -> Origin | None:
    path = script_path_of(command, rest)
    origin: Origin | None = command.stdin
    if path is not None:
        is_written = any(written == path and number <= command.number for number, written, _ in trace.writes)
        origin = command.variables.written_at(command.time, path) if is_written else files.read(path)
    return origin if origin and is_known(origin.text.lstrip()[:1]) else None


def options_after_script(rest: list[Text], origin: Origin | None, table: OptionTable) -> list[Problem]:
    """The words after the script's name that are meant for sbatch rather than for the script."""
    if not rest or not is_known(rest[0].text[-1:]) or not rest[0].text.strip():
        return []
    code = re.sub(r"(?m)^#.*", "", origin.text) if origin and rest[1:] else ""
    takes_arguments = _READS_ARGUMENTS.search(code) is not None
    problems = []
    for word in rest[1:]:
        flag = word.text.partition("=")[0]
        option = (
            table.long.get(flag[2:])
            if flag.startswith("--")
            else table.short.get(flag[1:])
            if flag.startswith("-")
            else None
        )
        if option is None or (takes_arguments and flag in code):
            continue
        is_ignored_by_script = origin is not None and not takes_arguments
        if is_ignored_by_script or _ONLY_SLURMS.fullmatch(flag[2:]) or (origin is None and flag[2:] in _OFTEN_SLURMS):
            problems.append(
                Problem(
                    kind="after-script",
                    span=word.place,
                    option=show(word.text),
                    value=show(rest[0].text),
                    detail=option.name,
                    is_refused=False,
                )
            )
    return problems
