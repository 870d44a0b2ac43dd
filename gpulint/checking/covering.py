"""Any file of a workflow gives the jobs of them all, so a run need not work them out again for each.

A front end names the files that a check has covered. One of them is still checked if that could add anything:
only a file's own check offers fixes in it, and judges its ignore comments.
"""

from __future__ import annotations

import os.path
from collections.abc import Container
from typing import NamedTuple

from gpulint.checking.config import Config
from gpulint.checking.discovery import Claimed
from gpulint.findings import FileResult


class _Check(NamedTuple):
    config: Config
    front_ends: tuple[str, ...]
    path: str


class Covered:
    def __init__(self) -> None:
        self._by_path: dict[str, _Check] = {}
        self.spared_by: dict[str, str] = {}  # each file that needed no check, and the one whose check covered it

    def holds(self, claimed: Claimed, config: Config) -> bool:
        check = self._by_path.get(os.path.abspath(claimed.source.path))
        if check is None or "gpulint" in claimed.source.text.lower():
            return False
        if check.config is not config or check.front_ends != claimed.front_ends:
            return False
        self.spared_by[claimed.source.path] = check.path
        return True

    def add(self, result: FileResult, claimed: Claimed, config: Config, unfixable: Container[str]) -> None:
        """`unfixable` holds the rules that never offer a fix."""
        if result.errors or len(result.sites) > 1:
            return
        with_fixes = {os.path.abspath(finding.path) for finding in result.findings if finding.rule not in unfixable}
        with_jobs = {definition.path for definition in result.shared}
        if not with_fixes <= with_jobs:  # the fix for a default may lie in any file of rules
            return
        for path in result.covered - with_fixes:
            self._by_path[path] = _Check(config, claimed.front_ends, result.path)
