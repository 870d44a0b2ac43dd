"""Reads a notebook as one script, as if its cells were run from top to bottom."""

from __future__ import annotations

from gpulint.errors import GpulintError
from gpulint.frontends.embedding import EmbeddedScript
from gpulint.frontends.interface import Context, Reading
from gpulint.frontends.notebook.cells import read_notebook
from gpulint.frontends.notebook.kernel import SHELLS, Kernel
from gpulint.frontends.oci_sdk import may_call_oci
from gpulint.frontends.python import may_submit
from gpulint.python.builtin_parser import syntax_tree
from gpulint.text.source import Source, Span
from gpulint.text.symbolic import Text


def read(source: Source, context: Context) -> Reading:
    reading = Reading()
    try:
        notebook = read_notebook(source)
    except GpulintError as error:
        reading.errors.append(str(error))
        return reading
    kernel = Kernel(EmbeddedScript(Span(source, 0, 0)))
    for cell in notebook.cells:
        if notebook.language in SHELLS:
            kernel.script.run(cell)
        elif notebook.language in ("python", "python3"):
            kernel.run_cell(cell)
    kernel.script.read_into(reading, context)
    _read_python(reading, kernel.python, Span(source, 0, 0), context)
    reading.comments += kernel.comments
    return reading


def _read_python(reading: Reading, cells: list[Text], start: Span, context: Context) -> None:
    """A cell that is not valid Python does not run, and does not stop the others."""
    everything = "\n".join(cell.text for cell in cells)
    if not (may_call_oci(everything) or may_submit(everything)):
        return
    from gpulint.frontends.oci_sdk import reader as oci_sdk
    from gpulint.frontends.python import reader as python

    program = Text.join("\n", [cell for cell in cells if syntax_tree(cell.text) or may_submit(cell.text)], start)
    oci_sdk.read_python(reading, program, context)
    python.read_python(reading, program, context)
