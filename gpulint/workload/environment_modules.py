"""Environment modules: what a job loads, against what the site says its nodes have."""

from __future__ import annotations

import re
from typing import Annotated, Any

from gpulint.base.values import Maybe, Unknown, Version
from gpulint.shell.commands import Command
from gpulint.sites import matches
from gpulint.sites.partitions import Partition
from gpulint.slurm.job import Job, JobPart
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, is_known
from gpulint.workspace.named_files import is_setup_file

_OTHER_VERBS = frozenset(
    ("purge", "unload", "list", "avail", "av", "spider", "use", "unuse", "swap", "show", "restore", "reset", "save")
)


class ModuleLoad(JobPart):
    """A module that the job loads."""

    name: Annotated[str, "The module's name, without its version."]
    version: Annotated[Version | None, "The start of its version, as major.minor."]
    span: Span
    missing_setup: Annotated[Maybe[str], "The line that must come first, if it has not."] = None
    instead: Annotated[str | None, "What to do, if the site has no such module."] = None
    oldest: Annotated[Version | None, "The oldest version that the site has."] = None
    newest: Annotated[Version | None, "The newest version that the site has."] = None
    unloaded_by: Annotated[Command | None, "A later command that unloads it before any program runs."] = None


def loaded_modules(command: Command) -> list[Text]:
    if command.name not in ("module", "ml"):
        return []
    words = [word for word in command.words[1:] if not word.text.startswith("-")]
    if not words:
        return []
    if words[0].text in ("load", "add"):
        return words[1:]
    if command.name == "ml" and words[0].text not in _OTHER_VERBS:
        return words
    return []


def may_extend_path(command: Command) -> bool:
    return command.name in ("source", ".", "conda") or bool(loaded_modules(command))


def find_loads(job: Job, partition: Partition | None, programs: set[Command]) -> list[ModuleLoad]:
    session = _Session(job, partition)
    for command in job.commands:
        session.follow(command, is_program=command in programs)
    return session.loads


class _Session:
    """The state of the module system, as the job's commands go by."""

    def __init__(self, job: Job, partition: Partition | None) -> None:
        data: dict[str, Any] = {}
        if partition:
            data = partition.data
        self.job = job
        self.entries = data.get("modules", [])
        self.unloaders = data.get("unloads-modules", [])
        self.setups: list[str] = []  # patterns for the lines that the site says provide modules
        for entry in self.entries:
            self.setups += entry.get("after", ())
        self.loads: list[ModuleLoad] = []
        self.unused: list[ModuleLoad] = []  # no program has run since they were loaded
        self.setups_done: set[str] = set()
        self.doubt: Unknown | None = None

    def follow(self, command: Command, is_program: bool) -> None:
        line = _usual_form(command)
        is_setup = matches(line, self.setups)
        doubt = Unknown(f"`{line[:60]}` may provide the module")
        is_unread_setup = not is_setup and _may_provide_modules(line) and not command.is_followed
        is_unknown_setup = is_setup and not all(is_known(word.text) for word in command.words)
        if is_unread_setup or is_unknown_setup:
            self.doubt = doubt
        if matches(line, self.unloaders):
            for load in self.unused:
                load.unloaded_by = command
            self.unused = []
        if is_program or line.endswith(" purge"):
            self.unused = []
        for word in loaded_modules(command):
            self._load(word, command)
            if not is_known(word.text) and self._may_be_setup(word):
                self.doubt = doubt
            if matches(f"module load {word.text}", self.setups):
                self.setups_done.add(f"module load {word.text}")
        if is_setup:
            self.setups_done.add(line)

    def _may_be_setup(self, module: Text) -> bool:
        """`module load EESSI/$VERSION` may be any of the site's lines that load EESSI."""
        name = module.text.partition("/")[0]
        return any(setup.startswith(f"module load {name}/") for setup in self.setups)

    def _load(self, word: Text, command: Command) -> None:
        name, _, version = word.text.partition("/")
        if not is_known(name):
            return
        load = ModuleLoad(job=self.job, name=name, version=_major_minor(version), span=word.place)
        doubt = self.doubt
        if doubt is None and command.variable("MODULEPATH"):
            doubt = Unknown("the script sets MODULEPATH")
        for entry in self.entries:
            if matches(name, entry["names"]) or matches(word.text, entry["names"]):
                self._compare(load, entry, doubt)
        for earlier in self.loads:
            if earlier.name == name:
                earlier.unloaded_by = None  # it is loaded again
        self.loads.append(load)
        self.unused.append(load)

    def _compare(self, load: ModuleLoad, entry: dict[str, Any], doubt: Unknown | None) -> None:
        """Note what one of the site's entries says of a module."""
        if "after" in entry and not any(matches(line, entry["after"]) for line in self.setups_done):
            load.missing_setup = doubt or entry.get("setup", entry["after"][0])
        if doubt:
            return
        load.instead = entry.get("instead", load.instead)
        versions = entry.get("versions", {})
        if "from" in versions:
            load.oldest = Version(versions["from"])
        if "to" in versions:
            load.newest = Version(versions["to"])


def _major_minor(version: str) -> Version | None:
    number = re.match(r"[0-9]{1,9}(\.[0-9]{1,9})?", version)
    if number is None:
        return None
    return Version(number[0])


def _usual_form(command: Command) -> str:
    if command.name in ("module", "ml"):
        return re.sub(r"^(?:module|ml) use (?:-\S+ )*", "module use ", command.text)
    if command.name == ".":
        return f"source {command.text[2:]}"
    return command.text


def _may_provide_modules(line: str) -> bool:
    if not line.startswith(("source ", "module use ", "module restore")):
        return False
    activates_python = (is_setup_file(line) and "activate" in line) or line.endswith("conda.sh")
    return not activates_python
