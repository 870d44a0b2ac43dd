"""The command line of jq, and the JSON that `jq -n` builds."""

from __future__ import annotations

import json
from itertools import islice

from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command
from gpulint.text.symbolic import Text

_VALUE_COUNTS = {"--arg": 2, "--argjson": 2, "--slurpfile": 2, "--rawfile": 2, "--indent": 1}
_SHORT_FLAGS = {
    "--raw-output": "r",
    "--raw-output0": "r",
    "--join-output": "r",
    "--null-input": "n",
    "--slurp": "s",
    "--raw-input": "R",
    "--from-file": "f",
}
_TOKEN = r'(?s)"(?:[^"\\]|\\.)*+"|\$?\w+(?:\s*:)?|.'


class Invocation(NamedTuple):
    flags: str  # the short ones, joined
    operands: list[Text]  # the program, then files
    variables: dict[str, str]  # as JSON


def read_invocation(command: Command) -> Invocation:
    flags = ""
    operands = []
    variables = {}
    words = iter(command.words[1:])
    for word in words:
        values = [value.text for value in islice(words, _VALUE_COUNTS.get(word.text, 0))]
        if word.text == "--arg" and len(values) == 2:
            variables[values[0]] = json.dumps(values[1], ensure_ascii=False)
        elif word.text == "--argjson" and len(values) == 2:
            variables[values[0]] = values[1]
        elif word.text.startswith("--"):
            flags += _SHORT_FLAGS.get(word.text, "")
        elif word.text.startswith("-"):
            flags += word.text[1:].replace("j", "r")
        else:
            operands.append(word)
    return Invocation(flags, operands, variables)


def built_json(command: Command) -> Text | None:
    """What `jq -n '{size: $n}'` prints. A program that computes gives text that is not JSON."""
    invocation = read_invocation(command)
    if "n" not in invocation.flags or not invocation.operands:
        return None
    program = invocation.operands[0]
    pieces = [(_as_json(token.text, invocation.variables), token.place) for token in program.words(_TOKEN)]
    return Text.of(pieces, program.place)


def _as_json(token: str, variables: dict[str, str]) -> str:
    name = token.rstrip(": \t\n")
    if name != token and name.isidentifier():  # a bare key
        return f'"{name}":'
    if name.startswith("$"):
        return variables.get(name[1:], token)
    return token
