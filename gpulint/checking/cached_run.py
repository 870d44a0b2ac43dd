"""A run that recalls a file's result for as long as all that it rests on is the same.

The name of the cache's file stands for the options, the working folder and the variables, and its first line for
gpulint itself. Each result lists what its check learnt of each path, configs, sites and rules among them.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator

from gpulint.base import timeouts
from gpulint.checking import stored_results
from gpulint.checking.discovery import Target
from gpulint.checking.many_files import Progress, Run
from gpulint.checking.options import Options
from gpulint.checking.stored_results import Entry, Stored, as_json, result_from
from gpulint.data import cache_folder
from gpulint.findings import FileResult
from gpulint.workspace.recording import RecordingWorkspace
from gpulint.workspace.stamps import Stamps
from gpulint.workspace.workspace import Workspace


class CachedRun(Run):
    workspace: RecordingWorkspace

    def __init__(self, paths: list[str], options: Options, workspace: Workspace, progress: Progress) -> None:
        self._signature = cache_folder.installation_signature()
        super().__init__(paths, options, RecordingWorkspace(workspace.environment), progress)
        self._name = cache_folder.name_for("results", ascii(self._circumstances()).encode())
        self._old = stored_results.load(self._name, self._signature)
        self._new = Stored({}, {})
        self._holding: dict[str, bool] = {}  # by the name of a group
        self._group_names: dict[Stamps, str] = {}
        self._recalled_coverers: set[str] = set()
        self._checked_coverers: dict[str, str] = {}  # the digest of each one's entry, by its path
        self._timeouts = timeouts.count()

    def _circumstances(self) -> list[object]:
        variables = sorted(self.workspace.environment.items())
        return [__file__, os.getcwd(), tuple(self.options), variables, self.workspace.walked_folders]

    def check_options(self) -> None:
        key = f"options {self.paths[0]}"
        if self._recall(key) is None:
            with self.workspace.noting() as stamps:
                super().check_options()
            self._new.update(self._to_store(key, FileResult(""), stamps))

    def results(self, targets: list[Target]) -> Iterator[FileResult]:
        recalled = [self._recall(_key(target)) for target in targets]
        unknown = [target for target, result in zip(targets, recalled, strict=True) if result is None]
        checked = self.each(self._check_and_record, unknown)
        for result in recalled:
            if result is None:
                result, new = next(checked)
                if new:
                    self._new.update(new)
            yield result
        checked.close()
        if self._new.entries:
            stored_results.add(self._name, self._signature, self._new)

    def _recall(self, key: str) -> FileResult | None:
        entry = self._old.entries.get(key)
        if entry is None or (entry.covered_by and entry.covered_by not in self._recalled_coverers):
            return None
        if not (self._all_hold(entry.looks) and all(map(self._group_holds, entry.groups))):
            return None
        result = result_from(entry.result)
        if result.covered:
            self._recalled_coverers.add(entry.digest)
        return result

    def _group_holds(self, name: str) -> bool:
        if name not in self._holding:
            self._holding[name] = self._all_hold(self._old.groups[name])
        return self._holding[name]

    def _all_hold(self, looks: str) -> bool:
        return all(self.workspace.still_holds(*look) for look in json.loads(looks))

    def _check_and_record(self, target: Target) -> tuple[FileResult, Stored | None]:
        """This may run in a worker, so it hands back what is to be stored."""
        if self.session.passes_over(target):  # to tell that is as quick as to see whether the file has changed
            return FileResult(target.path), None
        with self.workspace.noting() as stamps:
            result = self.session.check_target(target)
        return result, self._to_store(_key(target), result, stamps)

    def _to_store(self, key: str, result: FileResult, stamps: Stamps) -> Stored:
        new = Stored({}, {})
        coverer = self.session.covered.spared_by.get(result.path)
        if coverer and coverer not in self._checked_coverers:
            return new
        if stamps.has_failed or timeouts.count() != self._timeouts:  # what was given up may live on in a kept value
            return new
        new.entries[key] = Entry(
            result=as_json(result),
            looks=as_json(self.workspace.looks_at(stamps.own)),
            groups=[self._group_name(kept, new) for kept in stamps.of_kept],
            covered_by=self._checked_coverers[coverer] if coverer else "",
        )
        if result.covered:
            self._checked_coverers[result.path] = new.entries[key].digest
        return new

    def _group_name(self, kept: Stamps, new: Stored) -> str:
        """The looks behind a kept value are handed back only with the first result that needs them."""
        if kept not in self._group_names:
            looks = as_json(self.workspace.looks_at(path for path, _ in kept.items()))
            name = self._group_names[kept] = cache_folder.digest(looks.encode())
            new.groups[name] = looks
        return self._group_names[kept]


def _key(target: Target) -> str:
    if target.error:
        return f"unlisted {target.path}"
    return f"named {target.path}" if target.is_named else f"found {target.path}"
