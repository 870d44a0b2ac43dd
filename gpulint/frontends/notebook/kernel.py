"""What IPython does with a cell, as far as a shell is involved."""

from __future__ import annotations

import re

from gpulint.base.lazy_regex import regex
from gpulint.frontends.embedding import EmbeddedScript
from gpulint.frontends.notebook.python_names import PythonNames
from gpulint.frontends.texts import stripped, substituted
from gpulint.text.source import Span
from gpulint.text.symbolic import Text

_CELL_MAGIC = regex(r"\s*%%(?P<name>[\w!]+)(?P<arguments>.*)\n?")
_LINE_MAGIC = regex(
    r"(?m)^(?P<indent>[ \t]*)(?P<target>[\w, ]+=[ \t]*)?(?:!!?|%(?P<name>\w+)[ \t]*)(?!=)(?P<rest>(?:\\\n|.)*)"
)
SHELLS = ("bash", "sh", "zsh", "shell")
_PYTHON_CELLS = ("time", "timeit", "capture")
_SHELL_LINES = (None, "sx", "system")
_SLURM_MAGICS = ("sbatch", "srun", "salloc")


class Kernel:
    """Give it a notebook's cells in order."""

    def __init__(self, script: EmbeddedScript) -> None:
        self.script = script
        self.names = PythonNames()
        self.comments: list[Span] = []
        self.python: list[Text] = []  # each cell of Python, without its magics

    def run_cell(self, cell: Text) -> None:
        magic = _CELL_MAGIC.match(cell.text)
        if magic is None:
            self._run_python(cell)
            return
        name, body = magic["name"], cell.slice(magic.end())
        arguments = self.names.filled_in(stripped(cell.slice(*magic.span("arguments"))))
        if name in _PYTHON_CELLS:
            self._run_python(body)
        elif name in SHELLS or (name == "script" and arguments.text.endswith(SHELLS)):
            self.script.run_in_new_shell(body)
        elif name in ("writefile", "file"):
            self._write_file(arguments.words(), body)
        elif name == "sbatch":
            self.script.write(cell.slice(*magic.span("name")), " ", arguments)
            self.script.write_input(body)

    def _write_file(self, words: list[Text], content: Text) -> None:
        if not words:
            return
        appends = words[0].text in ("-a", "--append")
        self.script.write("cat >> " if appends else "cat > ")
        self.script.write_quoted(words[-1].words(r"[^'\"]+|$")[0])
        self.script.write_input(content)

    def _run_python(self, cell: Text) -> None:
        """A magic at the top level sees the constants above it. One in a loop or a function sees none set there."""
        self.python.append(_without_magics(cell))
        start = 0
        for magic in _LINE_MAGIC.finditer(cell.text):
            if not magic["indent"]:
                self._run_stretch(cell.slice(start, magic.end()))
                start = magic.end()
        self._run_stretch(cell.slice(start))

    def _run_stretch(self, stretch: Text) -> None:
        code = _without_magics(stretch)
        self.comments += [comment.place for comment in code.words(r"(?m)^[ \t]*#.*")]
        self.names.run(code)
        for magic in _LINE_MAGIC.finditer(stretch.text):
            self._run_magic(magic, stretch)

    def _run_magic(self, magic: re.Match[str], cell: Text) -> None:
        name, rest = magic["name"], self.names.filled_in(cell.slice(*magic.span("rest")))
        if name in _SHELL_LINES:
            self.script.run_in_new_shell(rest)
        elif name in _SLURM_MAGICS:
            self.script.run_in_new_shell(Text.join(" ", [cell.slice(*magic.span("name")), rest], rest.place))
        elif name == "cd":
            self.script.change_folder(stripped(rest))
        elif name in ("env", "set_env") and (setting := re.match(r"(\w+)[= ]", rest.text)):
            self.script.export(setting[1], stripped(rest.slice(setting.end())))
        elif name in ("run", "store"):
            self.names.has_unseen = True


def _without_magics(code: Text) -> Text:
    """Python that parses, and that sets the same names."""

    def stand_in(magic: re.Match[str], written: Text) -> Text:
        return Text(f"{magic['indent']}{magic['target'] or ''}magic()", written.place)

    return substituted(code, _LINE_MAGIC, stand_in)
