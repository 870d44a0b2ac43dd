"""The paths of a command line, and standard input among them."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from gpulint.text.source import STDIN
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from argparse import Namespace


def paths_of(arguments: Namespace, workspace: Workspace) -> list[str]:
    """Standard input becomes a buffer of the workspace, under the name that --stdin-filename gives it."""
    paths: list[str] = arguments.paths
    if not paths:
        paths = [STDIN] if arguments.stdin_filename else ["."]
    if STDIN not in paths:
        return paths
    name = arguments.stdin_filename or STDIN
    workspace.set_buffer(name, _read_stdin())
    return [name if path == STDIN else path for path in paths]


def _read_stdin() -> bytes:
    from gpulint.frontends import registry

    if sys.stdin is None:
        return b""
    largest = max(front_end.size_limit for front_end in registry.front_ends().values())
    return sys.stdin.buffer.read(largest + 1)
