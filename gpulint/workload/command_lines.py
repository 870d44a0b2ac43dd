"""Reads the command lines of the launchers in launchers.yaml."""

from __future__ import annotations

from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table
from gpulint.shell.commands import Command
from gpulint.text.symbolic import Text, as_symbol, is_known
from gpulint.workload.python_calls import PythonCall, read_python, read_python_words


class Invocation(NamedTuple):
    """A launcher's command line. Options go by name, without dashes and with `-` for `_`."""

    name: str
    spelling: str  # which of the table's `commands` it is
    spec: dict[str, Any]  # its entry in the table
    options: dict[str, Text]  # the values. A switch has its own word
    flags: dict[str, Text]  # the options as they are written
    is_open: bool  # an unknown word may hold more options
    python: PythonCall | None  # what its workers run


def read_launcher(command: Command) -> Invocation | None:
    spellings = _spellings(command)
    for name, spec in table("launchers").items():
        for spelling in spec["commands"]:
            if spelling in spellings:
                return _Reader(spec, spellings[spelling]).read(name, spelling)
    return None


def option_names(spec: dict[str, Any]) -> list[str]:
    return [*spec.get("switches", ()), *spec.get("values", ())]


def _spellings(command: Command) -> dict[str, list[Text]]:
    """The names that the command may have in the table, each with the words that follow it."""
    python = read_python(command)
    if python and python.kind == "module":
        return {f"-m {python.target.text}": python.arguments}
    words = command.words[1:]
    spellings = {command.name: words}
    if words:
        spellings[f"{command.name} {words[0].text}"] = words[1:]
    return spellings


class _Reader:
    def __init__(self, spec: dict[str, Any], words: list[Text]) -> None:
        self.spec = spec
        self.words = list(words)
        self.has_script = spec.get("script", True)
        self.options: dict[str, Text] = {}
        self.flags: dict[str, Text] = {}
        self.is_open = False

    def read(self, name: str, spelling: str) -> Invocation:
        while self.words:
            word = self.words[0]
            if word.text.startswith("-"):
                self._take_option(self.words.pop(0))
                continue
            self.is_open |= _may_be_anything(word)
            if self._is_script(word):
                break
            self.words.pop(0)
        return Invocation(name, spelling, self.spec, self.options, self.flags, self.is_open, self._python())

    def _is_script(self, word: Text) -> bool:
        if not self.has_script:
            return False
        if not _may_be_anything(word):
            return True
        return not any(other.text.endswith(".py") for other in self.words[1:])

    def _take_option(self, word: Text) -> None:
        flag, equals, _ = word.text.partition("=")
        name = self._name_of(flag)
        self.flags[name] = word.slice(0, len(flag))
        self.is_open |= not is_known(flag)
        if equals:
            self.options[name] = word.slice(len(flag) + 1)
        elif self._is_switch(name):
            self.options[name] = word
        else:
            self.options[name] = self.words.pop(0)

    def _is_switch(self, name: str) -> bool:
        if name in self.spec.get("switches", ()) or not self.words:
            return True
        return not self.has_script and self.words[0].text.startswith("-")

    def _name_of(self, flag: str) -> str:
        """argparse takes the start of a long option for the whole, if only one starts so."""
        name = flag.lstrip("-").replace("_", "-")
        if not self.spec.get("abbreviates") or not flag.startswith("--"):
            return name
        meant = [option for option in option_names(self.spec) if option.startswith(name)]
        if len(meant) == 1:
            return meant[0]
        return name

    def _python(self) -> PythonCall | None:
        if not self.words:
            return None
        first, *rest = self.words
        if self.spec.get("runs-command") or "no-python" in self.options:
            return read_python_words(first.text.rpartition("/")[2], self.words, None)
        if self.options.keys() & {"m", "module", "module-mode"}:
            return PythonCall("module", first, rest)
        return PythonCall("script", first, rest)


def _may_be_anything(word: Text) -> bool:
    """It is an unquoted variable of unknown value, such as `$LAUNCH_OPTIONS`."""
    return word.splits and as_symbol(word.text) is not None
