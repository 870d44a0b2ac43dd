"""The builtins that change the shell's own state."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from gpulint.shell.evaluation import arithmetic, conditions, declarations, standard_input
from gpulint.shell.evaluation.state import Shell, Status
from gpulint.shell.variables import FOLDER
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, symbol, unknown_text
from gpulint.workspace.named_files import resolve


def _unset(shell: Shell, words: list[Text], span: Span) -> Status:
    if words and words[0].text == "-f":  # the names are those of functions
        return True
    for word in words:
        name, bracket, _ = word.text.partition("[")
        if not name.isidentifier():
            continue
        if bracket:
            shell.variables.forget([name])
        else:
            shell.variables.unset(name)
    return True


def _set(shell: Shell, words: list[Text], span: Span) -> Status:
    texts = [word.text for word in words]
    _switch_allexport(shell, texts)
    if "--" in texts:
        shell.set_arguments(words[texts.index("--") + 1 :], span)
    elif texts and not texts[0].startswith(("-", "+")):
        shell.set_arguments(words, span)
    return True


def _switch_allexport(shell: Shell, arguments: list[str]) -> None:
    """`-a` and `-o allexport` turn it on, and the same with a plus turn it off."""
    words = iter(arguments)
    for word in words:
        if word == "--" or not word.startswith(("-", "+")):
            return
        long_name = next(words, "") if word.endswith("o") else ""
        if "a" in word or long_name == "allexport":
            shell.exports_all = word.startswith("-")


def _shift(shell: Shell, words: list[Text], span: Span) -> Status:
    arguments = shell.arguments
    count = words[0].text if words else "1"
    if re.fullmatch("[0-9]{1,4}", count) and not any(item.splits for item in arguments[: int(count)]):
        shell.set_arguments(arguments[int(count) :], span)
    else:
        shell.set_arguments(None, span)
    return None


def _cd(name: str, shell: Shell, words: list[Text], span: Span) -> Status:
    target = next((word for word in words if word.text not in ("-L", "-P", "--")), None)
    if target is None:
        folder = unknown_text(span, "$PWD")
    elif target.text in ("", "-") or name == "popd":
        folder = Text(symbol("$PWD"), target.place)
    else:
        folder = Text(resolve(shell.folder, target.text), target.place)
    shell.record([Text(name, span), *words], span)
    shell.variables.set(FOLDER, folder)
    return None


def _getopts(shell: Shell, words: list[Text], span: Span) -> Status:
    names = ["OPTARG", "OPTIND"]
    if len(words) > 1 and words[1].text.isidentifier():
        names.append(words[1].text)
    for name in names:
        shell.variables.set(name, unknown_text(span, f"${name}"))
    return None


def _let(shell: Shell, words: list[Text], span: Span) -> Status:
    status: Status = False
    for word in words:
        status = arithmetic.truth(shell.calculate(word.text, span))
    return status


def _leave(kind: str, shell: Shell, words: list[Text], span: Span) -> Status:
    status = None
    if words and words[0].text.isdigit():
        status = words[0].text == "0"
    if kind == "return" and status is False:
        shell.leaving = "error"
    elif kind in ("exit", "return") or shell.context.loops:
        shell.leaving = kind
    return status


BUILTINS: dict[str, Callable[[Shell, list[Text], Span], Status]] = {
    **{name: partial(declarations.declare_words, name) for name in declarations.DECLARERS},
    **{name: partial(_leave, name) for name in ("exit", "return", "break", "continue")},
    **{name: partial(_cd, name) for name in ("cd", "pushd", "popd")},
    "unset": _unset,
    "set": _set,
    "shift": _shift,
    "read": lambda *line: standard_input.read(*line),
    "mapfile": lambda *line: standard_input.mapfile(*line),
    "readarray": lambda *line: standard_input.mapfile(*line),
    "getopts": _getopts,
    "let": _let,
    ":": lambda *_: True,
    "true": lambda *_: True,
    "false": lambda *_: False,
    "test": lambda shell, words, _: conditions.single_bracket(shell, words),
    "[": lambda shell, words, _: conditions.single_bracket(shell, words[:-1]),
}
