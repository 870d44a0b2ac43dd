"""A run that recalls a file's result for as long as all that it rests on is the same.

The name of the cache's file stands for the options, the working folder and the variables, and its first line for
gpulint itself. Each result lists what its check learnt of each path, configs, sites and rules among them.
"""

from __future__ import annotations

import json
import os

from gpulint.base import timeouts
from gpulint.checking import stored_results
from gpulint.checking.discovery import Target
from gpulint.checking.many_files import Results, Run
from gpulint.checking.options import Options
from gpulint.checking.progress import Progress
from gpulint.checking.stored_results import Entry, Stored, as_json, result_from
from gpulint.data import cache_folder
from gpulint.findings import FileResult, Report
from gpulint.workspace.recording import RecordingWorkspace
from gpulint.workspace.stamps import Stamps
from gpulint.workspace.workspace import Workspace


class CachedRun(Run):
    workspace: RecordingWorkspace

    def __init__(
        self, paths: list[str], options: Options, workspace: Workspace, progress: Progress | None = None
    ) -> None:
        super().__init__(paths, options, RecordingWorkspace(workspace.environment), progress)
        self._signature = cache_folder.installation_signature()
        self._name = cache_folder.name_for("results", ascii(self._circumstances()).encode())
        self._old = stored_results.load(self._name, self._signature)
        self._new = Stored({}, {})
        self._holding: dict[str, bool] = {}  # by the name of a group
        self._group_names: dict[Stamps, str] = {}
        self._timeouts = timeouts.count()

    def _circumstances(self) -> list[object]:
        variables = sorted(self.workspace.environment.items())
        return [__file__, os.getcwd(), tuple(self.options), variables, self.workspace.walked_folders]

    def report(self) -> Report:
        report = super().report()
        if self._new.entries:
            stored_results.add(self._name, self._signature, self._new)
        return report

    def check_options(self) -> None:
        key = f"options {self.paths[0]}"
        if self._recall(key) is None:
            with self.workspace.noting() as stamps:
                super().check_options()
            self._new.update(self._to_store(key, FileResult(""), stamps))

    def results(self, targets: list[Target]) -> Results:
        recalled = {}
        self.progress.begin("looking for changes in", targets)
        for target in targets:
            result = self._recall(_key(target))
            if result:
                recalled[target] = result
                self.covered.add(target, result)
            self.progress.done += 1
        return recalled | super().results([target for target in targets if target not in recalled])

    def check_all(self, targets: list[Target]) -> Results:
        results = {}
        for target, (result, new) in self.each(self._check_and_record, targets):
            if result:
                results[target] = result
            self._new.update(new)
        return results

    def _recall(self, key: str) -> FileResult | None:
        entry = self._old.entries.get(key)
        if entry and self._all_hold(entry.looks) and all(map(self._group_holds, entry.groups)):
            return result_from(entry.result)
        return None

    def _group_holds(self, name: str) -> bool:
        if name not in self._holding:
            self._holding[name] = self._all_hold(self._old.groups[name])
        return self._holding[name]

    def _all_hold(self, looks: str) -> bool:
        return all(self.workspace.still_holds(*look) for look in json.loads(looks))

    def _check_and_record(self, target: Target) -> tuple[FileResult | None, Stored]:
        """This may run in a worker, so it hands back what is to be stored."""
        with self.workspace.noting() as stamps:
            result = self.check(target)
        if result is None:
            return None, Stored({}, {})
        return result, self._to_store(_key(target), result, stamps)

    def _to_store(self, key: str, result: FileResult, stamps: Stamps) -> Stored:
        new = Stored({}, {})
        if stamps.has_failed or timeouts.count() != self._timeouts:  # what was given up may live on in a kept value
            return new
        new.entries[key] = Entry(
            result=as_json(result),
            looks=as_json(self.workspace.looks_at(stamps.own)),
            groups=[self._group_name(kept, new) for kept in stamps.of_kept],
        )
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
