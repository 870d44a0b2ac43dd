"""Findings that a repository has chosen to live with, keyed on path, rule and the text of the line."""

from __future__ import annotations

import json
import os.path
import re
from collections import Counter
from typing import Any

from gpulint.base.tuples import NamedTuple
from gpulint.errors import GpulintError
from gpulint.findings import FileResult, Finding, Report
from gpulint.workspace.workspace import Workspace

FORMAT_VERSION = 1
DEFAULT_PATH = ".gpulint-baseline.json"
_LARGEST = 2**28


class _Entry(NamedTuple):
    path: str
    rule: str
    line: str

    def in_any_encoding(self) -> _Entry:
        """A letter that is not ASCII reads differently once the file is saved in another encoding."""
        return self._replace(line=" ".join(re.sub(r"[^\x00-\x7f]", " ", self.line).split()))


class Baseline:
    """Its paths are relative to its own folder, so it works from any working folder."""

    def __init__(self, path: str, counts: Counter[_Entry]) -> None:
        self.path = path
        self.folder = os.path.dirname(path) or "."
        self.counts = counts
        self._allowed: Counter[_Entry] = Counter()
        for entry, count in counts.items():
            self._allowed[entry.in_any_encoding()] += count

    @classmethod
    def read(cls, path: str, workspace: Workspace) -> Baseline:
        text = workspace.require(path, _LARGEST).text
        try:
            return cls(path, _counts_in(json.loads(text), path))
        except KeyError as error:
            raise GpulintError(f"{path}: not a gpulint baseline: it lacks {error}") from None
        except (ValueError, TypeError, RecursionError, OverflowError) as error:
            raise GpulintError(f"{path}: not a gpulint baseline: {error}") from None

    def hide(self, result: FileResult) -> FileResult:
        seen: Counter[_Entry] = Counter()
        kept = []
        for finding in result.findings:
            entry = self._entry(finding).in_any_encoding()
            seen[entry] += 1
            if seen[entry] > self._allowed[entry]:
                kept.append(finding)
        return result._replace(findings=tuple(kept), baselined=len(result.findings) - len(kept))

    def updated(self, report: Report) -> bytes:
        """The file's new content. Entries stay for files that still exist and were not checked this time."""
        checked = {self._relative(result.path) for result in report.results if not result.errors}
        counts = Counter(self._entry(finding) for finding in report.findings)
        for entry, count in self.counts.items():
            if entry.path not in checked and os.path.exists(os.path.join(self.folder, entry.path)):
                counts[entry] = max(counts[entry], count)
        findings = [{**entry._asdict(), "count": count} for entry, count in sorted(counts.items())]
        return (json.dumps({"version": FORMAT_VERSION, "findings": findings}, indent=1) + "\n").encode()

    def _entry(self, finding: Finding) -> _Entry:
        return _Entry(self._relative(finding.path), finding.rule, " ".join(finding.location.text.split()))

    def _relative(self, path: str) -> str:
        return os.path.relpath(path, self.folder)


def _counts_in(data: Any, path: str) -> Counter[_Entry]:
    if data["version"] != FORMAT_VERSION:
        raise GpulintError(f"{path}: this gpulint reads baseline format {FORMAT_VERSION}, not {data['version']}")
    counts: Counter[_Entry] = Counter()
    for stored in data["findings"]:
        counts[_Entry(stored["path"], stored["rule"], stored["line"])] = int(stored["count"])
    return counts
