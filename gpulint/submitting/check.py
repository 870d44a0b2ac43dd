"""Checks the job that an sbatch command line submits."""

from __future__ import annotations

import os
import shlex
import sys

from gpulint.base import limits
from gpulint.base.colour import shows_colour
from gpulint.checking.discovery import Claimed, CommandLine
from gpulint.checking.options import Options
from gpulint.checking.session import Session
from gpulint.errors import GpulintError
from gpulint.findings import FileResult, Report
from gpulint.frontends.interface import Submission
from gpulint.report import Style
from gpulint.report.text import render
from gpulint.slurm.options.setting import Setting
from gpulint.slurm.steps import read_components
from gpulint.submitting.verdicts import FAILED, HAS_ERRORS, NEEDS_STDIN, PASSES, Verdict
from gpulint.text.source import STDIN, Source, Span, too_large
from gpulint.text.symbolic import Text, symbol_scope
from gpulint.workspace.workspace import Workspace

_SUBMIT_NOTHING = frozenset(("help", "usage", "version"))
_PROGRAM = "sbatch"


def check_submission(words: list[str], *, has_stdin: bool) -> Verdict:
    session = Session(Options(), Workspace(start_folder=os.getcwd()))
    try:
        with session.errors_of(_PROGRAM):
            return _check(words, has_stdin, session)
    except GpulintError as error:
        return Verdict(FAILED, str(error))


def _check(words: list[str], has_stdin: bool, session: Session) -> Verdict:
    line = Source("command line", shlex.join([_PROGRAM, *words]), is_file=False)
    typed = _placed_words(words, line)
    reader = session.linter(session.config_of(".")).reader
    table = reader.cluster(reader.choice.site if reader.choice else None).table("sbatch")
    with symbol_scope():
        components = read_components(typed, table)
    settings = {setting.name: setting for component in components for setting in component.settings}
    if settings.keys() & _SUBMIT_NOTHING:
        return Verdict(PASSES)
    script_words = components[-1].rest
    if "wrap" in settings:
        script = _wrapped_script(settings["wrap"])
    elif script_words:
        script = session.workspace.require(words[-len(script_words)])
    elif components[-1].is_open:
        return Verdict(FAILED, "gpulint cannot tell where its options end")
    elif has_stdin:
        script = _script_on_stdin()
    else:
        return Verdict(NEEDS_STDIN)
    submission = Submission(Span(line, 0, len(_PROGRAM)), script_words)
    command_line = CommandLine(line, typed[: len(typed) - len(script_words)], submission)
    return _verdict(session.check_claimed(Claimed(script, ("shell",), command_line)))


def _placed_words(words: list[str], line: Source) -> list[Text]:
    placed = []
    start = len(_PROGRAM) + 1
    for word in words:
        text = Source("", word).text
        quoted = Source("", shlex.quote(word)).text
        margin = 1 if quoted == f"'{text}'" else 0
        placed.append(Text(text, Span(line, start + margin, start + len(quoted) - margin)))
        start += len(quoted) + 1
    return placed


def _wrapped_script(wrap: Setting) -> Source:
    code = wrap.text.text if wrap.text else ""
    return Source("--wrap", f"#!/bin/sh\n{code}\n", is_file=False)


def _script_on_stdin() -> Source:
    data = os.pread(0, limits.FILE_BYTES + 1, 0)  # leaves the position at the start, for sbatch
    if len(data) > limits.FILE_BYTES:
        raise too_large(STDIN, limits.FILE_BYTES)
    script = Source.decode(STDIN, data)
    script.is_file = False
    return script


def _verdict(result: FileResult) -> Verdict:
    """After a failure nothing that was found is certain enough to stop a job."""
    if result.errors:
        return Verdict(FAILED, result.errors[0])
    if not result.findings:
        return Verdict(PASSES)
    text = render(Report([result]), Style(shows_colour(sys.stderr), False, ()))
    if any(finding.severity == "error" for finding in result.findings):
        return Verdict(HAS_ERRORS, text)
    return Verdict(PASSES, text)
