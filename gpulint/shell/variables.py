"""The shell's variables, with undo for branches and subshells, and the environment's history for later questions."""

from __future__ import annotations

import os.path
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TypeAlias

from gpulint.base.tuples import NamedTuple
from gpulint.text.symbolic import Text, symbol

# State that is saved and merged just as variables are, under names that no script can use.
ARGUMENTS = "@"
STDIN = "<"
STDOUT = ">"  # followed by a path, what the script wrote to that file
FOLDER = "/"

Key: TypeAlias = int | str


class Array(NamedTuple):
    items: dict[Key, Text]
    is_associative: bool = False

    @classmethod
    def of(cls, texts: Iterable[Text]) -> Array:
        return cls(dict(enumerate(texts)))

    @property
    def is_open(self) -> bool:
        return any(item.splits for item in self.items.values())

    def keys_in_order(self) -> list[Key]:
        if self.is_associative:
            return list(self.items)
        return sorted(self.items, key=int)


def next_key(items: dict[Key, Text]) -> int:
    return max((key for key in items if isinstance(key, int)), default=-1) + 1


Value: TypeAlias = Text | Array


class Variable(NamedTuple):
    value: Value | None  # None is certainly unset
    exported: bool = False
    shell: int = 0  # which shell process set it


Changes: TypeAlias = dict[str, Variable | None]


def text_of(variable: Variable | None) -> Text | None:
    if variable and isinstance(variable.value, Text):
        return variable.value
    return None


class _History(NamedTuple):
    """What other programs could see of one name, after each change."""

    times: list[int]
    variables: list[Variable | None]


class Variables:
    """A name that is missing here may have any value: it can come from the environment."""

    def __init__(self, environment: Mapping[str, Text]) -> None:
        self._environment = {name: Variable(value, True) for name, value in environment.items()}
        self.current = dict(self._environment)
        self.shell = 0
        self.log: list[str] = []  # every name written, in order; its length is the clock
        self._undo: list[tuple[str, Variable | None]] = []  # each name written, with what it was before
        self._exports: dict[str, _History] = {}

    def get(self, name: str) -> Variable | None:
        """The variable, if the running shell process can see it."""
        variable = self.current.get(name)
        if variable and (variable.exported or variable.shell == self.shell):
            return variable
        return None

    def text(self, name: str) -> Text | None:
        variable = self.current.get(name)
        if variable and isinstance(variable.value, Text):  # not `text_of`: this runs several times for each command
            return variable.value
        return None

    def set(self, name: str, value: Value | None, *, export: bool = False) -> None:
        before = self.current.get(name)
        was_exported = name == "PATH" or (before is not None and before.exported)
        self.put(name, Variable(value, export or was_exported, self.shell))

    def unset(self, name: str) -> None:
        self.put(name, Variable(None, shell=self.shell))

    def put(self, name: str, variable: Variable | None) -> None:
        self._undo.append((name, self.current.get(name)))
        self._write(name, variable)

    def exported_at(self, time: int, name: str) -> Variable | None:
        history = self._exports.get(name)
        if history is None or time <= history.times[0]:
            return self._environment.get(name)
        return history.variables[bisect_left(history.times, time) - 1]

    def ever_exported(self) -> list[str]:
        return [name for name in self._environment | self._exports if name.isidentifier()]

    def written_at(self, time: int, path: str) -> Text | None:
        return text_of(self.exported_at(time, STDOUT + path))

    def written_since(self, time: int) -> list[str]:
        """Each name once."""
        return list(dict.fromkeys(self.log[time:]))

    def mark(self) -> int:
        return len(self._undo)

    def undo(self, mark: int) -> Changes:
        """Go back to a mark, and return what had changed since."""
        changes: Changes = {}
        while len(self._undo) > mark:
            name, before = self._undo.pop()
            changes.setdefault(name, self.current.get(name))
            self._write(name, before)
        return changes

    def merge(self, branches: list[Changes]) -> None:
        """Keep what holds whichever branch was taken."""
        for name in dict.fromkeys(chain.from_iterable(branches)):
            before = self.current.get(name)
            self.put(name, _merged(name, [changes.get(name, before) for changes in branches], self.shell))

    def forget(self, names: Iterable[str]) -> None:
        for name in dict.fromkeys(names):
            variable = self.current.get(name)
            if variable is None:
                continue
            value = variable.value
            if isinstance(value, Text):  # a merge would keep a written file's text
                unknown = Text(symbol(_label(name), choices=(value.text,)), value.span)
                self.put(name, variable._replace(value=unknown))
            else:
                self.put(name, _merged(name, [variable, None], variable.shell))

    def _write(self, name: str, variable: Variable | None) -> None:
        if variable is not None and (variable.exported or (name[0] == STDOUT and name != STDOUT)):
            self._note_export(name, variable)
        elif name in self._exports or name in self._environment:
            self._note_export(name, None)
        self.log.append(name)
        if variable is None:
            self.current.pop(name, None)
        else:
            self.current[name] = variable

    def _note_export(self, name: str, variable: Variable | None) -> None:
        if name not in self._exports:
            self._exports[name] = _History([], [])
        history = self._exports[name]
        history.times.append(len(self.log))
        history.variables.append(variable)


