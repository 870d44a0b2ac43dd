"""Follows a script into the code that it hands to `source`, `eval` or another shell."""

from __future__ import annotations

from gpulint.base.lazy_regex import regex
from gpulint.base.tuples import NamedTuple
from gpulint.shell.commands import Command
from gpulint.shell.evaluation.state import WAYS_OUT, Shell
from gpulint.shell.variables import ARGUMENTS, STDIN, Variable
from gpulint.text.source import Origin, Source, Span
from gpulint.text.symbolic import Text, as_symbol, is_known, show
from gpulint.workspace.named_files import is_setup_file, resolve, script_path

SHELLS = frozenset(("bash", "sh", "dash", "ksh"))
_STREAMS = regex(r"/dev/(null|stdin|fd/)")
_SHELL_SHEBANG = regex(r"#!.*\b(ba)?sh\b")
_TAKES_A_VALUE = regex(r"--rcfile|--init-file|-\w*[oO]")
_LONGEST_SCRIPT = 2**18


class _ShellLine(NamedTuple):
    flags: str  # the letters of its short options
    operands: list[Text]


def source(shell: Shell, command: Command) -> None:
    if len(command.words) < 2:
        return
    path = resolve(shell.folder, command.words[1].text)
    if is_setup_file(path):
        return
    if path.startswith("/dev/") and not _STREAMS.match(path):
        shell.exceed(f"it sources the device {show(path)}, which may never end")
    origin = shell.written(path) or shell.host.files.read_own(path)
    if origin is None or not is_known(origin.text[:1]):
        shell.has_unread_settings = True
        variables = shell.variables
        variables.forget([name for name, variable in variables.current.items() if _is_own(shell, name, variable)])
        return
    command.is_followed = True
    shell.enter(origin, lambda: _run_sourced(shell, command, origin), command.span)


def _is_own(shell: Shell, name: str, variable: Variable) -> bool:
    """A known value that the script set, and that a settings file which cannot be read may replace."""
    if not name.isidentifier() or variable.value is shell.host.environment.get(name):
        return False
    return not isinstance(variable.value, Text) or as_symbol(variable.value.text) is None


def _run_sourced(shell: Shell, command: Command, origin: Origin) -> None:
    variables = shell.variables
    arguments = command.words[2:]
    escapes = len(shell.escapes)
    was_sourced = shell.in_sourced_file
    saved = {"BASH_SOURCE": variables.current.get("BASH_SOURCE")}
    variables.set("BASH_SOURCE", _own_name(origin, command.words[1], command.span))
    if arguments:
        saved[ARGUMENTS] = variables.current.get(ARGUMENTS)
        shell.set_arguments(arguments, command.span)
    shell.in_sourced_file = True
    shell.run_code(origin, command.span)
    shell.land(("return", "error"), escapes)
    shell.in_sourced_file = was_sourced
    for name, variable in saved.items():
        variables.put(name, variable)


def _own_name(origin: Origin, as_written: Text, span: Span) -> Text:
    if isinstance(origin, Source):
        return script_path(origin, span)
    return as_written


def run_shell(shell: Shell, command: Command) -> None:
    """`bash -c CODE`, `bash FILE`, or `bash` with code on its standard input."""
    flags, operands = _read_shell_line(command.words[1:])
    if "n" in flags:  # only checks the syntax
        return
    if "c" in flags and operands:
        name, *arguments = operands[1:] or command.words[:1]
        _run_child(shell, command, operands[0], name, arguments)
    elif operands and "s" not in flags:
        run_script(shell, command, operands, needs_shebang=False)
    elif command.stdin and not as_symbol(command.stdin.text.strip()):
        _run_child(shell, command, command.stdin, command.words[0], operands)


def _read_shell_line(words: list[Text]) -> _ShellLine:
    flags = ""
    while words and words[0].text.startswith("-") and is_known(words[0].text):
        option = words.pop(0).text
        if not option.startswith("--"):
            flags += option
        if words and _TAKES_A_VALUE.fullmatch(option):
            words.pop(0)
    return _ShellLine(flags, words)


def run_script(shell: Shell, command: Command, words: list[Text], *, needs_shebang: bool) -> None:
    path = resolve(shell.folder, words[0].text)
    origin: Origin | None = shell.written(path)
    if origin is None and shell.host.is_job:
        origin = shell.host.files.read_own(path, _LONGEST_SCRIPT)
    if origin is None:
        return
    if needs_shebang and not _SHELL_SHEBANG.match(origin.text):
        return
    _run_child(shell, command, origin, _own_name(origin, words[0], command.span), words[1:])


def _run_child(shell: Shell, command: Command, origin: Origin, name: Text, arguments: list[Text]) -> None:
    command.is_followed = True
    in_other_script = shell.context.in_other_script or isinstance(origin, Source)

    def run() -> None:
        functions = dict(shell.functions)
        outer_traps = shell.traps
        shell.traps = {}
        escapes = len(shell.escapes)
        with shell.subshell(parent=command, in_other_script=in_other_script):
            shell.variables.shell = command.number + 1
            shell.variables.set("0", name)
            shell.variables.set(STDIN, None)
            shell.set_arguments(arguments, command.span)
            shell.run_code(origin, command.span)
            shell.land(WAYS_OUT, escapes)
            shell.run_traps()
        shell.functions = functions
        shell.traps = outer_traps

    shell.enter(origin, run, command.span)
