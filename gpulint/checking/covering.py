"""Any file of a workflow gives the jobs of them all, so a run need not work them out again for each.

A front end names the files that a check has covered. One of them is still checked if that could add anything:
only a file's own check offers fixes in it, and judges its ignore comments.
"""

from __future__ import annotations

import os.path
from typing import TYPE_CHECKING

from gpulint.checking.discovery import Claimed, Target
from gpulint.errors import GpulintError
from gpulint.findings import FileResult

if TYPE_CHECKING:
    from gpulint.checking.session import Session


class Covered:
    """The files that the results so far have covered."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._coverers: dict[str, Target] = {}  # by the absolute path of the covered file

    def add(self, target: Target, result: FileResult) -> None:
        for path in result.covered:
            self._coverers[path] = target

    def holds(self, target: Target) -> bool:
        if not self._coverers or self._session.workspace.has_buffer(target.path):
            return False
        coverer = self._coverers.get(os.path.abspath(target.path))
        if coverer is None:
            return False
        try:
            with self._session.errors_of(target.path):
                return self._is_read_alike(target, coverer)
        except GpulintError:  # its own check will report that
            return False

    def _is_read_alike(self, target: Target, coverer: Target) -> bool:
        session = self._session
        if session.config_of(target.path) is not session.config_of(coverer.path):
            return False
        own, other = session.load(target), session.load(coverer)
        if not isinstance(own, Claimed) or not isinstance(other, Claimed):
            return False
        return own.front_ends == other.front_ends and "gpulint" not in own.source.text.lower()
