"""Redirections: what a command reads, and the files that a script writes, such as job scripts."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpulint.base.tuples import NamedTuple
from gpulint.shell.evaluation.state import Shell, Status
from gpulint.shell.syntax.nodes import Heredoc, Redirect
from gpulint.shell.variables import STDIN, STDOUT
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, symbol
from gpulint.workspace.named_files import resolve

# A file that grows past these lengths is a log, and what is appended to it is not kept.
_LONGEST_SCRIPT = 2**16
_LONGEST_OTHER_FILE = 2**13


class _Output(NamedTuple):
    operator: str
    target: Text

    @property
    def is_file(self) -> bool:
        return self.operator != ">&" and not self.target.text.startswith("/dev/")


class _Streams(NamedTuple):
    """None leaves a stream as it is."""

    stdin: Text | None
    stdout: _Output | None


def apply(shell: Shell, redirects: list[Redirect], run: Callable[[], Status]) -> Status:
    stdin, stdout = _streams(shell, redirects)
    variables = shell.variables
    stdin_before = variables.current.get(STDIN)
    stdout_before = variables.current.get(STDOUT)
    if stdin:
        variables.set(STDIN, stdin)
    if stdout and stdout.is_file:
        variables.set(STDOUT, Text("", stdout.target.span))
    elif stdout:
        variables.set(STDOUT, None)
    status = run()
    if stdout:
        printed = variables.text(STDOUT)
        if printed:
            write(shell, stdout.target, printed, appends=stdout.operator.endswith(">>"))
        variables.put(STDOUT, stdout_before)
    if stdin:
        variables.put(STDIN, stdin_before)
    return status


def _streams(shell: Shell, redirects: list[Redirect]) -> _Streams:
    stdin = None
    stdout = None
    for redirect in redirects:
        if isinstance(redirect.target, Heredoc):
            stdin = _heredoc(shell, redirect.target)
            continue
        word = shell.string(redirect.target)
        if redirect.operator == "<<<":
            stdin = Text.join("\n", (word, Text("", word.span)), word.span)
        elif redirect.operator == "<" and redirect.descriptor in ("", "0"):
            stdin = content_of(shell, word)
        elif ">" in redirect.operator and redirect.descriptor in ("", "1"):
            stdout = _Output(redirect.operator, word)
    return _Streams(stdin, stdout)


def write(shell: Shell, target: Text, output: Text, *, appends: bool) -> None:
    path = resolve(shell.folder, target.text)
    if appends:
        before = shell.written(path) or Text(symbol("...") + "\n", target.span)
        if _is_log(before.text):
            return
        output = Text.join("", (before, output), output.span)
    shell.write_file(path, output)


def _is_log(content: str) -> bool:
    if content.startswith("#"):
        return len(content) > _LONGEST_SCRIPT
    return len(content) > _LONGEST_OTHER_FILE


def content_of(shell: Shell, name: Text) -> Text:
    """What the script wrote to a file. Data on disk may change before the job runs, so it stays unknown."""
    path = resolve(shell.folder, name.text)
    return shell.written(path) or Text(symbol("...", role="file", sources=(path,)), name.place)


def _heredoc(shell: Shell, heredoc: Heredoc) -> Text:
    body = heredoc.body
    text = shell.joined(body.parts, Span(shell.origin, body.start, body.end))
    if not heredoc.strips_tabs:
        return text
    lines = [text.slice(*match.span(1)) for match in re.finditer(r"\t*([^\n]*\n|[^\n]+)", text.text)]
    return Text.join("", lines, text.span)
