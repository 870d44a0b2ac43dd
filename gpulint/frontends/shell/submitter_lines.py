"""The commands of a file that may submit a job script, and which script each may mean."""

from __future__ import annotations

import os.path
import re
from fnmatch import fnmatchcase
from functools import partial

from gpulint.errors import LimitError
from gpulint.frontends import registry
from gpulint.frontends.interface import Context
from gpulint.frontends.shell import sbatch_line
from gpulint.frontends.shell.running import Runner
from gpulint.shell.commands import Command
from gpulint.slurm.options.arguments import Arguments
from gpulint.text.assumptions import assumptions_of
from gpulint.text.source import Source
from gpulint.text.symbolic import Text, ancestry, as_symbol, is_known
from gpulint.workspace.named_files import Files

_PASS_SCRIPTS_ON = frozenset(("awk", "cat", "cp", "envsubst", "find", "ln", "ls", "m4", "perl", "sed"))


def commands_in(files: Files, context: Context) -> list[Command] | None:
    """None for a file past a limit, which is told when that file is checked."""
    try:
        return _commands_in(files, context)
    except (LimitError, RecursionError):
        return None


def _commands_in(files: Files, context: Context) -> list[Command]:
    """Any front end that finds commands in its files supplies submitters."""
    source = files.script
    front_ends = registry.claimants(source, registry.candidates(source.path, source.text[:4096], is_named=False))
    own_context = context._replace(files=files, sbatch_args=[], seeks_submitters=False, wants_only_commands=True)
    reading = registry.read(front_ends, source, own_context)
    if reading.exceeded:
        raise LimitError(reading.exceeded[0])
    commands = reading.commands
    handed_on = []
    for code in filter(None, map(_code_handed_on, commands)):
        handed_on += [command for command, _ in Runner(own_context).run_alone(code).slurm_commands]
    return commands + handed_on


def _code_handed_on(command: Command) -> Text | None:
    """What `ssh` or `find -exec` runs, from the first word that may submit a job."""
    if command.name not in ("ssh", "find"):
        return None
    for number, word in enumerate(command.words):
        if re.search(r"(?<![.\w])sbatch\b", word.text):
            return Text.join(" ", command.words[number:], command.span)
    return command.stdin


def copies_or_lists(command: Command, script: Source) -> bool:
    """Then a line that submits something unknown, such as the output of `sed`, may submit this script."""
    return command.name in _PASS_SCRIPTS_ON and any(may_be(path, script) for path in _paths_in(command))


def _paths_in(command: Command) -> list[str]:
    paths = [word.text for word in command.words[1:]]
    content = command.stdin and as_symbol(command.stdin.text)
    if content and content.role == "file":
        paths.append(content.sources[0])
    return paths


def may_handle(files: Files, context: Context) -> bool:
    """Whether the file may submit or copy the checked script. It is evaluated once for all the scripts around it."""
    name = os.path.basename(context.files.script.path)
    if name in files.script.text:
        return True
    patterns = files.workspace.keep(("scripts handled", files.script), partial(_names_handled, files, context))
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _names_handled(files: Files, context: Context) -> set[str]:
    commands = commands_in(files, context)
    if commands is None:
        return {"*"}
    handling = [command for command in commands if command.name == "sbatch" or command.name in _PASS_SCRIPTS_ON]
    return {_name_pattern(path) for command in handling for path in _paths_in(command)} - {""}


def submits_any_script(command: Command, given: Arguments) -> bool:
    """Whether the user names the script: `sbatch -A lab "$1"`, or `"${JOB:-fit.sh}"`."""
    if sbatch_line.wrap_of([given]) or (command.stdin and not given.rest):
        return False
    # `"$@"` is not taken for the script, as it may hold options, and so is not among the rest.
    name = given.rest[0] if given.rest else command.words[-1]
    unknown = as_symbol(name.text)
    if unknown is None:
        return any(phrase.endswith(f"={name.text}") for phrase in assumptions_of(name.place))
    is_from_pattern = "*" in (unknown.item_of or "")
    return not is_from_pattern and not any(source.producer for source in ancestry(name.text))


def may_name(command: Command, script: Source) -> bool:
    """Spares reading the options of the many lines that submit other scripts."""
    words = [word.text for word in (*command.words[1:], command.stdin) if word]
    name = os.path.basename(script.path)
    return any(not is_known(word) or "*" in word or word.endswith(name) for word in words)


def may_be(path: str, script: Source) -> bool:
    """Whether a path with unknown parts, such as `jobs/$name.sbatch`, fits the script. `$1` fits none."""
    return fnmatchcase(os.path.basename(script.path), _name_pattern(path))


def _name_pattern(path: str) -> str:
    """Empty if nothing of the name is known."""
    name = "".join(map(_as_pattern, path)).rpartition("/")[2]
    return name if name.strip("*") else ""


def _as_pattern(character: str) -> str:
    unknown = as_symbol(character)
    if unknown is None:
        return character
    if unknown.item_of and "*" in unknown.item_of:  # `for job in jobs/*.sbatch`
        return re.sub(r"[^\x00-\x7f]", "*", unknown.item_of)
    return "*"
