"""What commands print. A few utilities are computed; the output of any other is an unknown tied to its command."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.base.values import parse_integer
from gpulint.shell.commands import Command
from gpulint.shell.evaluation import arithmetic, braces, redirection, storage
from gpulint.shell.evaluation.state import Shell
from gpulint.shell.syntax.words import unescape
from gpulint.shell.variables import FOLDER, STDIN
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, as_symbol, is_known, symbol, unknown_text
from gpulint.workspace.named_files import real_folder, resolve

_SILENT = frozenset(("sleep", "mkdir", "rm", "touch", "chmod", "wait", "trap", "shopt", "ulimit", "umask"))


def run(shell: Shell, command: Command) -> None:
    name = command.name
    arguments = command.words[1:]
    if name == "printf" and len(arguments) > 2 and arguments[0].text == "-v":
        printed = _printf(shell, arguments[2:], command.span) or _unknown_output(command)
        storage.write_named(shell, arguments[1].text, printed)
    elif name == "tee":
        _tee(shell, command)
    elif name in ("sed", "perl") and any(re.match(r"-\w*i", word.text) for word in arguments):
        _edit_in_place(shell, command)
    elif name in ("cp", "mv") and len(arguments) > 1:  # the target is no longer what is on disk
        shell.write_file(resolve(shell.folder, arguments[-1].text), _unknown_output(command))
    elif shell.is_capturing and name not in _SILENT:
        shell.emit(_computed_output(shell, command) or _unknown_output(command))


def copy_input(shell: Shell, span: Span) -> None:
    """`$(< file)`"""
    shell.emit(shell.variables.text(STDIN) or Text("", span))


def _tee(shell: Shell, command: Command) -> None:
    if command.stdin is None:
        shell.emit(_unknown_output(command))
        return
    appends = any(word.text == "-a" for word in command.words)
    for target in _operands(command.words[1:]):
        redirection.write(shell, target, command.stdin, appends=appends)
    shell.emit(command.stdin)


def _edit_in_place(shell: Shell, command: Command) -> None:
    """The files are no longer what was written, or what is on disk."""
    for word in command.words[1:]:
        path = resolve(shell.folder, word.text)
        if word is command.words[-1] or shell.written(path):
            shell.write_file(path, _unknown_output(command))


def _computed_output(shell: Shell, command: Command) -> Text | None:
    if command.name not in _UTILITIES:
        return None
    return _UTILITIES[command.name](shell, command.words[1:], command.span)


def _unknown_output(command: Command) -> Text:
    shown = command.name[:30]
    if len(command.words) > 1:
        shown += " ..."
    return Text(symbol(f"$({shown})", producer=command), command.span)


def _line(text: Text) -> Text:
    return Text.of([(text.text, text.place), ("\n", text.span)], text.span)


def _operands(arguments: list[Text]) -> list[Text]:
    return [word for word in arguments if not word.text.startswith("-")]


def _echo(shell: Shell, arguments: list[Text], span: Span) -> Text:
    flags = ""
    while arguments and re.fullmatch("-[neE]+", arguments[0].text):
        flags += arguments[0].text
        arguments = arguments[1:]
    text = Text.join(" ", arguments, span)
    if "e" in flags:
        text = _unescaped(text)
    if "n" in flags:
        return text
    return _line(text)


def _unescaped(text: Text) -> Text:
    parts = [Text(unescape(part.text), part.span) for part in text.words(r"(?s)\\x..|\\[0-7]{3}|\\.?|[^\\]+")]
    return Text.join("", parts, text.span)


def _printf(shell: Shell, arguments: list[Text], span: Span) -> Text | None:
    if arguments and arguments[0].text == "--":
        arguments = arguments[1:]
    if not arguments:
        return None
    chunks = _unescaped(arguments[0]).words(r"%[-0-9.]*.?|[^%]+")
    values = arguments[1:]
    output: list[Text] = []
    while True:  # the format is used again for as long as it takes values
        values_before = len(values)
        output += [_formatted(chunk, values, span) for chunk in chunks]
        shell.spend(len(chunks) // 8)
        if len(values) in (0, values_before):
            return Text.join("", output, span)


def _formatted(chunk: Text, values: list[Text], span: Span) -> Text:
    """One stretch of a format. A conversion takes the first of the values."""
    if chunk.text == "%%":
        return chunk.slice(1)
    if not chunk.text.startswith("%"):
        return chunk
    value = Text("", span)
    if values:
        value = values.pop(0)
    if chunk.text == "%s" or (chunk.text == "%d" and as_symbol(value.text)):
        return value
    number = parse_integer(value.text)
    if number is not None and re.fullmatch("%0?[0-9]?d", chunk.text):
        return Text(chunk.text % number, value.span)
    return unknown_text(value.span)


def _cat(shell: Shell, arguments: list[Text], span: Span) -> Text | None:
    if any(word.text.startswith("-") and word.text != "-" for word in arguments):
        return None
    stdin = shell.variables.text(STDIN) or unknown_text(span)
    if not arguments:
        return stdin
    contents = []
    for word in arguments:
        if word.text == "-":
            contents.append(stdin)
        else:
            contents.append(redirection.content_of(shell, word))
    return Text.join("", contents, span)


def _seq(shell: Shell, arguments: list[Text], span: Span) -> Text | None:
    texts = [word.text for word in arguments]
    if not 1 <= len(texts) <= 3 or not all(map(arithmetic.as_sum, texts)):
        return None
    first_text = texts[0] if len(texts) > 1 else "1"
    step = parse_integer(texts[1]) if len(texts) == 3 else 1
    if not step:
        return None
    first = parse_integer(first_text)
    last = parse_integer(texts[-1])
    if first is None or last is None:
        return Text(symbol("$(seq ...)", progression=(first_text, step), sources=tuple(texts)), span)
    numbers = braces.progression(shell, braces.inclusive_range(first, last, step), span)
    return Text("".join(f"{number}\n" for number in numbers), span)


def _expr(shell: Shell, arguments: list[Text], span: Span) -> Text | None:
    if not all(word.text in ("+", "-", "*", "/", "%") or arithmetic.as_sum(word.text) for word in arguments):
        return None
    terms = [word.text.lstrip("0") or "0" for word in arguments]  # to expr, a leading 0 does not mean octal
    total = shell.calculate(" ".join(terms), span)
    return _line(Text(arithmetic.as_text(total, "$(expr ...)"), span))


def _dirname(shell: Shell, arguments: list[Text], span: Span) -> Text | None:
    paths = _operands(arguments)
    if len(paths) != 1:
        return None
    folder, slash, name = paths[0].text.rstrip("/").rpartition("/")
    if is_known(name) and name != "..":
        return _line(Text(folder or slash or ".", span))
    unknown = as_symbol(name)
    if name == ".." or (unknown and unknown.is_filled and unknown.role):
        return _line(Text(f"{paths[0].text}/..", span))
    return None


def _basename(shell: Shell, arguments: list[Text], span: Span) -> Text | None:
    if not 1 <= len(arguments) <= 2 or arguments[0].text.startswith("-"):
        return None
    name = arguments[0].text.rstrip("/").rpartition("/")[2]
    suffix = "".join(word.text for word in arguments[1:])
    if name == ".." or not is_known(name + suffix):
        return None
    return _line(Text(name.removesuffix(suffix), span))


def _realpath(shell: Shell, arguments: list[Text], span: Span) -> Text | None:
    paths = _operands(arguments)
    if len(paths) != 1:
        return None
    return _line(Text(resolve(shell.folder, paths[0].text), span))


def _pwd(shell: Shell, arguments: list[Text], span: Span) -> Text:
    return _line(shell.variables.text(FOLDER) or Text(shell.folder, span))


def _git(shell: Shell, arguments: list[Text], span: Span) -> Text | None:
    if [word.text for word in arguments] != ["rev-parse", "--show-toplevel"]:
        return None
    return _line(Text(real_folder(shell.host.files.root), span))


_UTILITIES: dict[str, Callable[[Shell, list[Text], Span], Text | None]] = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "seq": _seq,
    "expr": _expr,
    "dirname": _dirname,
    "basename": _basename,
    "realpath": _realpath,
    "readlink": _realpath,
    "pwd": _pwd,
    "git": _git,
}
