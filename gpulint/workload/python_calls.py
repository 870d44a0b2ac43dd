"""Reads Python's own command line."""

from __future__ import annotations

from typing import Literal

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command
from gpulint.text.symbolic import Text

_INTERPRETERS = ("python", "ipython", "pypy")
_OBSERVERS = ("cProfile", "profile", "pdb", "ipdb", "debugpy", "coverage", "memray", "scalene", "pyinstrument")
_OPTION = regex(r"(?s)-[a-zA-Z]*?(?P<letter>[cmWX])(?P<value>.*)|--?\w.*")  # the four letters take a value


class PythonCall(NamedTuple):
    kind: Literal["script", "module", "code", "notebook"]
    target: Text
    arguments: list[Text]
    entry: str | None = None  # the function of the module that a console script calls
    project: str | None = None  # the folder of the project that has the console script


def read_python(command: Command) -> PythonCall | None:
    return read_python_words(command.name, command.words, command.stdin)


def read_python_words(name: str, words: list[Text], stdin: Text | None) -> PythonCall | None:
    if name.endswith(".py"):
        return PythonCall("script", words[0], words[1:])
    if name.rstrip("0123456789.") not in _INTERPRETERS:
        return None
    rest = words[1:]
    while rest and rest[0].text.startswith("-") and (option := _OPTION.fullmatch(rest[0].text)):
        word = rest.pop(0)
        if option["value"]:
            value = word.slice(option.start("value"))
        elif option["letter"] and rest:
            value = rest.pop(0)
        else:
            continue
        if option["letter"] == "c":
            return PythonCall("code", value, rest)
        if option["letter"] == "m":
            return _module_call(value, rest)
    if rest and rest[0].text.endswith(".ipynb"):  # ipython takes one
        return PythonCall("notebook", rest[0], rest[1:])
    if rest and rest[0].text != "-":
        return PythonCall("script", rest[0], rest[1:])
    if stdin:
        return PythonCall("code", stdin, rest[1:])
    return None


def _module_call(module: Text, arguments: list[Text]) -> PythonCall:
    """`python -m cProfile fit.py` runs fit.py."""
    if module.text not in _OBSERVERS:
        return PythonCall("module", module, arguments)
    for position, word in enumerate(arguments):
        if word.text.endswith(".py"):
            return PythonCall("script", word, arguments[position + 1 :])
        if word.text == "-m" and position + 1 < len(arguments):
            return PythonCall("module", arguments[position + 1], arguments[position + 2 :])
    return PythonCall("module", module, arguments)
