"""The files that the editor has open, each with its latest result."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from gpulint.base.tuples import NamedTuple
from gpulint.checking.discovery import Claimed, Target
from gpulint.checking.options import Options
from gpulint.checking.reading import View
from gpulint.checking.session import Session, errors_named
from gpulint.errors import GpulintError
from gpulint.findings import FileResult
from gpulint.sites.model import Site
from gpulint.slurm.building import Cluster
from gpulint.text.symbolic import symbol_scope
from gpulint.workspace.stamps import Stamps
from gpulint.workspace.workspace import Workspace


class _Checked(NamedTuple):
    result: FileResult
    stamps: Stamps  # of all that the result depends on


class OpenFiles:
    def __init__(self, options: Options) -> None:
        self.workspace = Workspace()
        self.session = Session(options, self.workspace)
        self._checked: dict[str, _Checked | None] = {}
        self._last_sites: dict[str, Site] = {}

    @property
    def results(self) -> list[FileResult]:
        return [checked.result for checked in self._checked.values() if checked]

    def set_text(self, path: str, text: str) -> None:
        self.workspace.set_buffer(path, text.encode(errors="replace"))
        self._checked[path] = None

    def close(self, path: str) -> None:
        self.workspace.drop_buffer(path)
        self._checked.pop(path, None)
        self._last_sites.pop(path, None)

    def bring_up_to_date(self) -> list[str]:
        """Checks each file that has changed, or that depends on one that has. Gives their paths."""
        self.workspace.refresh()
        stale = [path for path in self._checked if self._is_stale(path)]
        for path in stale:
            with self.workspace.noting() as stamps:
                result = self.session.check_target(Target(path, is_named=True))
            self._checked[path] = _Checked(result, stamps)
        return stale

    def claimed(self, path: str) -> Claimed | None:
        try:
            with errors_named(path):
                loaded = self.session.load(Target(path, is_named=True))
        except GpulintError:  # the file's diagnostics already say so
            return None
        return loaded if isinstance(loaded, Claimed) else None

    @contextlib.contextmanager
    def views_of(self, path: str) -> Iterator[list[View]]:
        """The file's facts, which last until the block ends. There are none if it cannot be read."""
        claimed = self.claimed(path)
        views = []
        with symbol_scope():
            if claimed:
                with contextlib.suppress(GpulintError), errors_named(path):
                    views = self.session.linter(self.session.config_of(path)).reader.views(claimed)
            yield views

    def cluster_of(self, path: str) -> Cluster | None:
        """A site that was recognised from a name is remembered while that name is being typed over."""
        try:
            reader = self.session.linter(self.session.config_of(path)).reader
        except GpulintError:
            return None
        with self.views_of(path) as views:
            choices = [view.choice for view in views] + ([reader.choice] if reader.choice else [])
        for choice in choices:
            if choice.site:
                self._last_sites[path] = choice.site
                break
        return reader.cluster(self._last_sites.get(path))

    def _is_stale(self, path: str) -> bool:
        checked = self._checked[path]
        return checked is None or self.workspace.has_changed(checked.stamps)
