"""Runs one simple command: a function, a builtin, another shell, a wrapper or a program."""

from __future__ import annotations

from functools import partial

from gpulint.shell.commands import Command, Wrapped
from gpulint.shell.evaluation import (
    assignments,
    builtins,
    declarations,
    other_scripts,
    redirection,
    traps,
    utilities,
    xargs,
)
from gpulint.shell.evaluation.state import Code, Shell, Status
from gpulint.shell.syntax import nodes
from gpulint.shell.syntax.words import check_nesting
from gpulint.shell.variables import ARGUMENTS, FOLDER, Variable
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, as_symbol, unknown_at, unknown_text
from gpulint.workspace.named_files import resolve


def run_simple(shell: Shell, node: nodes.Simple) -> Status:
    span = Span(shell.origin, max(node.start, 0), max(node.end, 0), shell.via)
    if node.name in declarations.DECLARERS:
        return declarations.declare(shell, node.name, node.words[1:])
    words = _expand(shell, node.words)
    if not words:
        return _run_assignments(shell, node, span)
    if not node.assignments and not node.redirects:
        return _run_named(shell, words, span)
    saved = [(assignment.name, shell.variables.current.get(assignment.name)) for assignment in node.assignments]
    _export_for_command(shell, node.assignments)
    status = redirection.apply(shell, node.redirects, lambda: _run_named(shell, words, span))
    for name, variable in reversed(saved):
        shell.variables.put(name, variable)
    return status


def _run_assignments(shell: Shell, node: nodes.Simple, span: Span) -> Status:
    """A command with no words. It has the status of any command that its values run."""
    commands_before = len(shell.commands)
    for assignment in node.assignments:
        assignments.assign(shell, assignment)
    if node.redirects:
        redirection.apply(shell, node.redirects, lambda: utilities.copy_input(shell, span))
        return None
    if len(shell.commands) > commands_before:
        return None
    return True


def _export_for_command(shell: Shell, prefix: list[nodes.Assignment]) -> None:
    for assignment in prefix:
        assignments.assign(shell, assignment, export=True)
        value = shell.variables.text(assignment.name)
        if value:
            shell.exports.append((assignment.name, value))


def _expand(shell: Shell, items: list[nodes.Word | nodes.Assignment]) -> list[Text]:
    words: list[Text] = []
    for item in items:
        if isinstance(item, nodes.Assignment):
            words.append(_assignment_as_word(shell, item))
            continue
        fields = shell.fields(item)
        if not fields and len(words) > 1 and _is_blank_value(item, words[-1].text):
            fields = [unknown_at(Span(shell.origin, item.start, item.end), splits=True)]
        words += fields
    shell.spend(len(words) // 8)
    return words


def _assignment_as_word(shell: Shell, assignment: nodes.Assignment) -> Text:
    """An argument of `eval`, `let` or `alias`."""
    span = Span(shell.origin, assignment.start, assignment.end)
    sign = "+=" if assignment.appends else "="
    head = Text(assignment.name + sign, span)
    if isinstance(assignment.value, nodes.Word):
        return Text.join("", (head, shell.string(assignment.value)), span)
    return Text.join("", (head, unknown_text(span)), span)


def _is_blank_value(word: nodes.Word, previous: str) -> bool:
    """`--size $N` with N left blank is a template to fill in, not an option that swallows the next word."""
    if not previous.startswith("-") or "=" in previous or len(word.parts) != 1:
        return False
    part = word.parts[0]
    return isinstance(part, nodes.Parameter) and part.subscript is None and part.name not in "@*"


def _run_named(shell: Shell, words: list[Text], span: Span) -> Status:
    function = shell.functions.get(words[0].text)
    if function is None:
        return _run_words(shell, words, span)
    key = id(function.node)
    if key in shell.costly:
        shell.is_sampled = True
        shell.variables.forget(shell.costly[key])
        shell.record_unknown(span)
        shell.emit(unknown_text(span))
        return None
    steps_before = shell.steps_left
    time_before = len(shell.variables.log)
    status = shell.enter(key, partial(_call, shell, function, words[1:], span), span)
    if shell.is_costly(steps_before):
        shell.costly[key] = [name for name in shell.variables.written_since(time_before) if name.isidentifier()]
    return status


def _call(shell: Shell, function: Code, arguments: list[Text], span: Span) -> Status:
    escapes = len(shell.escapes)
    shell.locals.append({ARGUMENTS: shell.variables.current[ARGUMENTS]})
    shell.set_arguments(arguments, span)
    with shell.reading(function.origin, span):
        status = shell.run(function.node)
    if len(shell.escapes) > escapes:  # it may have returned earlier, with another status
        status = None
    shell.land(("return", "error"), escapes)
    for name, variable in shell.locals.pop().items():
        shell.variables.put(name, variable)
    return status


def _run_words(shell: Shell, words: list[Text], span: Span) -> Status:
    """Run a builtin or a program, passing over any function of that name."""
    unknown = as_symbol(words[0].text)
    if unknown and unknown.default:  # `${PYTHON:-python} train.py`
        words = (unknown.default.words() or words[:1]) + words[1:]
    name = words[0].text
    if name in builtins.BUILTINS:
        return builtins.BUILTINS[name](shell, words[1:], span)
    if name == "eval":
        shell.run_code(Text.join(" ", words[1:], span), span)
    elif name in ("exec", "command", "builtin"):
        _run_prefixed(shell, name, words[1:], span)
    else:
        _run_program(shell, shell.record(words, span))
    return None


def _run_prefixed(shell: Shell, prefix: str, words: list[Text], span: Span) -> None:
    if not words or words[0].text.startswith("-"):
        shell.emit(unknown_text(span))
        return
    _run_words(shell, words, span)
    if prefix == "exec":
        shell.leaving = "exit"


def _run_program(shell: Shell, command: Command) -> None:
    program = command.words[0].text
    if program in ("source", "."):
        other_scripts.source(shell, command)
    elif command.name in other_scripts.SHELLS:
        other_scripts.run_shell(shell, command)
    elif program == "trap":
        traps.note(shell, command)
    elif command.name == "xargs":
        xargs.run(shell, command, lambda words: _run_wrapped(shell, command, Wrapped(words)))
    elif wrapped := shell.host.unwrap(command):
        _run_wrapped(shell, command, wrapped)
    elif "/" in program:
        other_scripts.run_script(shell, command, command.words, needs_shebang=True)
    if not command.is_followed:
        utilities.run(shell, command)


def _run_wrapped(shell: Shell, command: Command, wrapped: Wrapped) -> None:
    command.is_followed = True
    shell.depth += 1
    check_nesting(shell.depth // 2)
    with shell.subshell(parent=command):
        for name, value in wrapped.environment.items():
            if value is None:
                shell.variables.put(name, None)
            else:
                shell.variables.put(name, Variable(value, exported=True))
        if wrapped.folder:
            shell.variables.set(FOLDER, Text(resolve(shell.folder, wrapped.folder.text), wrapped.folder.span))
        _run_words(shell, wrapped.words, wrapped.words[0].place._replace(via=command.span))
    shell.depth -= 1
