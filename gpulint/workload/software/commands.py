"""Commands that make, enter or fill a Python environment."""

from __future__ import annotations

import re

from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command
from gpulint.text.symbolic import Text
from gpulint.workload.python_calls import read_python

CONDAS = ("conda", "mamba", "micromamba")


class Activation(NamedTuple):
    command: Command
    name: Text  # a conda environment's name, or an environment's folder
    is_conda: bool


def plain_words(command: Command) -> list[Text]:
    """The command's words, with `python -m pip` and `/env/bin/pip3` both as `pip`."""
    python = read_python(command)
    if python and python.kind == "module":
        return [python.target, *python.arguments]
    name = re.sub(r"^pip[0-9.]+$", "pip", command.name)
    return [Text(name, command.name_place), *command.words[1:]]


def after(words: list[Text], *spellings: str) -> list[Text] | None:
    """The words that follow one of these, such as `uv pip install`. None if they start otherwise."""
    for spelling in spellings:
        start = spelling.split()
        if [word.text for word in words[: len(start)]] == start:
            return words[len(start) :]
    return None


def activation_by(command: Command) -> Activation | None:
    operands = [word for word in command.words[1:] if not word.text.startswith("-")]
    if command.name not in ("source", ".", *CONDAS) or not operands:
        return None
    first = operands[0]
    if first.text.rpartition("/")[2] != "activate":
        return None
    if len(operands) > 1:
        return Activation(command, operands[1], is_conda=True)
    if first.text.endswith("/bin/activate"):
        return Activation(command, first.slice(0, -len("/bin/activate")), is_conda=False)
    return Activation(command, Text("base", first.place), is_conda=True)


def environment_made_by(command: Command) -> str | None:
    """The folder of the virtual environment that it makes, if that starts with no packages of the system's."""
    arguments = after(plain_words(command), "venv", "virtualenv", "uv venv")
    if arguments is None:
        return None
    words = [word.text for word in arguments]
    if "--system-site-packages" in words:
        return None
    for before, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and before not in ("-p", "--python", "--prompt"):
            return word.rstrip("/")
    return ".venv"


def last_activation(command: Command, commands: list[Command]) -> Activation | None:
    """The environment that the job has entered by the time of the command."""
    for earlier in reversed(commands):
        activation = activation_by(earlier)
        if activation and earlier.number < command.number and earlier.may_precede(command):
            return activation
    return None


def maker_of(activation: Activation | None, commands: list[Command]) -> Command | None:
    """The command with which the job itself made the environment."""
    if activation is None:
        return None
    folder = activation.name.text.removeprefix("./")
    for command in commands:
        if command.number >= activation.command.number:
            break
        if (environment_made_by(command) or "").removeprefix("./") == folder:
            return command
    return None