def _label(name: str) -> str:
    if name.isidentifier():
        return f"${name}"
    return "..."


def _merged(name: str, variables: list[Variable | None], shell: int) -> Variable | None:
    if all(variable is variables[0] for variable in variables):
        return variables[0]
    present = [variable for variable in variables if variable]
    values = [variable.value for variable in present if variable.value is not None]
    if values:
        exported = any(variable.exported for variable in present)
        return Variable(_merged_value(name, values, len(variables)), exported, shell)
    if len(present) < len(variables):
        return None
    return variables[0]  # unset on every branch


def _merged_value(name: str, values: list[Value], branches: int) -> Value:
    arrays = [value for value in values if isinstance(value, Array)]
    if arrays:
        return _merged_array(arrays, _label(name), is_complete=len(arrays) == branches)
    texts = [value for value in values if isinstance(value, Text)]
    if name.startswith(STDOUT) and name != STDOUT and len(texts) == 1:
        return texts[0]  # a file written on one branch is only read after it
    return _merged_text(texts, _label(name), is_complete=len(texts) == branches)


def _merged_text(texts: list[Text], label: str, *, is_complete: bool) -> Text:
    """The words that all choices start with stay known: `CMD="$CMD --flag"` in a branch keeps the command."""
    first = texts[0]
    choices = [text.text for text in texts]
    if is_complete and len(set(choices)) == 1:
        return first
    shared = _shared_words(choices) if is_complete else ""
    if not shared:
        return Text(symbol(label, choices=tuple(choices)), first.span)
    rest = symbol("...", choices=tuple(choice[len(shared) :] for choice in choices))
    if not shared[-1].isspace():
        rest = " " + rest
    return Text.of([(shared, first.slice(0, len(shared)).place), (rest, first.span)], first.span)


def _shared_words(choices: list[str]) -> str:
    shared = os.path.commonprefix(choices)  # noqa: RUF071
    if all(choice[len(shared) : len(shared) + 1] in " \t\n" for choice in choices):
        return shared
    return shared[: max(shared.rfind(" "), shared.rfind("\n")) + 1]


def _merged_array(arrays: list[Array], label: str, *, is_complete: bool) -> Array:
    shared = _shared_items(arrays) if is_complete else {}
    is_settled = is_complete and all(len(array.items) == len(shared) for array in arrays)
    sample = next(chain.from_iterable(array.items.values() for array in arrays), None)
    if sample and not is_settled:
        shared[len(shared)] = Text(symbol(label), sample.span, splits=True)
    return Array(shared, arrays[0].is_associative)


def _shared_items(arrays: list[Array]) -> dict[Key, Text]:
    """The items that all the arrays start with."""
    shared = {}
    for key, item in arrays[0].items.items():
        if any(key not in array.items or array.items[key].text != item.text for array in arrays):
            break
        shared[key] = item
    return shared
