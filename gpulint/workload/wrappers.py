"""Sees through the programs in wrappers.yaml to the command that they run."""

from __future__ import annotations

import re
from typing import Any

from gpulint.data.tables import table
from gpulint.shell.commands import Command, Wrapped
from gpulint.text.symbolic import Text, as_symbol, is_known, show
from gpulint.workload import container_environment, tasks
from gpulint.workspace.named_files import Files


class Wrapping:
    """A wrapper's command line."""

    def __init__(self, command: Command, spec: dict[str, Any]) -> None:
        self.command = command
        self.spec = spec
        self.options: dict[str, Text | None] = {}  # by name, with its dashes
        self.settings: list[Text] = []  # the values of the options that set variables
        self.operands: list[Text] = []
        self.environment: dict[str, Text | None] = {}
        self.rest = command.words[1:]  # in the end, the command that it runs
        self.is_open = False  # an unknown word may hold more options

    @property
    def is_container(self) -> bool:
        return "container" in self.spec

    @property
    def fans_out(self) -> bool:
        return bool(self.spec.get("fans-out"))

    def values_of(self, key: str) -> list[Text]:
        """The values of the options that the table lists under this key."""
        return list(filter(None, map(self.options.get, self.spec.get(key, ()))))

    def read(self) -> bool:
        """False if it is another subcommand of the program, which runs nothing."""
        needs_subcommand = "subcommands" in self.spec
        while self.rest:
            word = self.rest[0]
            if word.text.startswith("-") and len(self.operands) < self.spec.get("operands", 1):
                self._take_option(self.rest.pop(0))
            elif needs_subcommand:
                if self.rest.pop(0).text not in self.spec["subcommands"]:
                    return False
                needs_subcommand = False
            elif self.spec.get("assignments") and _is_assignment(word):
                self._take_assignment(self.rest.pop(0))
            elif len(self.operands) < self.spec.get("operands", 0):
                self._take_operand(self.rest.pop(0))
            else:
                break
        for name in self.values_of("unsets"):
            self.environment[name.text] = None
        return True

    def _take_option(self, word: Text) -> None:
        if self.spec.get("bundles") and re.match(r"-[A-Za-z].", word.text):
            self._take_bundle(word)
            return
        name, equals, _ = word.text.partition("=")
        self.is_open |= not is_known(name)
        if equals:
            self._set(name, word.slice(len(name) + 1))
            return
        count = self._value_count(name)
        values, self.rest = self.rest[:count], self.rest[count:]
        self._set(name, next(iter(values), None))

    def _take_bundle(self, word: Text) -> None:
        """`-eB /data` is `-e -B /data`, and `-B/data` has its value attached."""
        for position, letter in enumerate(word.text[1:-1], start=1):
            if self._value_count(f"-{letter}"):
                self._set(f"-{letter}", word.slice(position + 1))
                return
            self._set(f"-{letter}", None)
        self._take_option(Text(f"-{word.text[-1]}", word.place))

    def _set(self, option: str, value: Text | None) -> None:
        self.options[option] = value
        if value and option in self.spec.get("sets", ()):
            self.settings.append(value)

    def _value_count(self, option: str) -> int:
        if option in self.spec.get("pairs", ()):
            return 2
        if option in self.spec.get("values", ()):
            return 1
        return 0

    def _take_assignment(self, word: Text) -> None:
        name = word.text.partition("=")[0]
        self.environment[name] = word.slice(len(name) + 1)

    def _take_operand(self, word: Text) -> None:
        if word.splits and as_symbol(word.text) and self.rest and _precedes_operand(self.rest[0]):
            self.is_open = True
            return
        self.operands.append(word)
        if word.splits and not re.search(r"(?i)im(a?g)|sif|container", show(word.text)):
            self.is_open = True


def read_wrapper(command: Command) -> Wrapping | None:
    spec = table("wrappers").get(command.name)
    if spec is None:
        return None
    wrapping = Wrapping(command, spec)
    if not wrapping.read():
        return None
    return wrapping


def unwrap(command: Command, files: Files) -> Wrapped | None:
    wrapping = read_wrapper(command)
    if wrapping is None or not wrapping.rest:
        return None
    if command.name == "pixi":
        manifest = wrapping.options.get("--manifest-path") or wrapping.options.get("-m")
        if task := tasks.pixi_task(command, wrapping.rest, manifest, files):
            return task
    folder = next(iter(wrapping.values_of("folder")), None)
    return Wrapped(_inner_words(wrapping), _inner_environment(wrapping), folder)


def _inner_environment(wrapping: Wrapping) -> dict[str, Text | None]:
    if not wrapping.is_container:
        return wrapping.environment
    spec = wrapping.spec["container"]
    is_clean = bool(wrapping.options.keys() & spec["cleans"])
    has_unread_settings = any(not is_known(setting.text[:1]) for setting in wrapping.settings)
    is_open = wrapping.is_open or has_unread_settings or bool(wrapping.options.keys() & spec["reads-variables"])
    return container_environment.changes_in_container(
        wrapping.command, spec, wrapping.settings, is_clean=is_clean, is_open=is_open
    )


def _inner_words(wrapping: Wrapping) -> list[Text]:
    words = wrapping.rest
    if wrapping.is_container and len(words) > 1 and words[0].text in wrapping.spec["container"]["switches"]:
        return words[1:]  # --nv after the image has no effect, and the program is still the one to judge
    if wrapping.command.name != "uv":
        return words
    place = words[0].place
    if wrapping.options.keys() & {"-m", "--module"}:
        return [Text("python", place), Text("-m", place), *words]
    if words[0].text.endswith(".py") or wrapping.options.keys() & {"-s", "--script"}:
        return [Text("python", place), *words]
    return words


def _is_assignment(word: Text) -> bool:
    name, equals, _ = word.text.partition("=")
    return bool(equals) and name.isidentifier()


def _precedes_operand(following: Text) -> bool:
    """The word after an unknown one shows that the unknown one was options, and not the image."""
    if following.text.startswith("-") or not is_known(following.text[:1]):
        return True
    return re.search(r"\.(sif|simg|img)$|://", following.text) is not None
