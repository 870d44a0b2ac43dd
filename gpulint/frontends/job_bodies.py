"""Shell code that stands for what a Python tool has its job run."""

from __future__ import annotations

import os.path
import shlex

from gpulint.text.source import Span
from gpulint.text.symbolic import Text, unknown_at


def running_program(path: str, span: Span) -> Text:
    """From its own folder, with any arguments."""
    program = shlex.quote(f"./{os.path.basename(path)}")
    return Text(f'python {program} "$@"', span)


def unseen_setup(span: Span) -> Text:
    """Lines that may load any software, and set any variable."""
    return Text.join(" ", [Text("source", span), unknown_at(span)], span)
