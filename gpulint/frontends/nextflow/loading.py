"""Reads and tokenizes the files of a pipeline, and keeps what could not be read."""

from __future__ import annotations

import functools
import os.path
from collections.abc import Callable, Hashable
from typing import TypeVar

from gpulint.base.tuples import NamedTuple
from gpulint.facts.problems import Problem
from gpulint.frontends.interface import job_not_read
from gpulint.frontends.nextflow.groovy.lexer import Comment, GroovyError, tokenize
from gpulint.frontends.nextflow.groovy.nodes import Block
from gpulint.text.source import Source, Span
from gpulint.workspace.named_files import Files

T = TypeVar("T")

LARGEST_FILE = 2**20


class Syntax(NamedTuple):
    block: Block
    comments: list[Comment]
    error: GroovyError | None = None


@functools.lru_cache(maxsize=2048)
def syntax_of(text: str) -> Syntax:
    """It holds offsets and no Source, so the checks of a pipeline's many files can share it."""
    try:
        if len(text) > LARGEST_FILE:
            raise GroovyError(f"it is larger than the limit of {LARGEST_FILE // 2**20} MB", 0)
        tokens = tokenize(text)
    except GroovyError as error:
        return Syntax(Block(0, 0, ()), [], error.with_traceback(None))
    return Syntax(Block(0, len(text), tokens.root.children), tokens.comments)


def syntax_problem(source: Source) -> Problem | None:
    error = syntax_of(source.text).error
    if error is None:
        return None
    span = Span(source, error.offset, error.offset + 1)
    return job_not_read(span, os.path.basename(source.path), error.cause, "mend the file, and check it again")


def beside(path: str, name: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(path), name))


class Loader:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.workspace = files.workspace
        self.checked = files.script
        self.checked_path = os.path.normpath(files.script.path)
        saved = self.workspace.read(self.checked.path)
        self._is_checked_saved = saved is not None and saved.text == self.checked.text

    def is_checked(self, path: str) -> bool:
        return os.path.abspath(path) == os.path.abspath(self.checked_path)

    def exists(self, path: str) -> bool:
        return self.is_checked(path) or self.workspace.is_file(path)

    def read(self, path: str) -> Source | None:
        self.workspace.stamp(path)  # whatever is being kept depends on it, even if it was read before
        if self.is_checked(path):
            return self.checked
        return self.files.read_real(path)

    def keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Share a result among the checks of a pipeline's files, unless the checked text is not the saved one."""
        if self._is_checked_saved:
            return self.workspace.keep(("nextflow", key), compute)
        return compute()
