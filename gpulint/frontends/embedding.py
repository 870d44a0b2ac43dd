"""Puts the shell code that another kind of file holds together as one script, each part still at its own place."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from gpulint.frontends.interface import Context, Reading, job_not_read
from gpulint.frontends.shell import runs_slurm_or_oci
from gpulint.frontends.shell.reader import read_code
from gpulint.shell.syntax.grammar import parse
from gpulint.text.source import Span
from gpulint.text.symbolic import Text, is_known

_END_MARK = "END_OF_EMBEDDED_TEXT"


class EmbeddedScript:
    """The words that only join the parts are placed, with no width, at the start of `anchor`."""

    def __init__(self, anchor: Span) -> None:
        self._nowhere = Span(anchor.origin, anchor.start, anchor.start)
        self._pieces: list[tuple[str, Span]] = []
        self._unparsed: list[Text] = []

    def write(self, *parts: str | Text) -> None:
        for part in parts:
            if isinstance(part, str):
                self._pieces.append((part, self._nowhere))
            elif part.text:
                self._pieces.append((part.text, part.place))

    def run(self, code: Text) -> None:
        """Code that does not parse is kept apart, so that it cannot swallow what follows."""
        if parse(code.text).error is None:
            self.write(code, "\n\n")  # the second ends a line that was left open by a backslash
        else:
            self._unparsed.append(code)

    def run_in_new_shell(self, code: Text) -> None:
        with self.new_shell():
            self.run(code)

    @contextlib.contextmanager
    def new_shell(self) -> Iterator[None]:
        self.write("( :\n")
        yield
        self.write(")\n")

    def export(self, name: str, value: Text) -> None:
        if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            self.write(f"export {name}=")
            self.write_quoted(value)
            self.write("\n")

    def change_folder(self, folder: Text) -> None:
        self.write("cd ")
        self.write_quoted(folder)
        self.write("\n")

    def write_quoted(self, value: Text) -> None:
        self.write("'")
        for part in value.words(r"[^']+|'"):
            self.write("'\\''" if part.text == "'" else part)
        self.write("'")

    def write_input(self, content: Text) -> None:
        """Ends a command by giving it this text, exactly, on standard input."""
        line_end = "" if content.text.endswith("\n") else "\n"
        self.write(f" <<'{_END_MARK}'\n", content, f"{line_end}{_END_MARK}\n")

    def read_into(self, reading: Reading, context: Context) -> None:
        if self._pieces:
            read_code(reading, Text.of([("\n", self._nowhere), *self._pieces], self._nowhere), context)
        for code in self._unparsed:
            if is_known(code.text):
                read_code(reading, code, context)
            elif runs_slurm_or_oci(code.text):
                cause = "it is not shell until values that gpulint cannot see are filled in"
                reading.problems.append(job_not_read(code.words()[0].place, "this command", cause))
